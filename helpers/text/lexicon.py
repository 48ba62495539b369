"""A hash table that numbers the distinct tokens of a text without making Python strings."""

import threading

import numpy as np
from numpy.typing import NDArray

from helpers._jit import aligned, inlined, kernel, prefetch
from helpers.errors import InputError
from helpers.text.tokens import Bytes, Offsets, split

Eights = NDArray[np.uint64]

AHEAD = 24  # tokens
HALF = np.uint64(32)


class Lexicon:
    """Distinct tokens in order of arrival, with how often each came. Threads may share one."""

    def __init__(self) -> None:
        self.size, self._lock = 0, threading.Lock()
        self._slots = aligned((1 << 15, 4), np.uint64)
        self._text = np.zeros(1 << 18, np.uint8)  # every token, each followed by a line end
        self._offsets = np.zeros(3 * len(self._slots) // 4, np.int64)

    @property
    def counts(self) -> NDArray[np.int64]:
        """How often each token came."""
        counts = np.zeros(self.size + 1, np.int64)  # an empty slot adds 0 to token 0
        np.add.at(counts, self._slots[:, 2].astype(np.uint32), self._slots[:, 3].view(np.int64))
        return counts[:-1]

    @property
    def lengths(self) -> NDArray[np.int64]:
        """The length of each token, in bytes."""
        return np.diff(self._offsets[: self.size + 1]) - 1

    @property
    def first_bytes(self) -> Bytes:
        """The byte that each token starts with."""
        return self._text[self._offsets[: self.size]]

    def number(self, data: Bytes, starts: Offsets, ends: Offsets) -> NDArray[np.int32]:
        """Count the tokens ``data[start:end]``, and give the number of each."""
        tokens = _eights(data), starts, ends
        hashes, numbers, done = _hashes(*tokens), np.empty(len(starts), np.int32), 0
        with self._lock:
            while True:
                table = self._slots, _eights(self._text), self._offsets
                done, self.size = _number(*tokens, hashes, numbers, done, self.size, *table)
                if done == len(starts):
                    return numbers
                self._grow()

    def number_lines(self, lines: bytes) -> NDArray[np.int32]:
        """Like ``number``, for tokens that are each followed by a line end."""
        return self.number(*split(lines, "lines"))

    def lines(self) -> bytes:
        """Every token in order, each followed by a line end."""
        return self._text[: self._offsets[self.size]].tobytes()

    def beyond_ascii(self) -> tuple[NDArray[np.intp], bytes]:
        """The numbers of the tokens that are not ASCII, and those tokens as ``lines``."""
        offsets = self._offsets[: self.size + 1]
        text = self._text[: offsets[-1]]
        chosen = np.maximum.reduceat(text, offsets[:-1]) >= 0x80
        return np.flatnonzero(chosen), text[np.repeat(chosen, np.diff(offsets))].tobytes()

    def spell(self, numbers: NDArray[np.intp]) -> list[str]:
        """The tokens with these numbers."""
        text = self.lines()
        bounds = zip(
            self._offsets[numbers].tolist(), self._offsets[numbers + 1].tolist(), strict=True
        )
        return [text[start : end - 1].decode() for start, end in bounds]

    def _grow(self) -> None:
        if self.size < len(self._offsets) - 1:
            if len(self._text) >= 1 << 30:
                raise InputError("The distinct tokens fill over 1 GB. Check that this is text.")
            self._text = np.pad(self._text, (0, len(self._text)))
            return
        old, self._slots = self._slots, aligned((2 * len(self._slots), 4), np.uint64)
        _move(old, self._slots)
        self._offsets = np.pad(self._offsets, (0, len(self._offsets)))


def _eights(data: Bytes) -> Eights:
    """A view whose element i is the 8 bytes that start at byte i, so one load compares 8."""
    return np.ndarray((len(data) - 7,), "<u8", data, strides=(1,))


@inlined
def _load(eights: Eights, start: int, length: int | np.int64) -> np.uint64:
    """The first ``min(length, 8)`` bytes at ``start``, as one number."""
    half = np.uint64(4 * max(0, min(length, 8)))  # shifted twice, as a shift by 64 is undefined
    return np.uint64(eights[np.uint64(start)] & ~(~np.uint64(0) << half << half))


@inlined
def _home(code: np.uint64, slots: Eights) -> np.uint64:
    """Where a search starts. Slots are in order of hash, so a table grows in one straight pass."""
    return np.uint64(np.uint64(code) * np.uint64(len(slots)) >> HALF)


@kernel
def _hashes(eights: Eights, starts: Offsets, ends: Offsets) -> NDArray[np.uint32]:
    """A hash of each token. Its last five bits are the length, if that is under 31."""
    hashes = np.zeros(len(starts) + AHEAD, np.uint32)
    odd = np.uint64(0x9E3779B97F4A7C15)
    for t in range(len(starts)):
        start, length = starts[t], ends[t] - starts[t]
        code = _load(eights, start, length) * odd
        code = (code ^ code >> HALF ^ _load(eights, start + 8, length - 8)) * odd
        for k in range(16, length, 8):
            code = (code ^ code >> HALF ^ _load(eights, start + k, length - k)) * odd
        hashes[t] = np.uint32((code ^ code >> HALF) * odd >> HALF) & ~31 | min(length, 31)
    return hashes


@kernel
def _number(
    eights: Eights,
    starts: Offsets,
    ends: Offsets,
    hashes: NDArray[np.uint32],
    numbers: NDArray[np.int32],
    done: int,
    size: int,
    slots: Eights,
    text: Eights,
    offsets: NDArray[np.int64],
) -> tuple[int, int]:
    """Number the tokens from ``done`` until the table is full. Returns ``done`` and ``size``."""
    # A slot holds a token's first 16 bytes, its hash and number, and its count. Nearly all
    # tokens are that short, so finding one touches one cache line, which is fetched ahead.
    mask = np.uint64(len(slots) - 1)
    for t in range(np.uint64(done), np.uint64(len(starts))):
        prefetch(slots, 4 * _home(hashes[t + np.uint64(AHEAD)], slots))
        start, length = starts[t], np.int64(ends[t] - starts[t])
        first, second = _load(eights, start, length), _load(eights, start + 8, length - 8)
        slot, code = _home(hashes[t], slots), np.uint64(hashes[t])
        while slots[slot, 3]:
            tag = slots[slot, 2]
            if (slots[slot, 0] == first) & (slots[slot, 1] == second) & (tag >> HALF == code):
                if length <= 16:
                    break
                at, end = offsets[np.uint32(tag)], offsets[np.uint32(tag) + 1]
                same = end - at == length + 1
                for k in range(16, length * same, 8):
                    same &= _load(text, at + k, length - k) == _load(eights, start + k, length - k)
                if same:
                    break
            slot = slot + np.uint64(1) & mask
        if not slots[slot, 3]:
            at = offsets[size]
            if size == len(offsets) - 1 or at + length + 16 > len(text):
                return int(np.int64(t)), size
            for k in range(0, length, 8):
                text[at + k] = eights[start + k]
            text[at + length] = 0x0A
            slots[slot, 0], slots[slot, 1] = first, second
            slots[slot, 2] = code << HALF | np.uint64(size)
            size += 1
            offsets[size] = at + length + 1
        slots[slot, 3] += np.uint64(1)
        numbers[t] = np.int32(slots[slot, 2])
    return len(starts), size


@kernel
def _move(old: Eights, new: Eights) -> None:
    for source in range(len(old)):
        if old[source, 3]:
            slot = _home(old[source, 2] >> HALF, new)
            while new[slot, 3]:
                slot = slot + np.uint64(1) & np.uint64(len(new) - 1)
            for k in range(4):
                new[slot, k] = old[source, k]
