"""The inner loops of ``count_pairs``, which add one batch of text to the table.

Indices are cast to unsigned, which spares numba a test for negative ones. A gap then reads as a
huge id, and ``min`` sends it to a spare column with every other word that the row does not take.
That is far quicker than a branch. NumPy allocates the large arrays, as it asks for huge pages.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from helpers._jit import inlined, kernel, prefetch
from helpers.text.corpus import STOP, Flags, Ids, Places

Sums = NDArray[Any]  # one row, dense
Bits = NDArray[np.uint64]  # which of its columns are not zero

AHEAD = 24  # places
SLICE = 1 << 18  # ids, which stay in the cache


class Band(NamedTuple):
    """The distances to count."""

    nearest: int
    weights: NDArray[Any]  # one for each distance from the nearest on
    cancelled: Flags  # the kernels read this one flag at every place, and return once it is set


class Batch(NamedTuple):
    """A piece of text between two stops, and where the words that are not common stand in it."""

    ids: Ids
    repeated: int  # pairs within this many first ids belong to the batch before
    starts: Ids  # word w stands at places[starts[w] : starts[w + 1]]
    places: Ids
    stops: Ids  # how many there are up to each place; empty if the band starts at distance 1


class Neighbours(NamedTuple):
    """A batch at window 2: the smaller id of each two neighbours, listed under the larger."""

    starts: Ids  # word w's are partners[starts[w] : starts[w + 1]]
    partners: Ids


class Stripe(NamedTuple):
    """Consecutive rows of the triangle, in compressed form. One thread works on each."""

    first: int
    offsets: NDArray[np.int64]
    columns: Ids
    values: NDArray[Any]


def indexed(parts: list[Ids], n_common: int, n_words: int, nearest: int) -> Batch:
    """The batch of these parts, the first repeated. A stop at each end keeps walks inside it."""
    stop = np.array([STOP], np.int32)
    ids = np.concatenate([stop, *parts, stop])
    others = np.flatnonzero(ids >= n_common)
    starts, places = np.zeros(n_words + 2, np.int32), np.empty(len(others), np.int32)
    _sort_by_word(ids, others, starts, places)
    stops = np.cumsum(ids == STOP, dtype=np.int32) if nearest > 1 else np.empty(0, np.int32)
    return Batch(ids, 1 + len(parts[0]), starts, places, stops)


def neighbours(parts: list[Ids], n_words: int) -> Neighbours:
    """The pairs of neighbours in these parts."""
    ids = np.concatenate(parts, dtype=np.int32).view(np.uint32)
    starts, partners = np.zeros(n_words + 3, np.int32), np.empty(len(ids), np.int32)
    _sort_neighbours(ids, starts, partners)
    return Neighbours(starts, partners)


def common_pairs(batch: Batch, band: Band, n_common: int) -> NDArray[Any]:
    """How often, in this batch, each common word follows each other."""
    table = np.zeros((n_common, n_common + 1), band.weights.dtype)
    for start in range(batch.repeated, len(batch.ids), SLICE):
        ids = batch.ids[start : start + SLICE]
        _add_common(batch, band, start + np.flatnonzero((ids >= 0) & (ids < n_common)), table)
    return table[:, :-1]


def with_batch(old: Stripe, batch: Batch | Neighbours, band: Band) -> Stripe:
    """A stripe with one more batch added."""
    rows = np.arange(old.first, old.first + len(old.offsets) - 1)
    occurrences = np.diff(batch.starts)[rows].astype(np.int64)
    room = len(old.columns) + np.minimum(rows + 1, 2 * len(band.weights) * occurrences).sum()
    offsets = np.zeros_like(old.offsets)
    columns, values = np.empty(room, np.int32), np.empty(room, old.values.dtype)
    sums = np.zeros(rows[-1] + 2, old.values.dtype)
    seen = np.zeros(len(sums) // 64 + 1, np.uint64)
    new = Stripe(old.first, offsets, columns, values)
    if isinstance(batch, Neighbours):
        _add_neighbours(old, batch, sums, seen, new)
    else:
        _add_rows(old, batch, band, sums, seen, new)
    return Stripe(old.first, offsets, columns[: offsets[-1]], values[: offsets[-1]])


@kernel
def _sort_by_word(ids: Ids, chosen: Places, starts: Ids, places: Ids) -> None:
    """A counting sort of the chosen places, which fills ``starts`` and ``places``."""
    for place in chosen:
        starts[np.uint32(ids[np.uint32(place)] + 2)] += 1
    for k in range(1, len(starts)):
        starts[k] += starts[k - 1]
    for k in range(len(chosen)):
        soon = ids[np.uint32(chosen[min(k + AHEAD, len(chosen) - 1)])]
        prefetch(places, starts[np.uint32(soon + 1)])
        slot = np.uint32(ids[np.uint32(chosen[k])] + 1)
        places[np.uint32(starts[slot])] = chosen[k]
        starts[slot] += 1


@kernel
def _sort_neighbours(ids: NDArray[np.uint32], starts: Ids, partners: Ids) -> None:
    """A counting sort of the pairs by their larger id, which fills ``starts`` and ``partners``."""
    spare, n_pairs = np.uint32(len(starts) - 3), len(ids) - 1
    for place in range(n_pairs):
        starts[_row_of(ids, place, spare) + 2] += 1
    for k in range(1, len(starts)):
        starts[k] += starts[k - 1]
    for place in range(n_pairs):
        prefetch(partners, starts[_row_of(ids, min(place + AHEAD, n_pairs - 1), spare) + 1])
        slot = _row_of(ids, place, spare) + 1
        partners[np.uint32(starts[slot])] = min(ids[place], ids[place + 1])
        starts[slot] += 1


@inlined
def _row_of(ids: NDArray[np.uint32], place: int, spare: np.uint32) -> np.uint32:
    """The larger id of the pair that starts at a place, or ``spare`` if it has a gap or a stop."""
    return np.uint32(min(max(ids[np.uint32(place)], ids[np.uint32(place + 1)]), spare))


@kernel
def _add_neighbours(old: Stripe, batch: Neighbours, sums: Sums, seen: Bits, new: Stripe) -> None:
    """Each row is added up in ``sums``, and written out."""
    starts, partners = batch
    for row in range(old.first, old.first + len(old.offsets) - 1):
        _read_row(old, row, sums, seen)
        for k in range(starts[row], starts[row + 1]):
            partner = partners[np.uint32(k)]
            _add(sums, seen, np.uint64(partner), 1 + (partner == row))  # both orders, if the same
        _write_row(new, row, sums, seen)


@inlined
def _cut_off(stops: Ids, place: int, other: int) -> bool:
    """Whether a stop lies between two places. A far band must know that without walking there."""
    return not (0 <= other < len(stops) and stops[other] == stops[place])


@kernel
def _add_common(batch: Batch, band: Band, places: Places, table: NDArray[Any]) -> None:
    """Pair the common word at each of these places with the common words before it."""
    ids, stops = batch.ids, batch.stops
    nearest, weights, cancelled = band
    spare = np.uint32(len(table))
    for place in places:
        if cancelled[0]:
            return
        row, other = np.uint32(ids[np.uint32(place)]), place - nearest
        if nearest > 1 and _cut_off(stops, place, other):
            continue
        for step in range(len(weights)):
            word = ids[np.uint32(other - step)]
            if word == STOP:
                break
            table[row, min(np.uint32(word), spare)] += weights[step]


@kernel
def _add_rows(old: Stripe, batch: Batch, band: Band, sums: Sums, seen: Bits, new: Stripe) -> None:
    """Row w takes w's neighbours with ids up to w. It is added up in ``sums``, and written out."""
    ids, repeated, starts, places, stops = batch
    nearest, weights, cancelled = band
    reach = nearest - 1 + len(weights)
    for row in range(old.first, old.first + len(old.offsets) - 1):
        _read_row(old, row, sums, seen)
        spare = np.uint32(row + 1)
        for visit in range(starts[row], starts[row + 1]):
            if cancelled[0]:
                return
            place = places[np.uint32(visit)]
            soon = places[np.uint32(min(visit + AHEAD, len(places) - 1))]
            prefetch(ids, soon - reach)
            prefetch(ids, soon + reach)
            for side in (-1, 1):
                other = place + side * nearest
                if nearest > 1 and _cut_off(stops, place, other):
                    continue
                for step in range(len(weights)):
                    word = ids[np.uint32(other)]
                    if word == STOP:
                        break
                    if max(place, other) >= repeated:
                        _add(sums, seen, np.uint64(min(np.uint32(word), spare)), weights[step])
                    other += side
        _write_row(new, row, sums, seen)


