import math

import numpy as np
import pytest

import helpers as h
from helpers.claims.set_m import attested_shares, share_in_m, shift, surprises


def brute_force(counts, alpha, epsilon):
    X, p = counts.to_dense(), counts.word_counts / counts.word_counts.sum()
    members = {}
    for i, j in zip(*X.nonzero(), strict=True):
        given = X[i, j] / X.sum() / p[j]
        if given > math.exp(-alpha) and p[i] < math.exp(-alpha - epsilon - 1):
            members[counts.words[i], counts.words[j]] = math.log(given / p[i])
    return members


@pytest.fixture
def counts(monkeypatch):
    """Zipfian words in which some rare ones repeat, stored in many small chunks."""
    ids = np.random.default_rng(0).zipf(1.4, 3000) % 80
    lines = [[f"w{k}" for k in ids], ["ha"] * 3, ["notre", "dame"]]
    counts = h.count_pairs(h.read_corpus(lines, min_count=1), window=3)
    monkeypatch.setattr(counts, "chunks", lambda: h.Counts.chunks(counts, 50))
    return counts


@pytest.mark.parametrize(("alpha", "epsilon"), [(2, 1), (3, 0.1), (4.2, 1), (3.5, 2), (5, 0)])
def test_members_and_share_agree_with_brute_force(counts, alpha, epsilon):
    expected, found = brute_force(counts, alpha, epsilon), h.set_m(counts, alpha, epsilon)
    assert list(found.columns) == ["word", "other", "pmi"]
    assert len(found) == len(expected)
    assert found.set_index(["word", "other"])["pmi"].to_dict() == pytest.approx(expected)
    assert ("ha", "ha") in expected
    assert found["pmi"].is_monotonic_decreasing
    assert found["pmi"].min() > 1 + epsilon
    assert share_in_m(counts, alpha, epsilon) == len(expected) / np.count_nonzero(counts.to_dense())


def test_the_default_carries_the_papers_choice_to_the_corpus(counts):
    assert shift(counts) == pytest.approx(math.log(3005))
    assert share_in_m(counts) == share_in_m(counts, math.log(3005) - 3.8, 1) > 0


def test_m_is_empty_when_no_word_is_rare_enough(counts):
    empty = h.set_m(counts, shift(counts), 1)
    assert (len(empty), list(empty.columns)) == (0, ["word", "other", "pmi"])
    assert share_in_m(counts, shift(counts)) == 0


@pytest.mark.parametrize("function", [h.set_m, share_in_m])
def test_bad_input_is_named(counts, function):
    with pytest.raises(h.InputError, match="alpha"):
        function(counts, math.nan, 1)
    with pytest.raises(h.InputError, match="epsilon"):
        function(counts, 3, -1)
    with pytest.raises(h.InputError, match="count_pairs"):
        function("corpus.txt", 3, 1)
    with pytest.raises(h.InputError, match="no pair"):
        function(h.count_pairs(h.read_corpus([["a", "b"]], min_count=1)).top(1), 3, 1)


def test_surprises_give_the_members_that_set_m_lists():
    counts = h.count_pairs(h.simulate(60, 5, 3000, 0)[0])
    alpha = shift(counts) - 2
    pairs, members = surprises(counts), h.set_m(counts, alpha, 0.2)
    inside = pairs.in_m(alpha, 0.2)
    assert 0 < inside.sum() < len(inside)
    assert np.sort(pairs.pmi[inside]) == pytest.approx(np.sort(members["pmi"]))


def test_attested_shares_keep_a_phrase_and_drop_a_single_meeting():
    text = [["notre", "dame"]] * 6 + [["lucky", "once"], ["la"] * 986]
    counts = h.count_pairs(h.read_corpus(text, min_count=1))
    shares = attested_shares(counts, alpha=1, ceiling=5)  # the PMIs are 4.4 and 6.2
    assert shares.loc["M", "members"].to_dict() == {1: 4, 2: 2, 5: 2, 10: 0}
    assert shares.loc["M", "share"].tolist() == pytest.approx([4 / 5, 2 / 3, 2 / 3, 0])
    assert shares.loc["M above the ceiling", "members"].tolist() == [2, 0, 0, 0]
