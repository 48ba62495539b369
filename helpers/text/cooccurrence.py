"""Count the pairs of words that share a window.

The text goes by in batches. Pairs of two common words go straight into a small dense table. For
every other word we list its positions, and then fill its row in a dense accumulator. So no pair is
ever written down. Only at window 2, which has no more pairs than positions, is it quicker to
list each word's partners themselves.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from helpers._jit import THREADS, in_threads, progress
from helpers.errors import MAX_WINDOW, InputError, one_of, whole
from helpers.text import pair_kernels as kernels
from helpers.text.corpus import GAP, STOP, Corpus, Ids
from helpers.text.counts import WITHIN, Counts, require_pairs
from helpers.text.pair_kernels import Band, Batch, Neighbours, Stripe

BATCH = 1 << 22  # tokens, at least
COMMON = 512  # words. They make about half of a text, and their table stays in the cache.
STRIPES = 16


def count_pairs(
    corpus: Corpus,
    window: int = 2,
    nearest: int = 1,
    within: str = "sentence",
    *,
    close_gaps: bool = False,
    weighting: str = "flat",
    diagonal: str = "twice",
) -> Counts:
    """Count X of Eq. 30: each two positions ``nearest`` to ``window`` − 1 apart, in both orders.

    Parameters
    ----------
    corpus
        The text.
    window
        The window's length q. 2 pairs neighbours only.
    nearest
        The least distance. Distance counts words, rare ones included, and not the stops between
        them. The cost follows the band's width, ``window - nearest``, and not its distance.
    within
        ``"sentence"`` pairs no words across a stop. ``"document"`` crosses the ends of sentences
        and lines, but never a document's.
    close_gaps
        Delete rare words first, as GloVe's counter does, instead of leaving gaps.
    weighting
        ``"flat"`` counts in exact 64-bit integers. ``"distance"`` adds 1/distance, in floats.
    diagonal
        ``"twice"``: a word beside itself adds 2, one for each order. ``"once"``: it adds 1.

    Examples
    --------
    >>> import helpers as h
    >>> counts = h.count_pairs(h.read_corpus([["a", "a", "b"]]), window=3)
    >>> counts["a", "b"], counts["a", "a"]
    (2, 2)
    >>> h.count_pairs(h.read_corpus([["a", "a"], ["b"]]), 3, nearest=2, within="document")["a", "b"]
    1
    """
    if not isinstance(corpus, Corpus):
        raise InputError(f"count_pairs needs a Corpus from read_corpus, not {corpus!r:.60}.")
    window, nearest = checked_band(window, nearest, within)
    one_of("weighting", weighting, ("flat", "distance"))
    one_of("diagonal", diagonal, ("twice", "once"))
    lower = triangle(corpus, window, nearest, within, close_gaps, weighting)
    if diagonal == "once":
        rows = np.flatnonzero(lower.diagonal())
        own = lower.indptr[rows + 1] - 1  # a row of the triangle ends on the diagonal
        lower.data[own] = lower.data[own] // 2 if weighting == "flat" else lower.data[own] / 2
    options = nearest, within, bool(close_gaps), weighting, diagonal
    counts = Counts(corpus.words, corpus.word_counts, corpus.n_tokens, window, lower, *options)
    return require_pairs(counts)


def with_default_reach(options: dict[str, Any]) -> dict[str, Any]:
    """Let distant pairs cross the ends of sentences, since few sentences are long enough."""
    return {"within": "sentence" if options.get("nearest", 1) == 1 else "document"} | options


def checked_band(window: int, nearest: int = 1, within: str = "sentence") -> tuple[int, int]:
    """``window`` and ``nearest`` as ints, if these options leave a distance to count."""
    window, nearest = whole("window", window, 2, MAX_WINDOW), whole("nearest", nearest)
    one_of("within", within, WITHIN)
    if nearest >= window:
        raise InputError(
            f"nearest must be less than window, as pairs are nearest to window - 1 apart. For "
            f"words {nearest:,} apart, give a window (--window) of at least {nearest + 1:,}."
        )
    return window, nearest


def triangle(
    corpus: Corpus,
    window: int,
    nearest: int = 1,
    within: str = "sentence",
    close_gaps: bool = False,
    weighting: str = "flat",
) -> sparse.csr_array:
    """The entries of X on and below the diagonal."""
    n_words, distances = len(corpus.words), np.arange(nearest, window)
    n_common = min(n_words, COMMON) if window > 2 else 0
    weights = np.ones(len(distances), np.int64) if weighting == "flat" else 1 / distances
    band = Band(nearest, weights, cancelled=np.zeros(1, np.bool_))
    common = np.zeros((n_common, n_common), weights.dtype)
    stripes = _empty_stripes(corpus.word_counts, n_common, weights.dtype)

    def batch_size() -> int:
        """Every batch rewrites the table, so batches grow with it and with the band."""
        entries = sum(len(stripe.columns) for stripe in stripes)
        return min(max(entries, BATCH * len(weights)), 8 * BATCH)

    def prepared(parts: list[Ids]) -> tuple[Batch | Neighbours, int]:
        n_tokens = sum(int(np.count_nonzero(part != STOP)) for part in parts[1:])
        if window == 2:
            return kernels.neighbours(parts, n_words), n_tokens
        return kernels.indexed(parts, n_common, n_words, nearest), n_tokens

    def add_rows(batch: Batch | Neighbours, k: int) -> None:
        stripes[k] = kernels.with_batch(stripes[k], batch, band)

    def add_common(batch: Batch) -> None:
        common[:] += kernels.common_pairs(batch, band, n_common)

    blocks = corpus.blocks() if within == "sentence" else _document_blocks(corpus)
    pieces = _pieces(blocks, window, close_gaps, batch_size)
    with (
        progress("counting", corpus.n_tokens, " tokens") as bar,
        ThreadPoolExecutor(THREADS) as pool,
    ):
        try:
            for batch, n_tokens in in_threads(prepared, pieces):
                jobs = [pool.submit(add_common, batch)] if isinstance(batch, Batch) else []
                jobs += [pool.submit(add_rows, batch, k) for k in reversed(range(len(stripes)))]
                for job in jobs:
                    job.result()
                bar.update(n_tokens)
        finally:
            band.cancelled[0] = True  # or Ctrl-C would wait for the kernels to finish

    top = sparse.csr_array(np.tril(common + common.T))
    stripes.insert(0, Stripe(0, top.indptr, top.indices, top.data))
    return _stacked(stripes)


def _empty_stripes(word_counts: NDArray[np.int64], first: int, dtype: Any) -> list[Stripe]:
    """The rows from ``first`` on, cut so that each stripe's words are about as frequent in all."""
    running = word_counts[first:].cumsum()
    shares = np.linspace(0, running.max(initial=0), STRIPES, endpoint=False)
    cuts = np.unique(np.append(first + np.searchsorted(running, shares), len(word_counts)))
    no_entries = np.empty(0, np.int32), np.empty(0, dtype)
    return [
        Stripe(start, np.zeros(end - start + 1, np.int64), *no_entries)
        for start, end in pairwise(cuts.tolist())
    ]


