import numpy as np
import pytest

import helpers as h
from helpers.claims.diagonal import diagonal_account, held_out_axis, most_repeats_pmi
from helpers.claims.spectrum import zero_sum_axes
from helpers.model.controls import with_diagonal, with_phrases


def text_of(ids):
    return h.read_corpus([[f"w{k}" for k in row] for row in ids], min_count=1)


def random_ids(n_words):
    return np.random.default_rng(0).integers(n_words, size=(1000, 40))


@pytest.fixture(scope="module")
def alternating():
    """Two families of ten words, which take turns."""
    return text_of(2 * random_ids(10) + np.arange(40) % 2)


@pytest.fixture(scope="module")
def never_repeating():
    """Each word is followed by any of the 19 others."""
    return text_of(np.cumsum(1 + random_ids(19), axis=1) % 20)


def test_a_dislike_of_repeats_is_wholly_explained_by_the_diagonal(never_repeating):
    account = diagonal_account(never_repeating, never_repeating.shuffled(0))["value"]
    assert account["sure violations"].to_dict() == {
        "real": 190,
        "real, on a zero": 190,
        "shuffled": 0,
        "shuffled, real diagonal": 190,
        "net": 0,
    }
    assert account["certified error", "real"] > 1
    assert abs(account["certified error", "net"]) < 0.1


def test_planted_phrases_are_not_explained_by_the_diagonal():
    text = with_phrases(text_of(random_ids(20)), 0.3)
    net = diagonal_account(text, text.shuffled(0)).loc["certified error", "net"]
    assert 0 < net["low"] < net["value"] < net["high"]


def test_the_lowest_axis_parts_the_two_families(alternating):
    values, axes = zero_sum_axes(most_repeats_pmi(h.count_pairs(alternating)))
    odd = np.array([int(word[1:]) % 2 for word in alternating.words])
    assert values[0] < 0 < values[1]
    assert abs(np.corrcoef(axes[:, 0], odd)[0, 1]) > 0.99


def test_the_real_diagonal_is_never_read(alternating):
    counts = h.count_pairs(alternating)
    other = with_diagonal(counts, h.count_pairs(alternating.shuffled(0)))
    assert other["w0", "w0"] > counts["w0", "w0"]
    assert np.array_equal(most_repeats_pmi(counts), most_repeats_pmi(other))


def test_families_fail_on_held_out_text_and_a_dislike_of_repeats_passes(
    alternating, never_repeating
):
    assert held_out_axis(alternating, [20]).loc[("most repeats", 20), "high"] < 0
    passing = held_out_axis(never_repeating, [20]).loc["most repeats", 20]
    # Each word has the PMI log 20 with itself, and log(20/19) with any other.
    assert passing["value"] == pytest.approx(np.log(19), abs=0.3)
