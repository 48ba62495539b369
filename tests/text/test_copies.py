"""Repeated text falls in one half, and ``without_repeats`` keeps it once."""

import json
from dataclasses import replace

import numpy as np
import pytest

import helpers as h
from helpers.text.corpus import GAP, STOP


def zipf_lines(n, seed=0, shortest=10, longest=20):
    rng = np.random.default_rng(seed)
    chances = 1 / np.arange(1, 301)
    sizes = rng.integers(shortest, longest + 1, n)
    words = rng.choice(300, sizes.sum(), p=chances / chances.sum())
    return [" ".join(f"w{k}" for k in line) for line in np.split(words, sizes.cumsum()[:-1])]


def sentences(corpus):
    ids = corpus.ids()
    parts = np.split(ids, np.flatnonzero(ids == STOP))
    spelled = (" ".join(corpus.words[i] for i in part if i >= 0) for part in parts)
    return list(filter(None, spelled))


@pytest.fixture
def read_documents(tmp_path):
    def read(documents, min_count=1):
        path = tmp_path / "documents.jsonl"
        path.write_text("".join(json.dumps({"text": "\n".join(d)}) + "\n" for d in documents))
        return h.read_corpus(path, min_count)

    return read


@pytest.mark.parametrize("by", ["sentence", "document"])
def test_no_long_sentence_is_in_both_halves(read_documents, by):
    lines, rng = zipf_lines(300), np.random.default_rng(1)
    corpus = read_documents([rng.choice(lines, 10) for _ in range(60)])
    first, second = (corpus.half(which, by=by) for which in (0, 1))
    assert not set(sentences(first)) & set(sentences(second))
    assert set(sentences(first)) | set(sentences(second)) == set(sentences(corpus))
    assert first.n_tokens + second.n_tokens == corpus.n_tokens
    assert 0.4 < first.n_tokens / corpus.n_tokens < 0.6


@pytest.mark.parametrize("by", ["sentence", "document"])
def test_a_copied_document_follows_its_original_with_its_short_sentences(read_documents, by):
    documents = [[f"title{k}", line, f"end{k}"] for k, line in enumerate(zipf_lines(40))]
    corpus = read_documents(documents + documents[::-1])
    first, second = (corpus.half(which, by=by) for which in (0, 1))
    assert not set(sentences(first)) & set(sentences(second))
    assert np.array_equal(first.word_counts + second.word_counts, corpus.word_counts)
    assert sentences(corpus.without_repeats()) == [line for lines in documents for line in lines]


def test_a_footer_on_every_page_does_not_tie_the_pages_together(read_documents):
    footer, *lines = zipf_lines(41)
    corpus = read_documents([[line, footer] for line in lines])
    halves = [corpus.half(which, by="document") for which in (0, 1)]
    assert [len(half.document_starts) for half in halves] == [20, 20]
    assert sorted((half.ids() == GAP).sum() for half in halves) == [0, 20 * len(footer.split())]


def test_short_common_sentences_are_not_copies(read_documents):
    corpus = read_documents([row for line in zipf_lines(200) for row in ([line], ["thank you"])])
    assert corpus.without_repeats().n_tokens == corpus.n_tokens
    for by in "sentence", "document":
        assert 70 < sentences(corpus.half(0, by=by)).count("thank you") < 130


def test_a_run_of_short_rows_is_a_copy(read_documents):
    rows = [[line] for line in zipf_lines(500, shortest=3, longest=6)]
    once, twice = read_documents(rows), read_documents(rows + rows)
    assert 0 <= twice.without_repeats().n_tokens - once.n_tokens < 8


@pytest.mark.parametrize("line_end", ["\n", " "])
def test_a_text_saved_twice_gives_the_counts_and_halves_of_one_copy(tmp_path, line_end):
    for name in "ab":
        (tmp_path / name).write_text(line_end.join(zipf_lines(2500)))
    once, twice = h.read_corpus(tmp_path / "a", 25), h.read_corpus(tmp_path, 25)
    assert h.count_pairs(twice)["w0", "w1"] == 2 * h.count_pairs(once)["w0", "w1"]
    kept = twice.without_repeats()
    assert (kept.words, kept.n_tokens, kept.min_count) == (once.words, once.n_tokens, 25)
    assert kept.document_starts.tolist() == [0]
    assert np.array_equal(h.count_pairs(kept).to_dense(), h.count_pairs(once).to_dense())
    assert sentences(kept.half(0)) == sentences(once.half(0))


def test_copies_are_found_across_blocks(read_documents):
    lines = zipf_lines(50)
    corpus = read_documents([lines, lines[10:20]])
    cut = replace(corpus, blocks=lambda: iter(np.array_split(corpus.ids(), 700)))
    assert sentences(cut.without_repeats()) == lines


def test_copies_of_one_document_cannot_be_halved_by_document(read_documents):
    with pytest.raises(h.InputError, match="one document"):
        read_documents([zipf_lines(5)] * 3).half(0, by="document")


def test_an_excerpt_comes_from_the_middle(read):
    assert read("a a a a\nb b. rare c c\na a a a a", min_count=2).excerpt(4) == "b | _ c c"
