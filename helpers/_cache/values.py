"""A value as JSON and plain arrays, and back again exactly. What would change is refused."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

# For each type, how to take it apart into simpler values, and how to put it together again.
# A subclass may hold more than its parent, as a masked array does, so types must match exactly.
Codecs = dict[type, tuple[Callable[[Any], Any], Callable[[Any], Any]]]

PLAIN = (type(None), str, int, float, bool)


class Unstorable(TypeError):
    """A value of a type that has no codec."""


def is_plain_array(value: Any) -> bool:
    """Whether a value is all in its dtype, its shape and its bytes."""
    is_numpy = type(value) is np.ndarray or isinstance(value, np.generic)
    return is_numpy and not value.dtype.hasobject


def outline_of(value: Any, arrays: dict[str, Any], codecs: Codecs) -> Any:
    """JSON for a value, with its arrays moved to ``arrays``."""
    kind = type(value)
    if kind in PLAIN:
        return value
    if kind is list:
        return [outline_of(item, arrays, codecs) for item in value]
    if is_plain_array(value):
        name = str(len(arrays))
        arrays[name] = np.asarray(value)
        return {"array" if kind is np.ndarray else "scalar": name}
    if kind not in codecs:
        raise Unstorable(kind.__name__)
    take_apart, _ = codecs[kind]
    return {kind.__name__: outline_of(take_apart(value), arrays, codecs)}


def rebuilt(outline: Any, arrays: Mapping[str, Any], codecs: Codecs) -> Any:
    """The value that ``outline_of`` was given."""
    if isinstance(outline, list):
        return [rebuilt(item, arrays, codecs) for item in outline]
    if not isinstance(outline, dict):
        return outline
    [(name, parts)] = outline.items()
    if name == "array":
        return arrays[parts]
    if name == "scalar":
        return arrays[parts][()]
    _, put_together = {kind.__name__: codec for kind, codec in codecs.items()}[name]
    return put_together(rebuilt(parts, arrays, codecs))


def _values(column: Any) -> Any:
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array


def _objects_apart(array: Any) -> list[Any]:
    if array.dtype != object:
        raise Unstorable(f"ndarray of {array.dtype}")
    return [list(array.flat), array.shape]


def _frame_apart(frame: pd.DataFrame) -> list[Any]:
    columns = [_values(column) for _, column in frame.items()]
    return [columns, frame.index, frame.columns, frame.attrs]


def _frame_together(parts: list[Any]) -> pd.DataFrame:
    columns, index, names, attrs = parts
    by_place = {k: pd.Series(values, dtype=values.dtype) for k, values in enumerate(columns)}
    frame = pd.DataFrame(by_place, index=range(len(index)))
    frame.index, frame.columns, frame.attrs = index, names, attrs
    return frame


def _series_together(parts: list[Any]) -> pd.Series:
    frame, name, attrs = parts
    series = frame.iloc[:, 0].rename(name)
    series.attrs = attrs
    return series


_STRINGS = (lambda a: [a.tolist(), str(a.dtype)], lambda parts: pd.array(*parts))

CODECS: Codecs = {
    tuple: (list, tuple),
    range: (lambda r: [r.start, r.stop, r.step], lambda parts: range(*parts)),
    dict: (lambda d: [list(item) for item in d.items()], dict),
    np.ndarray: (_objects_apart, lambda parts: np.fromiter(parts[0], object).reshape(parts[1])),
    sparse.csr_array: (
        lambda a: [(a.data, a.indices, a.indptr), a.shape],
        lambda parts: sparse.csr_array(*parts),
    ),
    pd.DataFrame: (_frame_apart, _frame_together),
    pd.Series: (lambda s: [s.to_frame(0), s.name, s.attrs], _series_together),
    pd.Index: (
        lambda index: [_values(index), index.name],
        lambda p: pd.Index(p[0], dtype=p[0].dtype, name=p[1], tupleize_cols=False),
    ),
    pd.RangeIndex: (
        lambda index: [range(index.start, index.stop, index.step), index.name],
        lambda parts: pd.RangeIndex.from_range(*parts),
    ),
    pd.MultiIndex: (
        lambda index: [list(index.levels), list(index.codes), list(index.names)],
        lambda parts: pd.MultiIndex(parts[0], parts[1], names=parts[2]),
    ),
    pd.arrays.StringArray: _STRINGS,
    pd.arrays.ArrowStringArray: _STRINGS,
}