@inlined
def _add(sums: Sums, seen: Bits, column: np.uint64, value: Any) -> None:
    """Add to a column, and set its bit in ``seen``."""
    sums[column] += value
    seen[column >> 6] |= np.uint64(1) << (column & 63)


@inlined
def _read_row(stripe: Stripe, row: int, sums: Sums, seen: Bits) -> None:
    """Start a row from what the earlier batches gave."""
    first, offsets, columns, values = stripe
    for k in range(offsets[row - first], offsets[row - first + 1]):
        _add(sums, seen, np.uint64(columns[np.uint64(k)]), values[np.uint64(k)])


@inlined
def _write_row(stripe: Stripe, row: int, sums: Sums, seen: Bits) -> None:
    """Append a row to the stripe, in order and without its spare column, and clear it."""
    first, offsets, columns, values = stripe
    size = offsets[row - first]
    for group in range((row + 1) // 64 + 1):
        bits, seen[group] = seen[group], 0
        while bits:
            column = 64 * group + np.int64(trailing_zeros(bits))
            bits &= bits - np.uint64(1)
            if column <= row:
                columns[np.uint64(size)], values[np.uint64(size)] = column, sums[np.uint64(column)]
                size += 1
            sums[np.uint64(column)] = 0
    offsets[row - first + 1] = size
