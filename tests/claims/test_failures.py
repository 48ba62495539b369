import numpy as np
import pytest
from scipy import sparse

import helpers as h
from helpers.claims.failures import fit_by_frequency, fit_within_rank, spread_ratio, word_sides

N, D = 100, 4


def words_with(log_p, lengths):
    """Counts with these log frequencies, up to a constant, and vectors with these ‖v‖²/d."""
    words = [f"w{k}" for k in range(len(log_p))]
    word_counts = np.round(1e9 * np.exp(log_p)).astype(np.int64)
    lower = sparse.csr_array(np.tril(np.ones((len(words), len(words)), np.int64)))
    counts = h.Counts(words, word_counts, int(word_counts.sum()), 2, lower)
    return counts, h.Vectors(words, np.sqrt(lengths)[:, None] * np.ones(D))


@pytest.mark.parametrize("slope", [0.5, 2])
def test_a_planted_slope_is_found_in_the_line_and_in_the_spreads(slope):
    lengths = np.linspace(1.5, 0.5, N)
    counts, vectors = words_with(slope * lengths, 7 * lengths)  # the scale 7 must not matter
    assert fit_by_frequency(counts, vectors)["slope"].tolist() == pytest.approx([slope] * 3, 1e-4)
    assert spread_ratio(counts, vectors) == pytest.approx([2 * slope] * 3, 1e-4)


def test_rare_words_that_stray_leave_the_common_ones_alone():
    lengths = np.linspace(1.5, 0.5, N)
    strayed = np.append(lengths[: N // 2], lengths[N // 2 :][::-1])
    pearson = fit_by_frequency(*words_with(lengths / 2, strayed))["Pearson"]
    assert pearson[["commonest tenth", "rarer half"]].tolist() == pytest.approx([1, -1])


def test_words_without_a_vector_or_a_token_are_left_out():
    counts, vectors = words_with(np.array([0, -1, -2, -np.inf]), np.ones(4))
    _, log_p = word_sides(counts, vectors.select(["w3", "w2", "w0"]))
    assert log_p.tolist() == counts.log_p[[0, 2]].tolist()


def test_each_cut_off_keeps_the_pairs_that_it_names():
    counts, vectors = words_with(np.linspace(0, -3, 12), np.linspace(1.5, 0.5, 12))
    cut, fits = 5, fit_within_rank(counts, vectors, cut=5)
    for name, rule in [("both words common", max), ("either word common", min)]:
        ids = [(i, j) for i in range(12) for j in range(i + 1) if rule(i, j) < cut]
        pmi = np.array([counts.pmi(f"w{i}", f"w{j}") for i, j in ids])
        predicted = np.array([vectors.array[i] @ vectors.array[j] / D for i, j in ids])
        error, pearson = (fits.loc[(measure, name), "value"] for measure in ("error", "Pearson"))
        assert error == pytest.approx(np.sqrt(np.mean((pmi - predicted) ** 2)), 1e-5)
        assert pearson == pytest.approx(np.corrcoef(pmi, predicted)[0, 1], 1e-5)
