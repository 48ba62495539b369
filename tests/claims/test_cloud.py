import numpy as np
import pytest
from scipy import sparse

import helpers as h
from helpers.claims.cloud import cloud_shape, error_sizes, self_pair_pull
from helpers.model.priors import draw_vectors

N, D = 80, 20
WORDS = [f"w{k}" for k in range(N)]
VECTORS = h.Vectors(WORDS, draw_vectors(N, D, seed=0)).scaled()
LAW = VECTORS.array @ VECTORS.array.T / D


def counts_with(pmi):
    """Equally common words whose PMI is this, up to a constant."""
    return h.Counts(WORDS, np.full(N, 1000), 1000 * N, 2, sparse.csr_array(np.tril(np.exp(pmi))))


def test_errors_vanish_under_the_law_and_show_a_planted_miss():
    exact = error_sizes(counts_with(LAW), VECTORS)
    assert exact["close"] == 1 and exact["s.d."] < 1e-9

    missed = LAW.copy()
    missed[5, 2] -= 3
    found = error_sizes(counts_with(missed), VECTORS)
    assert found["close"] == pytest.approx(1 - 2 / (N * (N + 1)))
    assert found["largest"] == pytest.approx(3, abs=0.1)


@pytest.mark.parametrize("lift", [-2, 0, 2])
def test_self_pairs_pull_the_line_the_way_they_are_lifted(lift):
    pull = self_pair_pull(counts_with(LAW + lift * np.eye(N)), VECTORS)
    i, j = np.tril_indices(N)
    slope = np.polyfit(D * LAW[i, j], LAW[i, j] + lift * (i == j), 1)[0]
    assert pull["slope without"] == pytest.approx(1 / D)
    assert pull["change"] == pytest.approx(1 / D / slope - 1, abs=1e-9)
    assert (pull["high"] < -0.01, pull["low"] > 0.01) == (lift > 0, lift < 0)
    assert pull["apart"] > 0.9

    highest = (LAW + lift * np.eye(N)).max()
    planted = np.polyfit(D * LAW[i, j], np.where(i == j, highest, LAW[i, j]), 1)[0]
    assert pull["planted change"] == pytest.approx(1 / D / planted - 1)


def test_the_cloud_is_narrow_near_zero_only_if_pmi_follows_the_scalar_product():
    unrelated = np.random.default_rng(1).normal(size=(N, N))
    wide = cloud_shape(counts_with(unrelated), VECTORS)
    assert wide["width low"] < 1 < wide["width high"]
    assert cloud_shape(counts_with(3 * LAW), VECTORS)["width high"] < 0.5


def test_the_top_has_a_correlation_of_its_own():
    pmi = np.zeros((N, N))
    rows, columns = np.arange(10, 14), np.arange(4)
    pmi[rows, columns] = 8 - LAW[rows, columns] / 10
    assert cloud_shape(counts_with(pmi), VECTORS)["top r"] == pytest.approx(-1)
