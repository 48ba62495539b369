from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import helpers as h
from helpers.claims.analogies import analogy_gain, english_relations, mark_analogies
from helpers.model.toy import inflected_words


def test_a_regular_language_is_solved_by_the_offset_and_not_by_the_baseline():
    vectors, pairs = inflected_words(0)
    score = analogy_gain(mark_analogies(vectors, {"A to B": pairs[:20]}))
    assert (score["questions"], score["with the offset"]) == (380, 1)
    assert score["low"] > 0.3 and score["gain"] == pytest.approx(1 - score["baseline"])


def test_each_mark_agrees_with_one_question_put_to_the_vectors():
    vectors, pairs = inflected_words(0.6)
    relations = {"first": [*pairs[:6], ("0A", "unknown")], "lone": pairs[6:7], "last": pairs[7:12]}
    marks = mark_analogies(vectors, relations)
    wanted = []
    for (a, b), (e, z) in [*permutations(pairs[:6], 2), *permutations(pairs[7:12], 2)]:
        nearest = next(word for word in vectors.nearest(e).index if word not in (a, b))
        wanted.append([vectors.analogy(a, b, e).index[0] == z, nearest == z])
    assert marks[["with the offset", "baseline"]].to_numpy().tolist() == wanted
    assert np.any(wanted, axis=0).all() and not np.all(wanted, axis=0).any()
    assert marks["given"].nunique() == 11


def test_the_interval_allows_for_questions_that_share_a_pair():
    given, asked = np.array(list(permutations(range(30), 2))).T
    right = asked < 15  # half of the pairs are hopeless, so 870 questions are worth 30
    marks = {"given": given, "asked": asked, "with the offset": right, "baseline": False}
    score = analogy_gain(pd.DataFrame(marks))
    assert score["high"] - score["gain"] == pytest.approx(2.045 * 0.5 / 30**0.5, rel=0.1)


def test_a_relation_needs_three_pairs_with_vectors():
    words = ["man", "woman", "king", "queen", "he", "she", "year", "years", "day", "days", "boy"]
    vectors = h.Vectors(words, np.eye(len(words)))
    assert english_relations(vectors) == {
        "female": [("man", "woman"), ("king", "queen"), ("he", "she")]
    }
    with pytest.raises(h.InputError, match="No relation"):
        mark_analogies(vectors, {})
