"""Type two words, and see some numbers about the pair."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from helpers.show.boxes import word_box, word_figure
from helpers.vectors.table import Vectors


def lookup(
    words: list[str],
    tables: dict[str, Any],
    start: tuple[str, str],
    caption: str,
    *,
    rare: Iterable[str] = (),
) -> None:
    """Two boxes for words, above their entry in each of some symmetric ``tables``.

    A table is an n × n array, or ``Vectors`` of the words, for their scalar products. A sparse
    array holds counts, where a missing entry is 0, or else logarithms, where it is −∞.
    A typed word that is not among ``words`` is called too rare if it is in ``rare``.
    """
    index = {word: row for row, word in enumerate(words)}
    kinds = {name: _kind(table) for name, table in tables.items()}
    arrays = {name: _array(table, words) for name, table in tables.items()}

    def lookup(first: str, second: str) -> pd.DataFrame:
        j, i = sorted([index[first], index[second]])
        entries = {name: _entry(arrays[name], kinds[name], i, j) for name in tables}
        return pd.DataFrame([entries])

    word_figure(
        lookup,
        {
            "first": word_box("first word", words, start[0]),
            "second": word_box("second word", words, start[1]),
        },
        tables={f"column {place}": array for place, array in enumerate(arrays.values())},
        settings={"kinds": list(kinds.values())},
        rare=rare,
        caption=caption,
        alt=caption,
    )


def _kind(table: Any) -> str:
    if isinstance(table, Vectors):
        return "vectors"
    dtype = table.dtype if sparse.issparse(table) else np.asarray(table).dtype
    if dtype.kind in "iu":
        return "counts"
    return "logarithms" if sparse.issparse(table) else "numbers"


def _array(table: Any, words: list[str]) -> Any:
    """The words' vectors, or a table up to its diagonal."""
    if isinstance(table, Vectors):
        return np.array([table[word] for word in words])
    if sparse.issparse(table):
        return sparse.tril(table, format="csr")
    return np.tril(table)


def _entry(array: Any, kind: str, i: int, j: int) -> Any:
    if kind == "vectors":
        return array[i] @ array[j]
    if kind == "logarithms" and j not in array[[i]].indices:
        return -np.inf
    return array[i, j]
