import numpy as np
import pytest

import helpers as h
from helpers.claims.distance_checks import held_out_error
from helpers.claims.even_distances import lowest_correlations, opposing_scores, score_correlation


def drawn(table, seed):
    """Counts of pairs from a table of probabilities, by half and group."""
    return np.random.default_rng(seed).poisson(20_000 * table, (2, 10, *table.shape))


def held_out(groups):
    return score_correlation(opposing_scores(groups[0].sum(axis=0)), groups[1])


def test_it_does_not_fire_on_a_psd_table_whose_logarithm_is_not_psd():
    topics = np.array([[0.499, 0.5, 0.001], [0.001, 0.5, 0.499]])
    table = topics.T @ topics / 2  # its lowest eigenvalue is 0, the hardest case
    trials = [drawn(table, seed) for seed in range(200)]
    assert np.mean([held_out(groups)[2] < 0 for groups in trials]) <= 0.05
    assert held_out_error(trials[0])[1] > 0.4


def test_a_planted_correlation_is_within_its_interval():
    scores = np.array([1, -1] * 5)
    table = (1 - 0.3 * np.outer(scores, scores)) / 100
    found = np.array([held_out(drawn(table, seed)) for seed in range(200)])
    assert (found[:, 2] < 0).all()
    assert 0.9 <= np.mean((found[:, 1] <= -0.3) & (found[:, 2] >= -0.3)) <= 0.99


def test_a_reversible_walk_fails_only_at_odd_distances():
    text, _ = h.simulate(40, 5, 200_000, step=1.9, chain_length=2000)
    assert (lowest_correlations(text)["high"] < 0).tolist() == [True, False, True, False]


def test_a_one_way_cycle_fails_at_distance_two_and_its_words_are_named():
    rng = np.random.default_rng(0)
    words = [f"{'abcd'[t % 4]}{k}" for t, k in enumerate(rng.integers(8, size=40_000))]
    row = lowest_correlations(h.read_corpus([words], min_count=1), [2]).loc[2]
    assert row["correlation"] == pytest.approx(-1, abs=0.02)
    sides = {row["one_side"][0], row["other_side"][0]}
    assert sides in ({"a", "c"}, {"b", "d"})


def test_a_short_text_gives_nan():
    found = lowest_correlations(h.read_corpus([list("abcab")], min_count=1))
    assert found[["correlation", "low", "high"]].isna().all(axis=None)
