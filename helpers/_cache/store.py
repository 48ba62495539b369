"""Keep a function's result on disk, with the warnings that it gave and the files that it read.

An entry is a NumPy archive: arrays, and a JSON outline of the value around them. No pickle.
joblib's Memory would not do: it pickles, and it gives the old result after a change to a global,
to a function that is called, or to a file that is read.
"""

import builtins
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
from filelock import FileLock

from helpers._cache.keys import fingerprint
from helpers._cache.values import CODECS as CODECS
from helpers._cache.values import Codecs, Unstorable, outline_of, rebuilt
from helpers._cache.watching import package_state, state_of, watching
from helpers._io.files import cache_folder, cache_root, replacing
from helpers.errors import InputError


def recall(function: Callable[..., Any], args: Any, kwargs: Any, codecs: Codecs) -> Any:
    """``function(*args, **kwargs)``, from the cache if nothing that went into it has changed."""
    package = package_state()
    if package is None:
        warnings.warn("helpers was edited after its import: restart the kernel.", stacklevel=3)
        return function(*args, **kwargs)
    key = fingerprint([package, function, args, sorted(kwargs.items())], codecs)
    # Chapters run side by side: one computes a shared result, and the others wait for it.
    with FileLock(cache_folder("locks") / key):
        entry = load(key, codecs)
        if entry is None:
            entry = _computed(function, args, kwargs)
            try:
                save(key, entry, codecs)
            except Unstorable as kind:
                warnings.warn(f"The cache cannot hold a {kind}: it is not kept.", stacklevel=3)
    for text, category, filename, line in entry["warnings"]:
        warnings.warn_explicit(text, getattr(builtins, category, UserWarning), filename, line)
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
        entry = rebuilt(json.loads(archive["outline"].tobytes()), archive, codecs)
        if all(state_of(name) == old for name, old in entry["read"].items()):
            return entry
    return None


def save(key: str, entry: dict[str, Any], codecs: Codecs) -> None:
    """Keep an entry, and then bring the cache within its limit."""
    path = cache_folder("results") / f"{key}.npz"
    arrays: dict[str, Any] = {}
    outline = json.dumps(outline_of(entry, arrays, codecs)).encode()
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
        room -= status.st_size
        if room < 0:
            with suppress(OSError):  # another process has deleted it, or on Windows is reading it
                path.unlink()
                (cache_root() / "locks" / path.stem).unlink()


def files_in(part: str) -> Iterator[tuple[Path, os.stat_result]]:
    """The files in a folder of the cache, which other processes may be changing."""
    for path in (cache_root() / part).rglob("*.*"):
        with suppress(OSError):
            yield path, path.stat()


def _plain(warning: warnings.WarningMessage) -> tuple[str, str, str, int]:
    kind = next(c.__name__ for c in warning.category.__mro__ if c.__module__ == "builtins")
    return str(warning.message), kind, warning.filename, warning.lineno
