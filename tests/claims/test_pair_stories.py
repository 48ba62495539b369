import numpy as np

from helpers.claims.pair_stories import attracting_opposites, one_way_pairs, ordered_pmi


def groups_at(rates, rng):
    """Counts in two halves of ten groups."""
    return rng.poisson(rates, (2, 10, *np.shape(rates)[-2:]))


def test_the_interval_covers_chance_even_when_documents_differ():
    rng = np.random.default_rng(0)
    bursts = rng.gamma(2, 0.5, (2, 10, 40, 40))
    pmi, reach = ordered_pmi(groups_at(50 * bursts, rng))
    assert 0.92 < np.mean(np.abs(pmi) < reach) < 0.98


def test_an_unseen_pair_has_a_wide_interval_and_a_thin_band_has_none():
    groups = groups_at(np.full((5, 5), 9), np.random.default_rng(0))
    groups[..., 1, 2] = 0
    pmi, reach = ordered_pmi(groups)
    assert pmi[1, 2] < -5 and reach[1, 2] > 2.5 > 10 * reach[2, 1]
    groups[0, :4] = 0
    assert np.isnan(ordered_pmi(groups)).all()


def test_planted_pairs_are_named():
    rates = np.full((12, 12), 100.0)
    rates[8, 3], rates[3, 8] = 1000, 800  # these attract, and neither repeats
    rates[3, 3] = rates[8, 8] = 10
    rates[np.ix_([0, 1], [0, 1])] = 2000  # these attract more, but as like does like
    rates[9, 4], rates[4, 9] = 180, 20
    halves = groups_at(rates, np.random.default_rng(0)).sum(axis=1)
    assert attracting_opposites(halves, 1) == [(8, 3)]
    assert one_way_pairs(halves, 1) == [(9, 4)]
