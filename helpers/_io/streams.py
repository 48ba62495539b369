"""A file's contents, unpacked according to their first bytes and never their name."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from helpers._io.files import StrPath, as_path
from helpers.errors import InputError

HEAD = 1 << 16  # formats are recognised from this many bytes
PARQUET = rb"PAR1[\x00-\x08\x15]"
_SYSTEM_NAMES = re.compile(  # those with one underscore come with a folder of parquet files
    r"__MACOSX|Thumbs\.db|desktop\.ini|_(common_)?metadata|_SUCCESS|_(started|committed)_\d+"
)
_COMPRESSED: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P\x90)": lambda file: _Joined(file, bz2.BZ2Decompressor),
    rb"\xfd7zXZ\x00": lambda file: _Joined(file, lzma.LZMADecompressor),
}
_PROLOGUE = rb"(?is)\s*+(?><\?xml.*?>\s*|<!--.*?-->\s*)*+"
_FOREIGN = {
    _PROLOGUE + rb"<mediawiki[\s>]": "a MediaWiki XML dump",
    _PROLOGUE + rb"<(!doctype\s+html|html[\s>]|head>|body[\s>])": "an HTML page",
    rb"\s*<\?xml\s": "an XML file",
    rb"%PDF-\d": "a PDF",
    rb"\{\\rtf|\xd0\xcf\x11\xe0": "a word processor's document",
    rb"version https://git-lfs": "a Git LFS pointer, without its data",
    rb"(?s).{257}ustar(\x00|  \x00)": "a tar archive that needs unpacking",
    rb"\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a": "a zstd, 7z or rar archive that needs unpacking",
    rb"PK\x03\x04": "a zip archive",
    PARQUET: "a parquet file that needs unpacking",
    rb"\xba\x16\x4f\x2f": "a fastText model",
    rb"ARROW1\0|\xff{4}[\0-\xff]{2}\0\0": "an Arrow file",
    rb"(?s).{4}\0{4}\{": "a safetensors file, a part of a model's folder",
    rb"SQLite format 3\0": "an SQLite database",
    rb"\x93NUMPY": "a NumPy array",
    rb"\x80[\x02-\x05]": "a Python pickle",
}


class Stream(NamedTuple):
    """A file or a member of an archive: its name for messages, its start, and all its bytes."""

    name: str
    head: bytes
    file: IO[bytes]


def looks_like(head: bytes) -> str | None:
    """What a file that starts like this is, if it is of a well-known kind that is not read."""
    head = head.removeprefix(b"\xef\xbb\xbf")
    return next((kind for magic, kind in _FOREIGN.items() if re.match(magic, head)), None)


def hidden(name: str) -> bool:
    """Whether a file's name marks it as the system's and not the user's."""
    return (name.startswith(".") and name != "..") or bool(_SYSTEM_NAMES.fullmatch(name))


def are_counts(head: bytes) -> bool:
    """Whether a file starts as ``Counts.save`` starts one."""
    return head[30:47] == b"counts_header.npy"


@contextmanager
def reading(path: StrPath) -> Iterator[io.BufferedReader]:
    """Open a file. A failure to read or unpack it within the block becomes an ``InputError``."""
    try:
        with as_path(path).open("rb") as file:
            yield file
    except NotImplementedError as error:
        raise InputError(f"{path}: cannot unpack it ({error}). Unpack it first.") from error
    except (OSError, EOFError, UnicodeError, zlib.error, lzma.LZMAError, zipfile.error) as error:
        if reason := getattr(error, "strerror", None):
            raise InputError(
                f"{path}: cannot read it ({reason}). Check the path and its permissions."
            ) from error
        raise InputError(
            f"{path}: the archive is cut off or damaged. Download or copy it again."
        ) from error


def streams(file: io.BufferedReader) -> Iterator[Stream]:
    """The contents of a plain, gz, bz2 or xz file, or of each member of a zip in order of name."""
    if not (file.peek(4).startswith((b"PK\x03\x04", b"PK\x05\x06")) and file.seekable()):
        yield _unpacked(file.name, file)
        return
    with zipfile.ZipFile(file) as archive:
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            raise InputError(f"{file.name}: an office document or e-book. Save it as text or CSV.")
        for member in sorted(archive.infolist(), key=lambda member: member.filename.split("/")):
            if member.flag_bits & 1:
                raise InputError(f"{file.name}: the archive needs a password. Unpack it first.")
            if not (member.filename.endswith("/") or any(map(hidden, Path(member.filename).parts))):
                yield _unpacked(f"{file.name}, member {member.filename}", archive.open(member))


def _unpacked(name: str, file: Any) -> Stream:
    file = io.BufferedReader(file, HEAD)
    for magic, unpack in _COMPRESSED.items():
        if re.match(magic, file.peek(HEAD)):
            file = io.BufferedReader(unpack(file), HEAD)
            break
    return Stream(name, file.peek(HEAD), file)


class _Joined(io.BufferedIOBase):
    """Streams laid end to end. Each must be whole.

    ``bz2.open`` and ``lzma.open`` end in silence at a damaged later stream, and so do xopen,
    smart_open and fsspec, which call them.
    """

    def __init__(self, file: IO[bytes], new: Callable[[], Any]) -> None:
        self._file, self._new, self._engine = file, new, new()

    def readable(self) -> bool:
        return True

    def read(self, size: Any = HEAD) -> bytes:
        found = bytearray()
        while len(found) < size:
            data = b""
            if self._engine.eof:
                data = self._engine.unused_data
                while not (data := data.lstrip(b"\0")):  # zeros may pad a stream
                    if not (data := self._file.read(HEAD)):
                        return bytes(found)
                self._engine = self._new()
            elif self._engine.needs_input and not (data := self._file.read(HEAD)):
                raise EOFError
            found += self._engine.decompress(data, size - len(found))
        return bytes(found)