def _document_blocks(corpus: Corpus) -> Iterator[Ids]:
    """The text with a stop before each document, and nowhere else."""
    for block, opening in corpus.openings():
        yield np.insert(block, opening, STOP)[np.insert(block != STOP, opening, True)]


def _pieces(
    blocks: Iterator[Ids], window: int, close_gaps: bool, wanted: Callable[[], int]
) -> Iterator[list[Ids]]:
    """The parts of each batch. The first part repeats the end of the batch before."""
    parts, size = [np.empty(0, np.int32)], 0
    for block in blocks:
        for start in range(0, len(block), BATCH):
            part = block[start : start + BATCH]
            parts.append(part.compress(part != GAP) if close_gaps else part)
            size += len(part)
            if size >= wanted():
                yield parts
                carried = np.concatenate([part[1 - window :] for part in parts])[1 - window :]
                parts, size = [carried], 0
    yield parts


def _stacked(stripes: list[Stripe]) -> sparse.csr_array:
    """One table of the stripes. Each is freed once copied, so the table is never held twice."""
    offsets = np.cumsum(np.concatenate([[0], *(np.diff(stripe.offsets) for stripe in stripes)]))
    columns = np.empty(offsets[-1], np.int32)
    values = np.empty(offsets[-1], stripes[0].values.dtype)

    def copy(stripe: Stripe) -> None:
        part = slice(offsets[stripe.first], offsets[stripe.first] + len(stripe.columns))
        columns[part], values[part] = stripe.columns, stripe.values

    list(in_threads(copy, (stripes.pop() for _ in range(len(stripes)))))
    offsets = offsets.astype(np.int32 if len(values) < 2**31 else np.int64)
    return sparse.csr_array((values, columns, offsets), shape=(len(offsets) - 1,) * 2)
