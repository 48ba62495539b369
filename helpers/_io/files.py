"""Where the book's sources and the cache are, and how to write a file all or nothing."""

import os
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from helpers.errors import InputError, explained

StrPath = str | os.PathLike[str]

PACKAGE = Path(__file__).resolve().parents[1]
IN_CHECKOUT = not (PACKAGE / "_book").is_dir()
BOOK_ROOT = PACKAGE.parent if IN_CHECKOUT else PACKAGE / "_book"
DATA = BOOK_ROOT / "data"
MORE_ROOM = "Free some space, or set LATENT_DISCOURSE_CACHE to a larger disk."


def cache_root() -> Path:
    """The user's cache folder, or the one that ``LATENT_DISCOURSE_CACHE`` names."""
    chosen = os.environ.get("LATENT_DISCOURSE_CACHE")
    root = Path(chosen) if chosen else platformdirs.user_cache_path("latent-discourse")
    return root.expanduser().absolute()


def cache_folder(name: str) -> Path:
    """A folder of the cache, created if need be."""
    folder = cache_root() / name
    remedy = "Set LATENT_DISCOURSE_CACHE to a folder that you can write to."
    with explained(f"{folder}: cannot create the cache folder", remedy):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def as_path(path: object) -> Path:
    """What a user gave as a path, with ``~`` spelled out."""
    if not isinstance(path, str | os.PathLike) or path == "" or "\0" in str(path):
        raise InputError(f"Expected a file, folder, glob or name, not {path!r:.80}.")
    return Path(os.path.expanduser(path))


def draft_for(path: StrPath) -> Path:
    """A new empty file that can take the place of ``path``, or of the file that it links to."""
    target = as_path(path)
    with explained(f"{target}: cannot write it", "Check that its folder exists and is writable."):
        if os.path.lexists(os.path.realpath(target)) and not target.is_file():
            raise InputError(f"{target}: is a folder, a device or a pipe. Name a plain file.")
        draft = Path(os.path.realpath(target)).with_name(f".{uuid.uuid4().hex}.part")
        draft.touch()
        if target.exists():  # a private file stays private, even while it is written
            draft.chmod(target.stat().st_mode | stat.S_IWUSR)
    return draft


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Give a temporary name to write to, which becomes ``path`` only if the block succeeds."""
    draft = draft_for(path)
    with explained(f"{path}: cannot write it", "Check that its disk has room and it is not open."):
        try:
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(os.path.realpath(as_path(path)))
        finally:
            draft.unlink(missing_ok=True)
