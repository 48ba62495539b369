"""An order of work in which threads never touch the same word, so results never depend on them.

Words fall into 8 groups by id mod 8. An epoch has 8 rounds, and round r takes the pairs between
groups a and a xor r. Within a round, those blocks of pairs share no group.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers._jit import in_threads, kernel
from helpers.errors import InputError
from helpers.text.counts import Counts
from helpers.vectors.descent import ENTRY, Entries

Weight = Callable[[NDArray[np.float64]], NDArray[np.floating[Any]]]

GROUPS = 8


def rows_of(n: int) -> tuple[NDArray[np.uint32], int]:
    """Each word's row in the table, and the number of rows. A group's rows lie together."""
    ids, size = np.arange(n, dtype=np.uint32), math.ceil(n / GROUPS)
    return ids % np.uint32(GROUPS) * np.uint32(size) + ids // np.uint32(GROUPS), GROUPS * size


def rounds_of(
    counts: Counts, weight: Weight, both_orders: bool, rng: np.random.Generator
) -> list[list[Entries]]:
    """The entries of X as shuffled blocks, round by round.

    With ``both_orders`` a pair is listed twice, and its second word is a context, whose rows
    follow the words' rows. Without, it stands for both orders, so the diagonal weighs half.
    """
    rows, n_rows = rows_of(len(counts.words))
    contexts = n_rows * both_orders

    def dealt(chunk: tuple[Any, Any, Any]) -> list[Entries]:
        i, j, x = chunk
        x = x.astype(np.float64)
        f = np.asarray(weight(x), np.float32)
        if f.shape != x.shape or not (np.isfinite(f) & (f >= 0)).all():
            raise InputError("weight must give a finite number, 0 or more, for each count.")
        entries, ends = _deal(i, j, np.log(x.astype(np.float32)), f, rows, contexts)
        return np.split(entries, ends[:-1])

    def shuffled(job: tuple[tuple[Entries, ...], int]) -> Entries:
        pieces, seed = job
        block = np.concatenate([piece.view(np.uint8) for piece in pieces]).view(ENTRY)
        _shuffle(block.view(np.complex128), np.uint64(seed))  # 16 bytes move as one
        return block

    parts = zip(*in_threads(dealt, counts.chunks(1 << 18)), strict=True)
    seeds = rng.integers(1 << 62, size=GROUPS**2).tolist()
    blocks = list(in_threads(shuffled, zip(parts, seeds, strict=True)))
    rounds = [list(filter(len, blocks[r * GROUPS : (r + 1) * GROUPS])) for r in range(GROUPS)]
    return list(filter(None, rounds))


@kernel
def _deal(
    i: Any, j: Any, log_x: Any, f: Any, rows: NDArray[np.uint32], contexts: int
) -> tuple[Entries, NDArray[np.int64]]:
    """A counting sort of pairs into blocks: the entries, and where each block ends."""
    block = np.empty(len(i), np.uint8)
    cursor = np.zeros(GROUPS**2 + 1, np.int64)
    for k in range(len(i)):
        a, b = i[k] & (GROUPS - 1), j[k] & (GROUPS - 1)
        block[k] = (a ^ b) * GROUPS + min(a, b)
        cursor[block[k] + 1] += 2 if contexts and i[k] != j[k] else 1
    for k in range(GROUPS**2):
        cursor[k + 1] += cursor[k]
    entries = np.empty(cursor[-1], ENTRY)
    for k in range(len(i)):
        a, b = rows[i[k]], rows[j[k]]
        for _ in range(2 if contexts and a != b else 1):
            entry = entries[cursor[block[k]]]
            cursor[block[k]] += 1
            entry["i"], entry["j"], entry["log_x"] = a, b + contexts, log_x[k]
            entry["f"] = f[k] / 2 if a == b and not contexts else f[k]
            a, b = b, a
    return entries, cursor[:-1]


@kernel
def _shuffle(items: NDArray[np.complex128], state: np.uint64) -> None:
    """Fisher and Yates's shuffle, on the top bits of Knuth's linear congruential generator."""
    high = np.uint64(32)
    for k in range(len(items) - 1, 0, -1):
        state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        other = (state >> high) * np.uint64(k + 1) >> high
        items[k], items[other] = items[other], items[k]
