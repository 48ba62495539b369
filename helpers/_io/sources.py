"""From what a user calls a corpus to the files that hold it."""

import glob
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from helpers._io.downloads import catalogue, fetch
from helpers._io.files import StrPath, as_path
from helpers._io.streams import are_counts, hidden, reading
from helpers.errors import InputError, explained


def resolve(source: StrPath | Iterable[StrPath]) -> list[Path]:
    """The files of a catalogue name, file, folder or glob, or of a list of these, in order.

    A catalogue name wins over a file of that name, for which write ``./text8``. A file that is
    reached twice, by any path or link, is read once. Saved counts are not among a folder's texts.
    """
    several = isinstance(source, Iterable) and not isinstance(source, str | bytes)
    items = list(source) if several and isinstance(source, Iterable) else [source]
    if not items:
        raise InputError("The list of sources is empty. Give a file, folder, glob or name.")
    files: dict[object, Path] = {}
    for item in items:
        for path in _resolve(item):
            files.setdefault(_identity(path), path)
    return list(files.values())


def without_vectors(source: Iterable[StrPath], vectors: Iterable[StrPath]) -> list[Path]:
    """``resolve(source)``, less the files of any of the ``vectors`` that lie among the texts."""
    theirs = [file for path in map(as_path, vectors) if path.exists() for file in resolve(path)]
    if not (paths := [path for path in resolve(source) if not among(path, theirs)]):
        raise InputError(f"{theirs[0]}: these are the vectors. Give a text as the corpus.")
    return paths


def among(path: Path, others: Iterable[Path]) -> bool:
    """Whether one of the others is the same file, under any spelling or link."""
    return path.exists() and any(other.exists() and path.samefile(other) for other in others)


def _identity(path: Path) -> object:
    """What all paths to one file share. Some network drives give every file the number 0."""
    with explained(f"{path}: cannot read it", "Check the path and its permissions."):
        status = path.stat()
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)


def _resolve(item: object) -> list[Path]:
    if isinstance(item, str) and item in catalogue():
        return fetch(item, "corpus")
    name = str(as_path(item))
    if os.path.lexists(name):
        matches = [name]
    else:
        matches = [match for match in glob.glob(name, recursive=True) if not _is_system(match)]
    if not matches:
        raise InputError(
            f"{name}: no such file or folder, and nothing matches it. Check the path, or give "
            f"one of {', '.join(catalogue('corpus'))}."
        )
    seen: set[str] = set()
    files = [file for match in sorted(map(Path, matches)) for file in _walk(match, seen)]
    if not files:
        raise InputError(f"{name}: the folder is empty, hidden files apart. Check the path.")
    return [file for file in files if not _holds_counts(file)] or files


def _is_system(match: str) -> bool:
    """Whether a glob has caught a system's file. It catches a dot file only by asking for it."""
    name = Path(match).name
    return hidden(name) and not name.startswith(".")


def _holds_counts(path: Path) -> bool:
    if not path.is_file():  # a pipe would lose what is read here
        return False
    with reading(path) as file:
        return are_counts(file.read(64))


def _walk(path: Path, seen: set[str]) -> Iterator[Path]:
    """Follow links, but to no place twice, so that a loop ends."""
    real = os.path.realpath(path)
    if real in seen:
        return
    seen.add(real)
    with explained(f"{path}: cannot list it", "Check its permissions."):
        children = sorted(path.iterdir()) if path.is_dir() else None
    if children is None:
        yield path
    for child in children or ():
        if not hidden(child.name):
            yield from _walk(child, seen)
