import numpy as np
import pytest
from scipy import sparse, stats

import helpers as h
from helpers.claims.set_m import surprises
from helpers.claims.shapes import exponential_fit, normal_fit


def counts_with(word_counts):
    n = len(word_counts)
    lower = sparse.csr_array(np.tril(np.random.default_rng(0).poisson(2, (n, n))))
    words = [f"w{k}" for k in range(n)]
    return h.Counts(words, np.round(word_counts).astype(np.int64), 10**9, 2, lower)


def test_zipfs_law_is_exponential_and_even_log_frequencies_are_not():
    zipf = exponential_fit(counts_with(1e9 / np.arange(1, 1001) ** 1.5))
    assert zipf.mean == pytest.approx(1.5, abs=0.01)
    assert zipf.misfit.high < 0.05
    assert exponential_fit(counts_with(np.geomspace(1e9, 1e3, 1000))).misfit.low > 0.1


def test_both_misfits_are_kolmogorovs_distance_even_with_ties():
    counts = counts_with(300 / np.arange(1, 61))
    excess = counts.log_p - counts.log_p.min()
    expected = stats.kstest(excess, "expon", (0, excess.mean())).statistic
    assert exponential_fit(counts).misfit.value == pytest.approx(expected)

    pairs = surprises(counts)
    values = pairs.given[pairs.alone > 5]
    assert 0 < len(values) < len(pairs.given)
    fit = normal_fit(counts, beta=5)
    assert (fit.mean, fit.deviation) == pytest.approx((values.mean(), values.std()))
    expected = stats.kstest(values, stats.norm(values.mean(), values.std()).cdf).statistic
    assert fit.misfit.value == pytest.approx(expected)


def test_with_no_rare_word_nothing_is_fitted():
    assert np.isnan(normal_fit(counts_with(np.full(5, 10)), beta=50).misfit).all()
