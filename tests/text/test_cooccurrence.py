import itertools
import time
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import helpers as h
from helpers._io import texts
from helpers.text import cooccurrence, pair_kernels
from helpers.text.corpus import GAP, STOP
from helpers.text.reading import numbered


def plain_counts(ids, n, window, by_distance):
    """The twin of the counting kernels."""
    B = np.zeros((n, n))
    for first, second in itertools.combinations(range(len(ids)), 2):
        span = ids[first : second + 1]
        if len(span) <= window and STOP not in span and GAP not in (span[0], span[-1]):
            B[span[0], span[-1]] += 1 / (second - first) if by_distance else 1
    return B + B.T


@given(
    ids=st.lists(st.sampled_from([STOP, GAP, 0, 0, 1, 2, 63, 64, 65, 129]), max_size=50),
    window=st.integers(2, 9),
    batch=st.integers(1, 60),
    close_gaps=st.booleans(),
    weighting=st.sampled_from(["flat", "distance"]),
    dense=st.sampled_from([1, 2, 64, 129, 512]),
)
def test_counts_agree_with_two_loops(monkeypatch, ids, window, batch, close_gaps, weighting, dense):
    monkeypatch.setattr(cooccurrence, "BATCH", batch)
    monkeypatch.setattr(cooccurrence, "COMMON", dense)
    ids = [0, 1, *ids]
    blocks = np.array_split(np.array(ids, np.int32), 3)
    tally = np.bincount([i for i in ids if i >= 0], minlength=130)
    corpus = h.Corpus(list(map(str, range(130))), tally, len(ids), 0, lambda: iter(blocks))
    counts = h.count_pairs(corpus, window, close_gaps=close_gaps, weighting=weighting)
    kept = [i for i in ids if i != GAP or not close_gaps]
    expected = plain_counts(kept, 130, window, weighting == "distance")
    np.testing.assert_allclose(counts.to_dense(), expected, rtol=1e-14)
    assert counts.lower.has_sorted_indices
    assert counts.lower.dtype == (np.int64 if weighting == "flat" else np.float64)


def plain_band(documents, n, window, nearest, within, close_gaps, weighting, diagonal):
    """The twin for any band, on documents that are lists of sentences."""
    joined = within == "document"
    B = np.zeros((n, n))
    for run in map(chain.from_iterable, documents) if joined else chain(*documents):
        run = [word for word in run if word != GAP or not close_gaps]
        for distance in range(nearest, window):
            for pair in zip(run, run[distance:], strict=False):
                if GAP not in pair:
                    B[pair] += 1 / distance if weighting == "distance" else 1
    return B + B.T - np.diag(B.diagonal()) * (diagonal == "once")


