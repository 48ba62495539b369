import numpy as np
import pytest
from scipy import sparse
from scipy.linalg import null_space

import helpers as h
from helpers.claims import contest, geometry

N = 40


def rms(table):
    return np.sqrt(np.mean(table**2))


def draw(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def biases():
    a = draw(N, seed=9)
    return a + a[:, None]


def counts_of(log_x, word_counts=1):
    lower = sparse.csr_array(np.tril(np.exp(log_x) - 0.5))
    seen = np.full(N, word_counts, np.int64)
    return h.Counts([f"w{i}" for i in range(N)], seen, int(seen.sum()), 2, lower)


def eigenvalues(table):
    """Those that biases cannot change, in rising order, without the zeros."""
    basis = null_space(np.ones((1, N)))
    values = np.linalg.eigvalsh(basis.T @ table @ basis)
    return values[np.abs(values) > 1e-8]


def test_sn_recovers_squared_norms_of_sums():
    v = 0.4 * draw(N, 3)
    planted = ((v + v[:, None]) ** 2).sum(axis=2) + 3
    assert rms(geometry.trained("sn", counts_of(planted), 4, 0) - planted) < 0.05 * planted.std()


def test_glove_recovers_products_of_either_sign_with_biases():
    v = 0.6 * draw(N, 3)
    planted = (v * [1, 1, -1]) @ v.T + 0.3 * biases() + 5
    assert rms(geometry.trained("glove", counts_of(planted), 3, 0) - planted) < 0.05 * planted.std()


@pytest.mark.parametrize("m", [N, 15])
def test_direct_recovers_shifted_scalar_products(m):
    v = draw(N, 3)
    planted = v @ v.T - 0.7
    assert rms(geometry.direct(planted, 3, m, 0) - planted) < 1e-3


def test_direct_reads_only_the_pairs_with_a_top_word():
    table = draw(N, N) + draw(N, N).T
    changed = table.copy()
    changed[15:, 15:] = 99
    assert np.array_equal(geometry.direct(table, 3, 15, 0), geometry.direct(changed, 3, 15, 0))


def test_best_psd_recovers_scalar_products_with_biases():
    v = draw(N, 3)
    planted = v @ v.T + biases()
    assert rms(geometry.products(planted, 3, "positive") - planted) < 1e-10


def test_negative_axes_are_recovered_only_when_allowed():
    v = draw(N, 4)
    planted = (v * [1, 1, -1, -1]) @ v.T + biases()
    assert rms(geometry.products(planted, 4, "either") - planted) < 1e-10
    assert rms(geometry.products(planted, N, "positive") - planted) > 1


def test_word_and_context_vectors_are_recovered():
    word = draw(N, 3)
    context = word @ (draw(3, 3, seed=1) + draw(3, 3, seed=1).T)  # keeps the table symmetric
    planted = word @ context.T + biases()
    assert rms(geometry.products(planted, 3, "either") - planted) < 1e-10


def test_word_and_context_fit_is_the_truncated_svd():
    counts = h.count_pairs(h.simulate(N, 3, 20_000)[0])
    table = geometry.smoothed_pmi(counts)
    left, values, right = np.linalg.svd(geometry.centred(table))
    best = table - geometry.centred(table) + (left[:, :4] * values[:4]) @ right[:4]
    assert np.allclose(geometry.predictions(counts, 10, 10)["word and context"], best)


def test_the_spectral_fits_spend_one_number_on_the_bias_and_keep_the_right_axes():
    axes = null_space(np.ones((1, N)))[:, :8]
    planted = (axes * [9, -8, 7, -6, 5, 4, -3, 2]) @ axes.T + 9
    fits = geometry.predictions(counts_of(planted), 4, 10)
    assert eigenvalues(fits["flat"]) == pytest.approx([5, 7, 9])
    assert eigenvalues(fits["negative axes"]) == pytest.approx([-8, 7, 9])
    assert eigenvalues(fits["word and context"]) == pytest.approx([9])
    assert len(eigenvalues(fits["direct"])) == len(eigenvalues(fits["direct, top m"])) == 4


def test_the_trained_fits_predict_pmi_within_their_budget():
    v, seen = 0.4 * draw(N, 4), np.arange(N, 0, -1)
    planted = ((v + v[:, None]) ** 2).sum(axis=2) + 3
    expected = (np.exp(planted) - 0.5).sum() * np.outer(seen, seen) / seen.sum() ** 2
    chance = np.log(expected + 0.5)
    fits, other_seed = (geometry.predictions(counts_of(planted, seen), 4, 10, s) for s in (0, 1))
    assert rms(fits["SN"] + chance - planted) < 0.05 * planted.std()
    assert len(eigenvalues(fits["SN"] + chance).round(3).nonzero()[0]) == 4
    # One number in each of GloVe's two vectors gives two axes, once it is made symmetric.
    assert len(eigenvalues(fits["GloVe"] + chance).round(5).nonzero()[0]) <= 2
    assert not np.array_equal(fits["SN"], other_seed["SN"])


@pytest.mark.parametrize("k", [0.3, 4])
def test_hyperbolic_recovers_distances_in_the_poincare_ball(k):
    v = draw(N, 3)
    ball = v / (0.4 + np.linalg.norm(v, axis=1, keepdims=True))
    room = 1 - (ball**2).sum(axis=1)
    distance = np.arccosh(1 + 2 * ((ball - ball[:, None]) ** 2).sum(axis=2) / np.outer(room, room))
    planted = biases() - distance**2 / (2 * k)
    flat = rms(geometry.products(planted, 3, "positive") - planted)
    assert rms(geometry.hyperbolic(planted, 3) - planted) < 0.01 * flat


def test_hyperbolic_flattens_to_fit_a_euclidean_table():
    v = draw(N, 3)
    planted = v @ v.T + biases()
    assert rms(geometry.hyperbolic(planted, 3) - planted) < 1e-3


def test_smoothed_pmi_is_eq_31_where_counts_are_large():
    counts = h.count_pairs(h.simulate(5, 3, 100_000)[0])
    exact = [[counts.pmi(a, b) for a in counts.words] for b in counts.words]
    assert np.allclose(geometry.smoothed_pmi(counts), exact, atol=1e-3)


def off_diagonal_miss(fit, planted, *options):
    """How far a fit is from the planted table, given that table with a spoilt diagonal."""
    miss = fit(planted - 50 * np.eye(N), 3, *options, diagonal=False) - planted
    return rms(miss[~np.eye(N, dtype=bool)]) / planted.std()


def test_without_the_diagonal_each_fit_recovers_its_own_kind_of_table():
    v = 0.4 * draw(N, 3)
    flat, signed = v @ v.T, v * [1, 1, -1] @ v.T + v[:, 0] + v[:, :1]
    curved = contest.hyperbolic_table(N, 3, radius=2)
    assert off_diagonal_miss(geometry.products, flat, "positive") < 0.01
    assert off_diagonal_miss(geometry.products, signed, "either") < 0.01
    assert off_diagonal_miss(geometry.hyperbolic, curved) < 0.01
    assert off_diagonal_miss(geometry.products, signed, "positive") > 0.01
    assert off_diagonal_miss(geometry.products, curved, "positive") > 0.01


@pytest.mark.parametrize(("dim", "cause"), [(5, "even"), (2, "dim")])
def test_a_budget_that_cannot_be_shared_is_refused(dim, cause):
    with pytest.raises(h.InputError, match=cause):
        geometry.predictions(counts_of(np.ones((N, N))), dim, 5)
