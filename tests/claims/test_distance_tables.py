import tracemalloc

import numpy as np
import pytest

import helpers as h
from helpers.claims import distance_tables
from helpers.claims.distance_tables import band_tables
from helpers.text.corpus import GAP, STOP, Corpus


def corpus_of(documents, n_words, block=1000):
    """Documents of ids, with a stop after every seventh token, in blocks that ignore both."""
    tokens = np.concatenate(documents).astype(np.int32)
    ids = np.insert(tokens, np.arange(7, len(tokens), 7), STOP)
    blocks = [ids[start : start + block] for start in range(0, len(ids), block)]
    starts = np.cumsum([0, *map(len, documents[:-1])])
    counts = np.bincount(tokens[tokens >= 0], minlength=n_words)
    return Corpus(
        [f"w{k}" for k in range(n_words)], counts, len(tokens), 1, blocks.__iter__, starts
    )


def mix(x):
    x = (x ^ x >> 16) * 0x85EBCA6B % 2**32
    x = (x ^ x >> 13) * 0xC2B2AE35 % 2**32
    return x ^ x >> 16


def by_the_stated_rule(documents, bands, n_words, seed):
    longest = min(max(sum(map(len, documents)) // 100, 400), 40_000)
    tables = np.zeros((len(bands), 20, n_words + 1, n_words + 1), int)
    seen = set()
    for document in documents:
        codes = [int(word) + 1 if word < n_words else 0 for word in document]
        start, hashes, kept = 0, [], list(codes)
        for t in range(len(codes)):
            total = sum(codes[t - j] * 1000003**j for j in range(min(32, t + 1)))
            hashed = mix((total + mix(seed)) % 2**32)
            cut = hashed % (longest // 4) == 0 or t + 1 - start == 4 * longest
            closes = t == len(codes) - 1 or (cut and len(codes) > longest)
            if closes or t >= 31:
                hashes.append(hashed)
            if not closes:
                continue
            lot = min(hashes) % 20
            places = [place for place in range(start, t + 1) if codes[place]]
            for run in (places[k : k + 32] for k in range(len(places) - 31)):
                words = tuple(codes[place] for place in run)
                for place in run if words in seen else []:
                    kept[place] = 0
                seen.add(words)
            for band, (nearest, farthest) in enumerate(bands):
                for later in range(start, t + 1):
                    for distance in range(nearest, min(farthest, later) + 1):
                        tables[band, lot, kept[later - distance], kept[later]] += 1
            start, hashes = t + 1, []
    return tables[..., 1:, 1:].reshape(len(bands), 2, 10, n_words, n_words)


@pytest.mark.parametrize("block", [3, 97, 100_000])
def test_the_split_follows_its_docstring_however_the_text_is_blocked(block):
    rng = np.random.default_rng(0)
    documents = [rng.integers(GAP, 9, size) for size in (1, 5, 31, 32, 400, 401, 2500, 2, 90)]
    documents.append(np.tile([0, 1], 1000))  # no hash cuts it, so its length must
    documents.append(np.concatenate([documents[-2], documents[4][50:250], documents[1]]))
    bands = [(1, 1), (2, 5), (120, 122)]
    found = band_tables(corpus_of(documents, 9, block), bands, words=6, seed=3)
    assert np.array_equal(found, by_the_stated_rule(documents, bands, 6, seed=3))


def test_the_groups_add_up_to_count_pairs():
    rng = np.random.default_rng(1)
    corpus = corpus_of([rng.integers(GAP, 12, size) for size in rng.integers(1, 900, 40)], 12)
    total = band_tables(corpus, [(5, 8)])[0].sum(axis=(0, 1))
    expected = h.count_pairs(corpus, window=9, nearest=5, within="document").to_dense()
    assert np.array_equal(total + total.T, expected)


def test_copies_of_short_documents_land_with_their_originals():
    rng = np.random.default_rng(2)
    documents = [rng.integers(20, size=size) for size in rng.integers(2, 32, 200)]
    once, twice = (band_tables(corpus_of(d, 20), [(1, 3)]) for d in (documents, documents * 2))
    assert np.array_equal(twice, 2 * once)


def test_a_pasted_passage_counts_once():
    rng = np.random.default_rng(3)
    documents = [rng.integers(20, size=100) for _ in range(50)]
    passage = rng.integers(20, 30, size=40)
    pasted = corpus_of([np.insert(document, 50, passage) for document in documents], 30)
    assert band_tables(pasted, [(1, 1)])[..., 20:, 20:].sum() == 39


def test_a_margin_ends_every_band_at_the_same_tokens():
    rng = np.random.default_rng(4)
    corpus = corpus_of([rng.integers(9, size=size) for size in (10, 50, 80)], 9)
    near, far = band_tables(corpus, [(1, 1), (30, 30)], margin=30).sum(axis=(1, 2, 3))
    assert near.sum() == 20 + 50 and np.array_equal(near, far)


def test_shuffling_keeps_each_document_in_its_group():
    rng = np.random.default_rng(5)
    corpus = corpus_of([rng.integers(9, size=25) for _ in range(100)], 9)
    real, mixed = (band_tables(corpus, [(1, 1), (1, 24)], shuffle=flag) for flag in (False, True))
    assert not np.array_equal(real[0], mixed[0])
    assert np.array_equal(real[1] + real[1].swapaxes(2, 3), mixed[1] + mixed[1].swapaxes(2, 3))


def test_the_text_is_read_once_in_memory_that_does_not_grow(monkeypatch):
    monkeypatch.setattr(distance_tables, "BATCH", 50_000)

    def peak(n_blocks):
        readings = []

        def blocks():
            readings.append(1)
            rng = np.random.default_rng(0)
            return (rng.integers(10, size=100_000, dtype=np.int32) for _ in range(n_blocks))

        corpus = Corpus(list("abcdefghij"), np.ones(10, int), 100_000 * n_blocks, 1, blocks)
        tracemalloc.start()
        tables = band_tables(corpus, [(1, 1), (9, 10)])
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert len(readings) == 1 and tables[0].sum() == corpus.n_tokens - 1
        return most

    peak(1)  # compiles
    assert peak(160) < 1.5 * peak(40)


@pytest.mark.parametrize(
    "bands", [[], (1, 2), [(0, 1)], [(3, 2)], [(1.5, 2)], [(1, 2, 3)], "12", 5]
)
def test_bad_bands_are_refused(bands):
    with pytest.raises(h.InputError, match="band"):
        h.by_distance(h.read_corpus([list("abab")]), bands)


def test_saved_counts_and_huge_tables_are_refused():
    corpus = h.read_corpus([[f"w{k}" for k in range(5000)]], min_count=1)
    with pytest.raises(h.InputError, match="text itself"):
        h.by_distance(h.count_pairs(corpus))
    with pytest.raises(h.InputError, match="fewer words"):
        h.by_distance(corpus, words=5000)
