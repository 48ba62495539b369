"""The toughest peer at counting: pack each pair into a 32-bit key, and let NumPy sort them."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from helpers.text.corpus import STOP, Ids

Keys = NDArray[np.uint32]


def count_by_sorting(ids: Ids, n_words: int, window: int) -> tuple[Keys, NDArray[np.int64]]:
    """Each distinct key and its count. It holds all pairs at once, and at most 65,534 words."""
    short = ids.astype(np.uint16)  # gaps and stops become the two largest ids, and sort last
    stops = (ids == STOP) * np.uint16(0xFFFF)
    crossed = np.zeros_like(stops)
    table = np.empty((window - 1, len(ids)), np.uint32)
    for distance, row in enumerate(table, 1):
        left, right = short[:-distance], short[distance:]
        larger = np.maximum(left, right)
        if distance > 1:
            crossed[:-distance] |= stops[distance - 1 : -1]
            larger |= crossed[:-distance]
        np.left_shift(larger, 16, out=row[:-distance], dtype=np.uint32)
        row[:-distance] |= np.minimum(left, right)
        row[-distance:] = 0xFFFFFFFF
    keys = table.ravel()
    keys.sort()
    keys = keys[: keys.searchsorted(np.uint32(n_words << 16))]
    last = np.append(np.flatnonzero(keys[1:] != keys[:-1]), len(keys) - 1)
    return keys[last], np.diff(last, prepend=-1)


def as_triangle(keys: Keys, counts: NDArray[np.int64], n_words: int) -> sparse.csr_array:
    """The result as ``Counts.lower`` holds it. The peer is not charged for this."""
    rows, columns = keys >> 16, keys & 0xFFFF
    values = counts * (1 + (rows == columns))
    return sparse.csr_array((values, (rows, columns)), shape=(n_words, n_words))


def avx512_features() -> list[str]:
    """NumPy's names for the AVX-512 code that it uses here. On some processors it sorts slower."""
    found = np.show_config(mode="dicts")["SIMD Extensions"].get("found", [])
    return [name for name in found if name.startswith("AVX512") or name == "X86_V4"]
