import tracemalloc

import numpy as np
import pytest
from scipy import sparse

import helpers as h
from helpers.claims.frequency import scores_without_words, unselected_correlation


def sampled(rng, n=150, pairs=400_000, strength=0.3):
    """Poisson counts whose PMI is a scalar product, at Zipf's frequencies, and the vectors."""
    p = 1 / np.arange(3, n + 3) / np.sum(1 / np.arange(3, n + 3))
    array = rng.normal(size=(n, 8))
    means = pairs * np.outer(p, p) * np.exp(strength * array @ array.T / 8**0.5)
    lower = sparse.csr_array(np.tril(rng.poisson(means), -1))
    words = [f"w{i}" for i in range(n)]
    return h.Counts(words, (1e7 * p).astype(np.int64), 10**7, 2, lower), array


def score(counts, array, **options):
    return h.beyond_frequency(counts, h.Vectors(counts.words, array), **options)


def test_it_equals_a_dense_regression_whatever_the_order_of_the_words():
    counts, array = sampled(rng := np.random.default_rng(0), 40, 8000)
    counts.word_counts = counts.word_counts + rng.integers(90_000, size=40)  # out of order
    p = counts.word_counts / counts.word_counts.sum()
    X, E = counts.to_dense(), counts.total * np.outer(p, p)
    i, j = np.nonzero(np.tril(E >= 5, -1))
    assert 100 < len(i) < 700
    design = np.column_stack([np.eye(40)[i] + np.eye(40)[j], np.log(p[i]) * np.log(p[j])])
    both = np.column_stack([np.log((X + 0.5) / (E + 0.5))[i, j], (array @ array.T)[i, j]])
    rest = both - design @ np.linalg.lstsq(design, both)[0]
    found = score(counts, array)
    assert list(found.index) == ["pearson", "low", "high", "n"]
    assert found[["pearson", "n"]].tolist() == pytest.approx([np.corrcoef(rest.T)[0, 1], len(i)])


def test_frequency_earns_eq_25s_correlation_and_nothing_here():
    counts, _ = sampled(rng := np.random.default_rng(0), 1000)
    f = -counts.log_p[:, None]
    assert h.regress(counts, h.Vectors(counts.words, f)).loc["pmi", "pearson"] > 0.5
    assert score(counts, f.astype(np.float32))[:3].tolist() == [0, 0, 0]
    noise = rng.normal(size=(1000, 20))
    for array in f * noise, f * np.eye(20)[0] + noise, f + 0.1 * noise, noise:
        assert abs(score(counts, array)["pearson"]) < 0.03


def test_true_vectors_score_near_1_and_near_0_once_the_text_is_shuffled():
    corpus, truth = h.simulate(100, 10, 1_000_000)
    assert h.beyond_frequency(h.count_pairs(corpus, 10), truth)["low"] > 0.97
    assert abs(h.beyond_frequency(h.count_pairs(corpus.shuffled(), 10), truth)["pearson"]) < 0.05


@pytest.mark.parametrize("case", ["unrelated", "true", "half known"])
def test_the_interval_covers_about_95_times_in_100(case):
    """Each run draws new words and new counts. The target is the mean of all the runs."""
    rng, runs = np.random.default_rng(0), []
    for _ in range(300):
        counts, array = sampled(rng)
        other = rng.normal(size=array.shape)
        known = rng.random((len(array), 1)) < {"unrelated": 0, "true": 1, "half known": 0.5}[case]
        runs.append(score(counts, np.where(known, array, other)))
    r, low, high, n = np.transpose(runs)
    target = 0 if case == "unrelated" else r.mean()
    assert 0.91 <= np.mean((low <= target) & (target <= high)) <= 0.99
    if case == "half known":  # where an interval for independent pairs is far too narrow
        assert np.mean(abs(np.arctanh(r) - np.arctanh(target)) < 1.96 / np.sqrt(n)) < 0.6


def test_words_without_a_vector_are_left_out_with_a_warning():
    counts, array = sampled(np.random.default_rng(0), 30)
    with pytest.warns(UserWarning, match="cover 20 of"):
        found = h.beyond_frequency(counts, h.Vectors(counts.words[10:], array[10:]), top_words=12)
    assert found["n"] == 12 * 11 / 2
    assert found["pearson"] > 0.9


def test_too_few_pairs_leave_it_undefined():
    counts = h.count_pairs(h.read_corpus([list("abc")] * 100))
    assert score(counts, np.eye(3)).isna().tolist() == [True, True, True, False]


def test_a_large_vocabulary_needs_little_memory():
    small, _ = sampled(rng := np.random.default_rng(0))
    n, lower = 50_000, small.lower.copy()
    lower.resize(n, n)
    word_counts = np.append(small.word_counts, np.ones(n - 150, np.int64))
    counts = h.Counts([f"w{i}" for i in range(n)], word_counts, 10**7, 2, lower)
    score(small, rng.normal(size=(150, 4)))  # compiles
    tracemalloc.start()
    found = score(counts, rng.normal(size=(n, 4)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found["n"] > 1000
    assert peak < 5e7  # n × n bytes would be 2.5e9


def test_frequency_earns_nothing_once_no_pair_is_left_out():
    rng = np.random.default_rng(0)
    zipf = 1 / np.arange(1, 501)
    tokens = rng.choice(500, (5000, 20), p=zipf / zipf.sum())
    counts = h.count_pairs(h.read_corpus(tokens.astype(str).tolist(), min_count=1))
    frequency = h.Vectors(counts.words, -counts.log_p[:, None])
    assert h.regress(counts, frequency).loc["pmi", "pearson"] > 0.5
    assert abs(unselected_correlation(counts, frequency).value) < 0.15


def test_the_score_rises_most_without_the_part_whose_vectors_are_wrong():
    text, truth = h.simulate(60, 5, 100_000)
    counts = h.count_pairs(text, window=10)
    array = truth.select(counts.words).array.copy()
    array[3::10] *= -1
    scores = scores_without_words(counts, h.Vectors(counts.words, array))
    assert scores[3] > 0.9 > np.delete(scores, 3).max()
