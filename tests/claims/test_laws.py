import numpy as np
import pytest
from scipy.stats import linregress

import helpers as h
from helpers.claims.laws import coverage, observed_pairs


def brute_force(counts, vectors, top_words=None, max_pmi=np.inf, least_count=1):
    X, p = counts.to_dense(), counts.word_counts / counts.word_counts.sum()
    known = [(i, vectors[word]) for i, word in enumerate(counts.words) if word in vectors]
    rows = {"pair": [], "word": [(v @ v, np.log(p[i])) for i, v in known[:top_words]], "pmi": []}
    for i, u in known:
        for j, v in known:
            joint = X[i, j] / X.sum()
            if i <= j and X[i, j] >= least_count and np.log(joint / p[i] / p[j]) < max_pmi:
                rows["pair"].append(((u + v) @ (u + v), np.log(joint)))
                rows["pmi"].append((u @ v, np.log(joint / p[i] / p[j])))
    fits = [(linregress(*zip(*points, strict=True)), len(points)) for points in rows.values()]
    return [[f.rvalue, f.slope, f.intercept, f.rvalue**2, n] for f, n in fits]


@pytest.mark.parametrize("options", [{}, {"top_words": 10, "max_pmi": 0.5, "least_count": 3}])
@pytest.mark.parametrize("scale", ["dimension", "footnote", "raw"])
def test_regress_agrees_with_brute_force(small_model, monkeypatch, scale, options):
    counts, truth = small_model
    monkeypatch.setattr(counts, "chunks", lambda size: h.Counts.chunks(counts, 100))
    fit = h.regress(counts, truth, scale, **options)
    assert list(fit.index) == ["pair", "word", "pmi"]
    assert list(fit.columns) == ["pearson", "slope", "intercept", "r2", "n", "theory_slope"]
    np.testing.assert_allclose(fit.iloc[:, :5], brute_force(counts, truth.scaled(scale), **options))
    assert fit["theory_slope"].tolist() == [1 / 12, 1 / 12, 1 / 6]


def test_missing_words_are_reported_and_foreign_words_do_not_set_the_scale(small_model):
    counts, truth = small_model
    part = truth.select(truth.words[:6:-1])
    wider = h.Vectors([*part.words, "foreign"], [*part.array, np.full(6, 1000)])
    with pytest.warns(UserWarning, match="7 without a vector"):
        fit = h.regress(counts, wider)
    assert fit.attrs["missing_words"] == 7
    np.testing.assert_allclose(fit.iloc[:, :5], brute_force(counts, part.scaled()))
    assert len(observed_pairs(counts, wider).dot) == fit.loc["pmi", "n"]


def test_vectors_in_another_case_give_the_same_fit(small_model):
    counts, truth = small_model
    capitals = h.Vectors(map(str.upper, truth.words), truth.array)
    assert h.regress(counts, capitals).equals(h.regress(counts, truth))


def test_examples_are_given_when_hardly_a_word_has_a_vector():
    sentence = coverage(["cat", "dog"], h.Vectors(["cat_NOUN"], np.ones((1, 2))))
    assert "0 of the corpus's 2 words" in sentence
    assert "'cat'" in sentence and "'cat_NOUN'" in sentence


def test_equal_frequencies_give_the_word_law_no_correlation():
    counts = h.count_pairs(h.read_corpus([list("abcdefg")] * 3, min_count=1))
    vectors = h.Vectors(counts.words, np.arange(14).reshape(7, 2))
    word = h.regress(counts, vectors).loc["word"]
    assert np.isnan(word["pearson"])
    assert (word["slope"], word["intercept"]) == pytest.approx((0, -np.log(7)))


def test_unit_vectors_leave_the_word_law_undefined(small_model):
    counts, truth = small_model
    units = h.Vectors(truth.words, truth.array / np.linalg.norm(truth.array, axis=1)[:, None])
    assert h.regress(counts, units)["pearson"].isna().tolist() == [False, True, False]


def test_intervals_is_true_or_false(small_model):
    with pytest.raises(h.InputError, match="intervals must be True or False"):
        h.regress(*small_model, intervals=np.array([0.9, 0.95]))
