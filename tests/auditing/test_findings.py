"""What an audit concludes, on texts whose answer is known."""

from dataclasses import replace

import numpy as np
import pytest

import helpers as h
from helpers.auditing.comparison import paired
from helpers.auditing.inputs import read_once
from helpers.auditing.summary import sentences


def zipf_lines(n_lines=2500):
    chances = 1 / np.arange(1, 301)
    drawn = np.random.default_rng(0).choice(300, (n_lines, 14), p=chances / chances.sum())
    return [[f"w{word}" for word in line] for line in drawn]


@pytest.fixture(scope="module")
def topical():
    return h.simulate(60, 5, 300_000, chain_length=300)


@pytest.fixture(scope="module")
def of_random_words():
    return h.audit(h.read_corpus(zipf_lines()))


def test_random_words_give_no_finding(of_random_words):
    assert [row["negative"] for row in of_random_words["by_distance"]["text"]] == [None] * 8
    assert "At no distance" in of_random_words["summary"][1]
    assert "nothing beyond frequency" in of_random_words["summary"][2]


def test_a_text_saved_twice_gets_the_score_and_interval_of_one_copy(of_random_words, tmp_path):
    for name in "first.txt", "second.txt":
        (tmp_path / name).write_text(".\n".join(map(" ".join, zipf_lines())))
    twice = h.audit(h.read_corpus(tmp_path))
    assert twice["beyond_frequency"] == pytest.approx(of_random_words["beyond_frequency"])
    assert twice["corpus"]["repeated_share"] == 0.5
    assert "50.0%" in twice["summary"][0]


def test_half_a_corpus_keeps_its_min_count_and_its_words():
    half = h.read_corpus(zipf_lines(), min_count=50).half(0)
    corpus = h.audit(half)["corpus"]
    assert half.word_counts.min() < 50
    assert (corpus["min_count"], corpus["words"]) == (50, len(half.words))


def test_a_text_that_is_all_repeats_says_so():
    with pytest.raises(h.InputError, match="counted once"):
        read_once(h.read_corpus([list("abcdefghij")] * 100, min_count=50))


def test_the_law_fits_the_models_own_text_and_not_a_text_that_alternates(topical):
    text, truth = topical
    report = h.audit(text, truth)
    assert "nearly fits at every distance" in report["summary"][1]

    # Every other word is spelled differently, so that neighbours are always of opposite kinds.
    ids = text.ids().copy()
    ids[1::2] += 60 * (ids[1::2] >= 0)
    words = [*text.words, *(f"{word}s" for word in text.words)]
    alternating = replace(text, words=words).rewritten(ids)
    summary = h.audit(alternating, h.Vectors(words, np.vstack([truth.array] * 2)))["summary"]
    assert "from a distance of 2 the law nearly fits" in summary[1]


def test_a_share_that_never_falls_is_not_called_a_fit(of_random_words):
    rows = [
        {"nearest": k, "farthest": k, "negative": share, "negative_low": 0, "negative_high": 0.2}
        for k, share in [(1, 0.19), (2, 0.05)]
    ]
    assert "fits" not in sentences(of_random_words | {"by_distance": {"text": rows}})[1]


def test_a_paired_difference_tells_apart_sets_whose_intervals_overlap(topical):
    text, truth = topical
    noise = np.random.default_rng(0).normal(size=truth.array.shape)
    blurred = {f"{size}": h.Vectors(truth.words, truth.array + size * noise) for size in (1, 0.9)}
    found = paired(h.count_pairs(text), blurred)
    assert list(found["scores"]) == ["0.9", "1"]
    assert found["scores"]["0.9"]["low"] < found["scores"]["1"]["value"]
    assert found["behind_best"]["1"]["low"] > 0


def test_sets_are_compared_near_and_far_and_a_tie_has_no_winner(topical):
    text, truth = topical
    random = h.Vectors(truth.words, np.random.default_rng(0).normal(size=truth.array.shape))
    report = h.audit(text, {"/home/me/random": random, "/home/me/truth": truth})
    bands = [(each["nearest"], each["farthest"]) for each in report["differences"].values()]
    assert bands == [(1, 1), (33, 40)]
    assert report["summary"][3].count(" truth fits best") == 2 and "home" not in str(report)
    assert "fits best" not in h.audit(h.count_pairs(text), {"a": truth, "b": truth})["summary"][3]


def test_a_language_models_vectors_are_centred_and_it_says_so(topical):
    counts, truth = h.count_pairs(topical[0]), topical[1]
    here, there, plain = (
        h.audit(counts, h.Vectors(truth.words, truth.array + shift, has_origin=has_origin))
        for shift, has_origin in [(0, False), (9, False), (9, True)]
    )
    assert there["regressions"]["pmi"] == pytest.approx(here["regressions"]["pmi"], rel=1e-4)
    assert plain["regressions"]["pmi"]["pearson"] < here["regressions"]["pmi"]["pearson"] / 2
    assert "centred" in there["summary"][2] and "centred" not in str(plain)
