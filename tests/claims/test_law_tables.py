import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import hyp0f1

import helpers as h
from helpers.claims.law_tables import fit_laws, meeting_point, printed_rows, slope_quotients
from helpers.model.priors import on_sphere


def test_a_printed_ratio_divides_by_the_theorems_slope():
    row = {"d": 50, "slope": 0.04}
    rows = printed_rows({"table2": [row], "table3": [row], "table4": [row | {"corpus": 3}]})
    assert rows["ratio"].tolist() == pytest.approx([4, 4, 2])
    assert rows["corpus"].tolist() == [1, 1, 3]


def test_a_planted_slope_is_set_against_the_theorems_line():
    words, array = [f"w{k}" for k in range(100)], np.sqrt(10) * on_sphere(100, 10, 1)
    table = sparse.csr_array(np.tril(np.exp(3 * array @ array.T / 10)))
    counts = h.Counts(words, np.full(100, 1000), 100_000, 2, table)
    fit = fit_laws(counts, h.Vectors(words, array))
    assert fit.loc["pmi", ["ratio", "ratio_low", "ratio_high"]].tolist() == pytest.approx([3] * 3)
    assert fit.loc["pair", "ratio"] == pytest.approx(3)

    # On a sphere of squared radius d, the mean of Z_c has a closed form.
    log_z = np.log(100 * hyp0f1(5, 10 / 4))
    assert fit["theory_intercept"].tolist() == pytest.approx([-2 * log_z, -log_z, 0], abs=0.03)
    assert fit_laws(counts, h.Vectors(words, array), partial=True).loc["word", "n"] == 50


def test_quotients_do_not_depend_on_the_scale():
    rows = pd.DataFrame({"law": ["pair", "word", "pmi"], "ratio": [2.0, 6.0, 1.0]})
    rows = rows.assign(corpus=1, regression="full", q=2, d=50)
    both = pd.concat([rows, rows.assign(d=100, ratio=7 * rows["ratio"]), rows.assign(corpus=2)])
    assert slope_quotients(both).to_numpy().tolist() == [[3, 0.5], [3, 0.5]]


def test_lines_through_one_point_meet_there():
    slopes = np.array([0.5, 1, 4])
    assert meeting_point(slopes, 2 - 3 * slopes) == pytest.approx(3)
