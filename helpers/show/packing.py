"""Many similar states in few bytes: each distinct piece is stored once, and all are gzipped.

``book/_static/figures/packing.js`` unpacks them. A piece is a list, a dict, an array or a
long string, and ``[k]`` inside one stands for piece k.
"""

import base64
import functools
import gzip
import json
import math
from importlib.resources import files
from typing import Any

import numpy as np

from helpers.show.formulas import Formula


@functools.cache
def packed_plotly() -> str:
    """plotly's script, at two fifths of its size."""
    return _packed((files("plotly") / "package_data" / "plotly.min.js").read_bytes())


def _packed(data: bytes) -> str:
    """Bytes as gzipped text, which a page can read even when it is opened from a disk."""
    return base64.b64encode(gzip.compress(data, 6, mtime=0)).decode()


class Packer:
    """Collects the pieces of one figure."""

    def __init__(self) -> None:
        self._pieces: list[Any] = []
        self._known: dict[Any, tuple[int]] = {}

    def add(self, value: Any) -> Any:
        """The value itself if it is small, or else a reference to it."""
        if isinstance(value, Formula):
            value = {"formula": value.place, "shape": ",".join(map(str, value.shape))}
        if isinstance(value, dict):
            piece: Any = {key: self.add(item) for key, item in value.items() if item is not None}
            return self._once(("dict", *piece.items()), piece)
        if isinstance(value, list | tuple):
            piece = [self.add(item) for item in value]
            return self._once(("list", *piece), piece)
        if isinstance(value, str):
            return self._once(value, value) if len(value) > 20 else value
        if value is None or isinstance(value, int | float):
            return value if value is None or math.isfinite(value) else None
        array = np.asarray(value)
        if not array.ndim or array.dtype.kind not in "iuf" or not array.size:
            return self.add(array.tolist())
        key = array.shape, array.dtype.str, array.tobytes()
        return self._known.get(key) or self._once(key, _typed(array))

    def script(self, **top: Any) -> str:
        """The element that carries ``top``, and the pieces that it refers to."""
        text = json.dumps(top | {"pieces": self._pieces}, separators=(",", ":"))
        return f'<script type="application/gzip">{_packed(text.encode())}</script>'

    def _once(self, key: Any, piece: Any) -> tuple[int]:
        if key not in self._known:
            self._known[key] = (len(self._pieces),)
            self._pieces.append(piece)
        return self._known[key]


def _typed(array: Any) -> dict[str, str]:
    """plotly's form of an array. float32 is ample for a picture, where its range allows."""
    if array.dtype.kind in "iu" and array.min() >= 0 and array.max() < 2**32:
        kind = np.min_scalar_type(array.max()).str[1:]
    else:
        sizes = np.abs(array[np.isfinite(array) & (array != 0)])
        kind = "f4" if not sizes.size or 1e-37 < sizes.min() <= sizes.max() < 1e38 else "f8"
    data = base64.b64encode(array.astype(f"<{kind}").tobytes()).decode()
    return {"dtype": kind, "shape": ",".join(map(str, array.shape)), "bdata": data}
