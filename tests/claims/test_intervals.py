import numpy as np
import pytest
from scipy import stats

import helpers as h
from helpers.claims import intervals


def test_a_mean_has_the_variance_of_a_sum_over_pairs_that_share_a_word():
    rng, (i, j) = np.random.default_rng(0), np.tril_indices(12)
    effect = rng.normal(size=12)
    y = effect[i] + effect[j] + rng.normal(size=len(i))
    touch = np.array([[bool({a, b} & {c, d}) for c, d in np.c_[i, j]] for a, b in np.c_[i, j]])
    reach = stats.t.ppf(0.975, 11) * np.sqrt((y - y.mean()) @ touch @ (y - y.mean())) / len(y)
    assert intervals.ratio(i, j, y, 1) == pytest.approx(y.mean() + np.array([0, -reach, reach]))


def test_lone_words_get_the_textbook_intervals():
    rng, ids = np.random.default_rng(0), np.arange(20_000)
    x = rng.normal(3, size=len(ids))
    y = 0.5 * x + rng.normal(size=len(ids))
    sums, line = intervals.LineSums(len(ids)), stats.linregress(x, y)
    for part in np.split(ids, 4):
        sums.add_points(part, part, x[part], y[part])
    fit = sums.fit()
    assert fit["pearson"][1:] == pytest.approx(stats.pearsonr(x, y).confidence_interval(), abs=5e-4)
    for found, value, error in (
        (fit["slope"], line.slope, line.stderr),
        (fit["intercept"], line.intercept, line.intercept_stderr),
    ):
        assert found.value == pytest.approx(value)
        assert found.high - found.low == pytest.approx(2 * 1.96 * error, rel=0.03)


def test_a_share_is_covered_when_words_differ():
    rng, (i, j), hits = np.random.default_rng(0), np.tril_indices(60, -1), []
    for _ in range(400):
        keen = rng.random(60)
        _, low, high = intervals.share(i, j, rng.random(len(i)) < keen[i] * keen[j])
        hits.append(low <= 0.25 <= high)
    assert 0.91 <= np.mean(hits) <= 0.99


def test_no_pairs_give_nan():
    none = np.array([], int)
    assert np.isnan(intervals.share(none, none, none)).all()


def test_three_pairs_with_no_flag_allow_a_large_share():
    assert intervals.share([1, 2, 2], [0, 0, 1], [False] * 3) == pytest.approx(
        (0, 0, 1 - 0.025 ** (1 / 3))
    )


@pytest.mark.parametrize("values", [[True], True, [True, False]])
def test_each_pair_needs_its_own_value(values):
    i, j = np.tril_indices(3, -1)
    with pytest.raises(h.InputError, match="each pair"):
        intervals.share(i, j, values)
    with pytest.raises(h.InputError, match="each pair"):
        intervals.correlation(i, j, [1, 2, 4], values)


def test_the_jackknife_of_a_mean_is_students_interval():
    x = np.random.default_rng(0).normal(size=12)
    found = intervals.jackknife(x.mean(), [np.delete(x, k).mean() for k in range(12)])
    assert found[1:] == pytest.approx(stats.ttest_1samp(x, 0).confidence_interval())


def test_regress_brackets_its_own_fits(small_model):
    plain, fits = h.regress(*small_model), h.regress(*small_model, intervals=True)
    assert fits[plain.columns].equals(plain)
    for name in "slope", "intercept":
        assert np.allclose((fits[f"{name}_low"] + fits[f"{name}_high"]) / 2, fits[name])
    assert fits["pearson"].between(fits["pearson_low"], fits["pearson_high"], "neither").all()


@pytest.mark.parametrize("rounded", [np.float32, np.float16, lambda a: a.round(4)])
def test_eq_24_is_not_defined_for_unit_vectors(small_model, rounded):
    counts, truth = small_model
    unit = rounded(truth.array / np.linalg.norm(truth.array, axis=1, keepdims=True))
    fits = h.regress(counts, h.Vectors(truth.words, unit), intervals=True)
    assert fits.loc["word"].dropna().index.tolist() == ["n", "theory_slope"]
    assert fits.loc["pmi"].notna().all()
