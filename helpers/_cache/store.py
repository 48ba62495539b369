"""Keep a function's result on disk, with the warnings that it gave and the files that it read.

An entry is a NumPy archive: arrays, and a JSON outline of the value around them. No pickle.
"""

import builtins
import io
import json
import os
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from filelock import FileLock
from scipy import sparse

from helpers._cache.keys import Codecs, fingerprint
from helpers._cache.watching import package_state, state_of, watching
from helpers._io.files import cache_folder, cache_root, replacing
from helpers.errors import InputError

CODECS: Codecs = {
    tuple: (list, tuple),
    range: (lambda r: [r.start, r.stop, r.step], lambda parts: range(*parts)),
    dict: (lambda d: [list(item) for item in d.items()], dict),
    sparse.csr_array: (
        lambda a: [(a.data, a.indices, a.indptr), a.shape],
        lambda parts: sparse.csr_array(*parts),
    ),
    pd.DataFrame: (
        lambda frame: np.frombuffer(frame.to_parquet(), np.uint8),
        lambda data: pd.read_parquet(io.BytesIO(data)),
    ),
    pd.Series: (lambda s: [s.to_frame("s"), s.name], lambda p: p[0]["s"].rename(p[1])),
}


def recall(function: Callable[..., Any], args: Any, kwargs: Any, codecs: Codecs) -> Any:
    """``function(*args, **kwargs)``, from the cache if nothing that went into it has changed."""
    if (package := package_state()) is None:
        warnings.warn("helpers was edited after its import: restart the kernel.", stacklevel=3)
        return function(*args, **kwargs)
    key = fingerprint([package, function, args, sorted(kwargs.items())], codecs)
    # Chapters run side by side: one computes a shared result, and the others wait for it.
    with FileLock(cache_folder("locks") / key):
        if (entry := load(key, codecs)) is None:
            entry = _computed(function, args, kwargs)
            save(key, entry, codecs)
    for text, kind, filename, line in entry["warnings"]:
        warnings.warn_explicit(text, getattr(builtins, kind, UserWarning), filename, line)
    return entry["result"]


def _computed(function: Callable[..., Any], args: Any, kwargs: Any) -> dict[str, Any]:
    with warnings.catch_warnings(record=True, action="always") as caught, watching() as read:
        result = function(*args, **kwargs)
    return {"result": result, "read": read, "warnings": [*dict.fromkeys(map(_plain, caught))]}


def load(key: str, codecs: Codecs) -> Any:
    """An entry, or None if it is missing or damaged, or a file that it ``read`` has changed."""
    path = cache_folder("results") / f"{key}.npz"
    with suppress(OSError):
        os.utime(path)  # the time of last use
    damage = OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile
    with suppress(*damage), path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
        entry = _rebuilt(json.loads(archive["outline"].tobytes()), archive, codecs)
        if all(state_of(name) == old for name, old in entry["read"].items()):
            return entry
    return None


def save(key: str, entry: dict[str, Any], codecs: Codecs) -> None:
    """Keep an entry, and then bring the cache within its limit."""
    path, arrays = cache_folder("results") / f"{key}.npz", dict[str, Any]()
    outline = json.dumps(_outline(entry, arrays, codecs)).encode()
    try:
        with replacing(path) as draft, draft.open("wb") as out:
            np.savez(out, outline=np.frombuffer(outline, np.uint8), **arrays)
    except InputError as error:
        # Windows cannot replace an entry that is being read, and a draft may have been cleared.
        if not (path.exists() or isinstance(error.__cause__, FileNotFoundError)):
            raise
    trim(limit())


def limit() -> float:
    """The most bytes of results to keep."""
    text = os.environ.get("LATENT_DISCOURSE_CACHE_GB") or "5"
    if not re.fullmatch(r"\d*\.?\d+", text):
        raise InputError(f"LATENT_DISCOURSE_CACHE_GB must be a number of gigabytes, not {text!r}.")
    return float(text) * 1e9


def trim(room: float) -> None:
    """Delete the results that were used longest ago, until the rest fit in ``room`` bytes."""
    for path, status in sorted(files_in("results"), key=lambda file: -file[1].st_mtime):
        if (room := room - status.st_size) < 0:
            with suppress(OSError):  # another process has deleted it, or on Windows is reading it
                path.unlink()


def files_in(part: str) -> Iterator[tuple[Path, os.stat_result]]:
    """The files in a folder of the cache, which other processes may be changing."""
    for path in (cache_root() / part).rglob("*.*"):
        with suppress(OSError):
            yield path, path.stat()


def _plain(warning: warnings.WarningMessage) -> tuple[str, str, str, int]:
    kind = next(c.__name__ for c in warning.category.__mro__ if c.__module__ == "builtins")
    return str(warning.message), kind, warning.filename, warning.lineno


def _outline(value: Any, arrays: dict[str, Any], codecs: Codecs) -> Any:
    """JSON for a value, with its arrays moved to ``arrays``."""
    if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
        arrays[name := str(len(arrays))] = np.asarray(value)
        return {"array": name}
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list):
        return [_outline(item, arrays, codecs) for item in value]
    if (kind := type(value)) not in codecs:
        raise InputError(f"Cannot cache a {kind.__name__}. Return arrays, frames or dicts.")
    return {kind.__name__: _outline(codecs[kind][0](value), arrays, codecs)}


def _rebuilt(outline: Any, archive: Any, codecs: Codecs) -> Any:
    if isinstance(outline, list):
        return [_rebuilt(item, archive, codecs) for item in outline]
    if not isinstance(outline, dict):
        return outline
    [(name, parts)] = outline.items()
    if name == "array":
        return archive[parts][()]
    rebuild = {kind.__name__: codec[1] for kind, codec in codecs.items()}[name]
    return rebuild(_rebuilt(parts, archive, codecs))
