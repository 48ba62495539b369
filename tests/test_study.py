import numpy as np
import pytest

import helpers as h

pytestmark = pytest.mark.usefixtures("empty_cache")


@pytest.fixture
def text(tmp_path):
    (tmp_path / "text.txt").write_text("the cat and a dog of the yard\n" * 3 + "a late yak\n" * 8)
    return tmp_path / "text.txt"


def test_a_study_gives_what_the_plain_functions_give(text):
    direct = h.train_glove(h.count_pairs(h.read_corpus(text, 2), 3), 4, seed=5)
    for _ in ("computed", "from the cache"):
        vectors = h.Study(text, min_count=2, seed=5).vectors(4, 3, "glove")
        assert np.array_equal(vectors.array, direct.array)
        assert (vectors.words, vectors.losses) == (direct.words, direct.losses)


def test_an_edited_file_is_read_again(text):
    assert "cat" in h.Study(text).counts()
    text.write_text("new words")
    assert h.Study(text).counts().words == ["new", "words"]


def test_the_three_corpora(text):
    study = h.Study(text, min_count=1)
    one, two, three = (study.paper_corpus(number) for number in (1, 2, 3))
    assert (one.counts()["dog", "the"], "of" in one.counts()) == (3, False)
    assert (two.corpus.n_tokens, "yak" in two.counts()) == (24, False)
    assert three.corpus.n_tokens == 48


def test_given_vectors_must_cover_the_corpus(text, tmp_path):
    h.Vectors(["x", "y"], np.eye(2)).save(tmp_path / "vectors")
    with pytest.raises(h.InputError, match="cover 0 of"):
        _ = h.Study(text, tmp_path / "vectors").given
    assert h.Study(text).given is None


def test_a_file_of_counts_is_no_text(text, tmp_path):
    h.Study(text).counts().save(tmp_path / "saved")
    with pytest.raises(h.InputError, match="needs the text"):
        h.Study(tmp_path / "saved").counts()


def test_generators_of_paths_and_of_words_last(text):
    study = h.Study(text.parent.glob("*.txt"), min_count=1, drop=(w for w in ["yak"]))
    assert study.corpus.n_tokens == 40
    assert study.variant(drop=iter(["late"])).corpus.n_tokens == 32


def test_token_lists_and_a_string_of_words_to_drop_are_refused(text):
    with pytest.raises(h.InputError, match="names and paths"):
        h.Study(line.split() for line in ["a b"])
    with pytest.raises(h.InputError, match="list of words"):
        h.Study(text).variant(drop="the")


def test_a_cached_function_sees_the_rare_words_of_its_study(text):
    for rare in "emu", "gnu":
        text.write_text(f"a a {rare}")
        words = h.cached(lambda study: study.variant(min_count=1).corpus.words)
        assert words(h.Study(text, min_count=2)) == ["a", rare]


def test_the_controls_match_the_text_and_follow_a_variant(text):
    study = h.Study(text, min_count=1)
    tables = study.controls(3)
    assert [(t.words, t.window) for t in tables.values()] == [(study.corpus.words, 3)] * 4
    assert tables["real"].total == tables["model"].total == tables["shuffled"].total
    diagonals = [tables[name].lower.diagonal() for name in ("real", "shuffled, real diagonal")]
    assert np.array_equal(*diagonals)
    assert "yak" not in study.variant(drop=["yak"]).controls()["shuffled"]


@pytest.mark.parametrize("spelling", ["corpus/saved.txt", "corpus/../corpus/saved.txt", "link"])
def test_vectors_in_the_corpuss_folder_are_not_text(tmp_path, spelling):
    (folder := tmp_path / "corpus").mkdir()
    (folder / "text.txt").write_text("a b a")
    h.Vectors(["a", "b"], np.eye(2)).save(folder / "saved.txt")
    (tmp_path / "link").symlink_to(folder / "saved.txt")
    assert h.Study(folder, tmp_path / spelling, min_count=1).corpus.n_tokens == 3
    with pytest.raises(h.InputError, match="these are the vectors"):
        h.Study(folder / "saved.txt", tmp_path / spelling).counts()


@pytest.mark.parametrize("options", [{"share": 0}, {"share": "half"}, {"min_count": "5"}])
def test_a_bad_variant_is_refused(text, options):
    with pytest.raises(h.InputError, match="must be"):
        h.Study(text).variant(**options)


@pytest.mark.parametrize("reading", [{"drop": ["yak"]}, '{"drop": ["yak"]}', "{'drop': ['yak']}"])
def test_reading_may_come_as_the_text_that_papermill_passes(text, reading):
    assert h.Study(text, min_count=1, reading=reading).corpus.n_tokens == 40


def test_a_switch_may_come_as_text_and_nonsense_is_refused():
    given = "false", "False", False, 0, "true", True
    assert [h.parameter("full_size", value, bool) for value in given] == [False] * 4 + [True] * 2
    for value, kind in ("perhaps", bool), ("{", dict), ("column", dict):
        with pytest.raises(h.InputError, match="option"):
            h.parameter("option", value, kind)
