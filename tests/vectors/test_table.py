import numpy as np
import pytest

import helpers as h


def test_scales():
    vectors = h.Vectors("ab", [[3, 4, 0], [0, 0, 1]])
    assert (vectors.scaled().array ** 2).sum(axis=1).mean() == pytest.approx(3)
    assert vectors.scaled("footnote")["b"] == pytest.approx([0, 0, 6**0.5])
    assert np.array_equal(vectors.scaled("raw").array, vectors.array)


def test_an_unknown_word_is_an_error_and_not_a_zero():
    vectors = h.Vectors("ab", np.eye(2))
    assert ("a" in vectors, "c" in vectors, len(vectors)) == (True, False, 2)
    assert vectors.select(["c", "b"]).words == ["b"]
    with pytest.raises(h.InputError, match="'c'"):
        vectors["c"]


def test_a_decomposed_word_matches_the_corpuss_spelling():
    vectors = h.Vectors(["cafe\u0301"], [[1]])
    assert (vectors.words, vectors.select(["caf\xe9"]).array.tolist()) == (["cafe\u0301"], [[1]])


def test_trained_vectors_survive_saving(small_model, tmp_path):
    trained = h.train_sn(small_model[0], 5, 2)
    trained.save(tmp_path / "saved")
    loaded = h.read_vectors(tmp_path / "saved")
    assert loaded.words == trained.words
    assert np.array_equal(loaded.array, trained.array)


@pytest.mark.parametrize(
    ("words", "array", "message"),
    [
        ("aa", np.eye(2), "'a' is listed twice"),
        ("abc", np.eye(2), "3 words but 2 rows"),
        ("ab", [[1], [np.inf]], "Row 1"),
        ("ab", [[1], [1, 2]], "table of numbers"),
        ([1], [[1]], "strings"),
    ],
)
def test_refusals(words, array, message):
    with pytest.raises(h.InputError, match=message):
        h.Vectors(words, array)


@pytest.fixture
def compass():
    rows = {"n": [0, 5], "ne": [1, 1], "e": [2, 0], "s": [0, -1], "nil": [0, 0], "nw": [-3, 3]}
    return h.Vectors(rows, list(rows.values()))


def test_nearest_words_are_the_others_by_cosine(compass):
    found = compass.nearest("ne")
    cosines = {"n": 0.5**0.5, "e": 0.5**0.5, "nil": 0, "nw": 0, "s": -(0.5**0.5)}
    assert found.to_dict() == pytest.approx(cosines)
    assert found.is_monotonic_decreasing
    assert list(compass.nearest("e", 1).index) == ["ne"]


def test_a_word_is_not_its_own_neighbour_in_another_unicode_form():
    vectors = h.Vectors(["cafe\u0301", "tea"], [[1, 0], [1, 1]])
    assert list(vectors.nearest("caf\xe9").index) == ["tea"]


def test_an_analogy_takes_unit_vectors_and_leaves_out_its_question(compass):
    found = compass.analogy("e", "n", "ne")  # (0, 1) - (1, 0) + (1, 1)/√2
    target = np.array([0.5**0.5 - 1, 0.5**0.5 + 1]) / 3**0.5
    assert list(found.index) == ["nw", "nil", "s"]
    assert found.tolist() == pytest.approx([target @ [-1, 1] / 2**0.5, 0, -target[1]])


@pytest.mark.parametrize("weighted", [False, True])
def test_centring_and_whitening(small_model, weighted):
    counts, truth = small_model
    rng = np.random.default_rng(0)
    array = truth.select(counts.words).array @ rng.normal(size=(6, 6)) + 3
    vectors = h.Vectors(counts.words[::-1], array[::-1])
    by, weights = (counts, counts.word_counts[::-1]) if weighted else (None, None)
    mean = np.average(vectors.array, axis=0, weights=weights)
    assert np.allclose(vectors.centred(by).array, vectors.array - mean)
    white = vectors.whitened(by).array
    assert np.allclose(np.average(white, axis=0, weights=weights), 0)
    assert np.allclose(np.cov(white.T, aweights=weights, ddof=0), np.eye(6))


def test_whitening_leaves_an_empty_direction_empty():
    assert np.allclose(h.Vectors("ab", [[3, 1], [-1, 1]]).whitened().array, [[1, 0], [-1, 0]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda v: v.select("ne"), "list of words"),
        (lambda v: v.select(None), "list of words"),
        (lambda v: v.nearest("w"), "not in the vocabulary"),
        (lambda v: v.nearest(["n"]), "not in the vocabulary"),
        (lambda v: v.nearest("n", 0), "n must be"),
        (lambda v: v.nearest("nil"), "is zero"),
        (lambda v: v.centred([1, 2]), "Corpus or Counts"),
        (lambda v: v.whitened(h.read_corpus([["x", "y"]])), "No word has both"),
    ],
)
def test_bad_questions(compass, call, message):
    with pytest.raises(h.InputError, match=message):
        call(compass)


def test_select_passes_over_what_pandas_makes_of_the_word_null(compass):
    assert compass.select(["n", np.nan]).words == ["n"]


def test_a_word_without_a_row_gets_the_first_in_another_case():
    vectors = h.Vectors(["Paris", "PARIS", "US", "us", "the", "L’Été"], np.arange(6)[:, None])
    words = ["paris", "PARIS", "us", "US", "The", "l'été"]
    assert vectors.select([*words, "rome"]).array[:, 0].tolist() == [0, 1, 3, 2, 4, 5]
    assert [vectors.index.get(word) for word in ("paris", "rome")] == [0, None]
    assert len(vectors) == len(vectors.index) == 6


def test_vectors_in_another_case_give_the_same_results(small_model):
    counts, truth = small_model
    capitals = h.Vectors([word.upper() for word in truth.words], truth.array)
    assert capitals.words != truth.words
    assert h.regress(counts, capitals).equals(h.regress(counts, truth))
    assert np.array_equal(capitals.centred(counts).array, truth.centred(counts).array)