@pytest.mark.parametrize("dense", [1, 3, 512])
@pytest.mark.parametrize("seed", range(60))
def test_any_band_agrees_with_plain_loops(monkeypatch, seed, dense):
    monkeypatch.setattr(cooccurrence, "COMMON", dense)
    rng = np.random.default_rng(seed)
    nearest = int(rng.choice([1, 2, 3, 8, 700]))
    window = nearest + int(rng.integers(1, 6))
    documents = [
        [
            rng.integers(GAP, 5, rng.integers(1, 2 * window)).tolist()
            for _ in range(rng.integers(1, 4))
        ]
        for _ in range(5)
    ]
    documents[2].append([0] * window)  # so that there is a pair
    ids = np.int32([i for sentence in chain(*documents) for i in [*sentence, STOP]])
    blocks = np.split(ids, np.sort(rng.integers(len(ids), size=6)))
    sizes = [sum(map(len, document)) for document in documents]
    tally, starts = np.bincount(ids[ids >= 0], minlength=5), np.cumsum([0, *sizes[:-1]])
    corpus = h.Corpus(list("abcde"), tally, sum(sizes), 1, blocks.__iter__, starts)
    monkeypatch.setattr(cooccurrence, "BATCH", int(rng.integers(1 + window // 3, 9 * window)))
    threads = int(rng.integers(1, 5))
    monkeypatch.setattr("helpers._jit.THREADS", threads)
    monkeypatch.setattr(cooccurrence, "THREADS", threads)
    options = {
        "nearest": nearest,
        "within": ["sentence", "document"][seed % 2],
        "close_gaps": rng.random() < 0.5,
        "weighting": str(rng.choice(["flat", "distance"])),
        "diagonal": str(rng.choice(["twice", "once"])),
    }
    counts = h.count_pairs(corpus, window, **options)
    expected = plain_band(documents, 5, window, **options)
    np.testing.assert_allclose(counts.to_dense(), expected, rtol=1e-12)
    assert counts.top(2).options == options


@pytest.mark.parametrize("size", [7, 1000, 1 << 21])
def test_one_long_line_at_any_block_size(tmp_path, size):
    (tmp_path / "line").write_text("ab cd " * 10_001)
    blocks = (("line", block) for block in texts.read_text(tmp_path / "line", block_size=size))
    corpus = numbered(blocks, "words", (), 1)
    assert (corpus.n_tokens, h.count_pairs(corpus)["ab", "cd"]) == (20_002, 20_001)


def test_counts_beyond_float32_and_products_beyond_int32(read):
    counts = h.count_pairs(read("a b " * (2**23 + 1)))
    assert counts["a", "b"] == 2**24 + 1
    assert h.count_pairs(read("a b\n" * 50_000)).pmi("a", "b") == pytest.approx(np.log(2))


@pytest.mark.slow
def test_more_tokens_than_an_int32_holds():
    block, repeats = np.zeros(1 << 22, np.int32), 2**9 + 1
    size = len(block) * repeats
    corpus = h.Corpus(["a"], np.array([size]), size, 1, lambda: itertools.repeat(block, repeats))
    assert size > 2**31
    assert h.count_pairs(corpus)["a", "a"] == 2 * (size - 1)


@pytest.mark.parametrize("window", [2, 3])
def test_more_words_than_16_bits_hold(window):
    ids = np.arange(70_000, dtype=np.int32)
    corpus = h.Corpus(
        list(map(str, ids)), np.full(len(ids), 2), 2 * len(ids), 1, [ids, ids].__iter__
    )
    counts = h.count_pairs(corpus, window)
    assert (counts["69998", "69999"], counts["69999", "0"]) == (2, 1)
    assert counts.lower.nnz == (window - 1) * len(ids)


@pytest.mark.parametrize(("kernel", "word"), [("_add_common", 0), ("_add_rows", 1)])
def test_ctrl_c_stops_a_kernel_in_the_middle_of_its_work(monkeypatch, kernel, word):
    size, sums = 200_000, []
    ids, tally = np.full(size, word, np.int32), size * np.eye(2, dtype=np.int64)[word]
    corpus = h.Corpus(["common", "rare"], tally, size, 0, [ids].__iter__)
    run = getattr(pair_kernels, kernel)

    def watched(*arguments):
        sums.append(arguments[3])
        run(*arguments)

    class Interrupted(ThreadPoolExecutor):
        """Ctrl-C comes while we wait for a job, once the kernel has counted something."""

        def submit(self, *job):
            started, waited_for = super().submit(*job), Future()

            def result():
                while not started.done():
                    if sums and sums[0].any():
                        raise KeyboardInterrupt
                    time.sleep(0.001)

            waited_for.result = result
            return waited_for

    monkeypatch.setattr(cooccurrence, "COMMON", 1)
    monkeypatch.setattr(cooccurrence, "ThreadPoolExecutor", Interrupted)
    monkeypatch.setattr(pair_kernels, kernel, watched)
    with pytest.raises(KeyboardInterrupt):
        h.count_pairs(corpus, 1_000_000)
    assert 0 < sums[0].sum() < size * (size - 1) // 2


def test_refusals(read):
    with pytest.raises(h.InputError, match="No pairs"):
        h.count_pairs(read("a\nb\n"))
    for window in (1, 1_000_001, 2.5):
        with pytest.raises(h.InputError, match="window"):
            h.count_pairs(read("a b"), window)
    for option in ({"nearest": 0}, {"nearest": 2}, {"within": "line"}, {"diagonal": "never"}):
        with pytest.raises(h.InputError, match=f"{min(option)} must be"):
            h.count_pairs(read("a b"), **option)
    with pytest.raises(h.InputError, match="needs a Corpus"):
        h.count_pairs("a b")
