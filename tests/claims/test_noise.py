import numpy as np
import pytest

import helpers as h
from helpers.claims.noise import (
    correlation_variants,
    first_tokens,
    generous_fit,
    held_out_misses,
    pmi_correlation,
)
from helpers.claims.steps import TESTABLE, broken_share, repeats_as_gaps
from helpers.model.controls import with_phrases


@pytest.fixture(scope="module")
def simulated():
    return h.simulate(20, 5, 200_000)


def test_an_opening_keeps_the_vocabulary():
    text = h.read_corpus([list("ab"), list("bbc")], min_count=1)
    opening = first_tokens(text, 3)
    assert opening.words == text.words and opening.word_counts.tolist() == [2, 1, 0]


def test_the_generous_fit_has_no_negative_axis():
    text = h.read_corpus([list("abababab"), list("cdcdcdcd")] * 50, min_count=1)
    centring = np.eye(4) - 1 / 4
    assert np.linalg.eigvalsh(centring @ generous_fit(h.count_pairs(text)) @ centring)[0] > -1e-9


def test_the_law_misses_by_noise_alone_on_the_models_text(simulated):
    misses = held_out_misses(simulated[0])["value"]
    assert misses["law"].to_numpy() == pytest.approx(misses["no law"].to_numpy(), rel=0.01)
    assert 1 < misses["law"].iloc[-1] < misses["law"].iloc[0]


def test_the_law_misses_by_more_where_no_vectors_can_fit():
    # Four kinds of word, each of which stands only beside the next kind or the one before.
    rng = np.random.default_rng(0)
    kinds = rng.choice([-1, 1], (2000, 20)).cumsum(axis=1) + rng.integers(4, size=(2000, 1))
    words = kinds % 4 * 5 + rng.integers(5, size=kinds.shape)
    misses = held_out_misses(h.read_corpus(words.astype(str).tolist()))
    assert misses.loc["law", "low"].iloc[-1] > misses.loc["no law", "high"].iloc[-1]


@pytest.mark.parametrize("least", [1, 300])
def test_the_correlation_is_that_of_the_regression(simulated, least):
    counts, truth = h.count_pairs(simulated[0]), simulated[1]
    expected = h.regress(counts, truth, least_count=least).loc["pmi", "pearson"]
    assert pmi_correlation(counts, truth, least).value == pytest.approx(expected)


def test_unseen_pairs_matter_only_in_a_thin_table(simulated):
    text, truth = simulated
    ways = ["as in the paper", "unseen pairs at 0", "half a count added"]
    full, thin = (
        correlation_variants(h.count_pairs(first_tokens(text, n)), truth).loc[ways, "value"]
        for n in (200_000, 200)
    )
    assert np.ptp(full) < 0.001 and np.ptp(thin) > 0.02


def test_a_pair_is_testable_just_when_it_can_be_broken():
    pairs = [["a", "b"]] * TESTABLE + [["c", "d"]] * (TESTABLE - 1)
    text = h.read_corpus(pairs, min_count=1)
    assert (h.psd_violations(h.count_pairs(text))["z"] > 5).tolist() == [True, False]
    assert broken_share(text)[["testable", "broken"]].tolist() == [1, 1]


def test_planted_phrases_break_pairs_at_their_own_distance(simulated):
    phrases = with_phrases(simulated[0], 0.3, distance=2)
    assert broken_share(simulated[0], 2)["broken"] == 0
    assert broken_share(phrases, 1)["broken"] == 0
    assert broken_share(phrases, 2)["broken"] > 0


def test_repeats_become_gaps():
    text = h.read_corpus([list("aaabab")], min_count=1)
    assert repeats_as_gaps(text).ids().tolist() == [0, -1, -1, 1, 0, 1, -2]
