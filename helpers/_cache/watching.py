"""The files that a result depends on: the package's source, and whatever a function opens."""

import functools
import hashlib
import os
import sys
import sysconfig
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import helpers
from helpers._io.files import PACKAGE, StrPath, cache_root

_SYSTEM = ["/proc/", "/sys/", "/dev/", *map(sysconfig.get_path, ("stdlib", "purelib", "platlib"))]
SOURCE = sorted(PACKAGE.rglob("*.py"))
_watchers: dict[object, dict[str, Any]] = {}


def state_of(path: StrPath) -> str | list[str] | None:
    """A hash of a file's bytes, the names in a folder, or None if nothing can be read there."""
    try:
        if os.path.isdir(path):
            return sorted(os.listdir(path))
        if Path(path).is_fifo():  # it can be read only once, so it never counts as unchanged
            return os.urandom(8).hex()
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def package_state() -> list[Any] | None:
    """The state of all our source, or None if the code in memory may be older than that."""
    imported, now = vars(helpers)["_imported"], time.time()
    if any(not file.exists() or imported < file.stat().st_mtime <= now for file in SOURCE):
        return None
    return _as_imported()


@functools.cache
def _as_imported() -> list[Any]:
    libraries = (sys.modules[name].__version__ for name in ("numpy", "pandas", "scipy"))
    return [sys.version, *libraries, *map(state_of, SOURCE)]


@contextmanager
def watching() -> Iterator[dict[str, Any]]:
    """Collect the state of each file and folder as Python first reads it within the block."""
    _listen()
    _watchers[token := object()] = {}
    try:
        yield _watchers[token]
    finally:
        del _watchers[token]


def own_modules() -> dict[str, Any]:
    """The state of each imported file that is not Python's, a library's or ours."""
    files = (getattr(module, "__dict__", {}).get("__file__") for module in [*sys.modules.values()])
    return {file: state_of(file) for file in files if isinstance(file, str) and _is_users(file)}


def _is_users(name: str) -> bool:
    not_theirs = (*_SYSTEM, f"{PACKAGE}{os.sep}", f"{cache_root()}{os.sep}")
    return not (os.path.abspath(name) + os.sep).startswith(not_theirs)


@functools.cache
def _listen() -> None:
    sys.addaudithook(_note_reading)


def _note_reading(event: str, details: tuple[Any, ...]) -> None:
    if not _watchers or event not in ("open", "os.listdir", "os.scandir"):
        return
    writes = event == "open" and details[2] & os.O_WRONLY
    imports = "importlib" in sys._getframe(1).f_globals.get("__name__", "")
    if writes or imports or isinstance(details[0], int):
        return
    name = os.fsdecode(details[0] or ".")
    if _is_users(name):
        for read in [read for read in list(_watchers.values()) if name not in read]:
            read[name] = None  # state_of opens it too, which brings us here again
            read[name] = state_of(name)
