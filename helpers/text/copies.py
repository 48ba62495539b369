"""Find the sentences and documents that repeat earlier ones.

Texts are compared as ids, by a 64-bit hash, so one rare word is as good as another.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from helpers._jit import kernel

Places = NDArray[np.int64]
Hashes = NDArray[np.uint64]

LONG = 8  # words of the vocabulary: fewer may well recur by chance
MAX_SENTENCE = 1_000  # tokens: a longer one is cut, so that a text with no stops has parts too
_ODD = 0x9E3779B97F4A7C15


class Copies(NamedTuple):
    """Where each sentence starts, in tokens, and which sentence or document each one repeats.

    What repeats nothing is its own original.
    """

    sentence_starts: Places
    original_sentence: Places
    original_document: Places


def find_copies(blocks: Iterable[NDArray[np.int32]], document_starts: Places) -> Copies:
    """Match each sentence and document of a text with the first that is the same.

    A short sentence is a copy only in a copied document, or if the sentences that follow it are the
    same too, as far as it takes to make ``LONG`` words.
    """
    unfinished = np.zeros(3, np.uint64)
    found = [_sentences(block, unfinished) for block in blocks]
    found.append(unfinished[None][: int(unfinished[1] > 0)])
    hashes = np.concatenate([part[:, 0] for part in found])
    tokens_before = _running_total(np.concatenate([part[:, 1] for part in found])).view(np.int64)
    words_before = _running_total(np.concatenate([part[:, 2] for part in found])).view(np.int64)
    del found

    sentences = np.arange(len(hashes))
    enough = words_before.searchsorted(words_before[:-1] + LONG).clip(max=len(hashes))
    keys = _joined(hashes, sentences, enough)
    refrain = np.flatnonzero((hashes[:-1] == hashes[1:]) & (np.diff(words_before)[:-1] < LONG))
    keys[refrain] = refrain  # "No. No. No." does not add up to a passage

    bounds = np.append(tokens_before[:-1].searchsorted(document_starts), len(hashes))
    original_document = _first_equal(_joined(hashes, bounds[:-1], bounds[1:]))
    short = np.flatnonzero(np.diff(words_before[bounds]) < LONG)
    original_document[short] = short
    back = np.repeat(bounds[:-1] - bounds[original_document], np.diff(bounds))
    return Copies(tokens_before[:-1], _first_equal(keys[sentences - back]), original_document)


def _running_total(values: Hashes) -> Hashes:
    """The sum of the values before each one, and then of all."""
    return np.append(np.uint64(0), np.cumsum(values))


def _joined(hashes: Hashes, starts: Places, ends: Places) -> Hashes:
    """A hash of each run ``hashes[start:end]``: a polynomial modulo 2⁶⁴, wherever the run lies."""
    powers = np.cumprod(np.full(len(hashes), _ODD, np.uint64))
    inverses = np.cumprod(np.full(len(hashes) + 1, pow(_ODD, -1, 2**64), np.uint64))
    totals = _running_total(np.multiply(hashes, powers, dtype=np.uint64))
    return (totals[ends] - totals[starts]) * inverses[starts]


def _first_equal(keys: Hashes) -> Places:
    """For each key, the position where it first occurs."""
    _, first, kind = np.unique(keys, return_index=True, return_inverse=True)
    return first[kind]


@kernel
def _sentences(block: NDArray[np.int32], unfinished: Hashes) -> Hashes:
    """The hash, tokens and words of each sentence that ends here. ``unfinished`` carries over."""
    code, tokens, words = unfinished[0], np.int64(unfinished[1]), np.int64(unfinished[2])
    found = np.empty(((block < -1).sum() + len(block) // MAX_SENTENCE + 1, 3), np.uint64)
    size = 0
    for word in block:
        stop = word < -1
        if not stop:
            code = (code + np.uint64(word + 2)) * np.uint64(_ODD)
            code ^= code >> np.uint64(32)
            tokens += 1
            words += word >= 0
        if (stop and tokens > 0) or tokens == MAX_SENTENCE:
            found[size, 0], found[size, 1], found[size, 2] = code, tokens, words
            size += 1
            code, tokens, words = np.uint64(0), np.int64(0), np.int64(0)
    unfinished[0], unfinished[1], unfinished[2] = code, tokens, words
    return found[:size]
