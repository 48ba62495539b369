"""From a file's bytes to blocks of UTF-8 that split no token or line."""

import codecs
import io
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import numpy as np

from helpers._io.streams import HEAD, Stream
from helpers.errors import InputError

Chunks = Iterator[bytes]

BLOCK = 1 << 21  # with smaller blocks, the threads that number them queue for the GIL
BOM = "\ufeff"  # looking for it is far quicker than a replace that finds none
MAX_RECORD = 64_000_000  # bytes in a line that is parsed whole, or in a run without white space
WHITE_SPACE = b"\n", b" ", b"\t", b"\v", b"\f"
_MARKS = {  # UTF-32 first: its little-endian mark starts like UTF-16's
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
    "utf-8-sig": (codecs.BOM_UTF8,),
}


def codec_of(head: bytes, encoding: str | None) -> str:
    """The encoding that a byte-order mark declares, or else the one asked for, or else UTF-8."""
    codec = "utf-8" if encoding is None else encoding
    try:
        "a".encode(codec)
    except (LookupError, TypeError, ValueError):
        raise InputError(
            f"encoding must name a text encoding, such as 'cp1252', not {encoding!r}."
        ) from None
    return next((name for name, marks in _MARKS.items() if head.startswith(marks)), codec)


def decoded(stream: Stream, encoding: str | None, size: int = HEAD) -> Chunks:
    """The stream as UTF-8 with LF line ends, less the byte-order marks that joined files hold."""
    codec, line = codec_of(stream.head, encoding), 1
    # A bad byte is read as a lone surrogate, at which encode() stops: that gives its line.
    try:
        with io.TextIOWrapper(stream.file, codec, errors="surrogateescape") as file:
            while text := file.read(min(size, HEAD)):  # small pieces decode faster
                chunk = (text.replace(BOM, "") if BOM in text else text).encode()
                yield chunk
                line += int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == 0x0A))
    except UnicodeError as error:
        place = f"{line} or later"
        if isinstance(error, UnicodeEncodeError):
            place = str(line + error.object.count("\n", 0, error.start))
        raise InputError(
            f"{stream.name}, line {place}: this is not valid {codec.upper()}. Name the file's "
            "encoding with the option encoding (--encoding), such as cp1252 for Western text."
        ) from None


def blocks(name: str, chunks: Chunks, ends: Sequence[bytes] = (b"\n",)) -> Chunks:
    """Move each cut back to just after the first byte of ``ends[0]``, or else of another end.

    The last block ends in LF.
    """
    held, block = b"", b"\n"
    for chunk, following in pairwise(chain(chunks, [None])):
        held += chunk or b""
        if len(held) > MAX_RECORD and all(held.find(end, 0, MAX_RECORD + 1) < 0 for end in ends):
            missing = "white space" if b" " in ends else "a line end"
            raise InputError(
                f"{name}: over {MAX_RECORD:,} bytes pass without {missing}, which is the limit. "
                "Check that it is the right file, or split it there."
            )
        cut = held.rfind(ends[0]) + 1 or max(map(held.rfind, ends)) + 1
        if cut and following is not None:
            block, held = held[:cut], held[cut:]
            yield block
    if held.endswith(b"\n"):
        yield held
    elif held or not block.endswith(b"\n"):
        yield held + b"\n"


def lines(name: str, chunks: Chunks) -> Chunks:
    """Each line, with its LF."""
    return chain.from_iterable(map(io.BytesIO, blocks(name, chunks)))


def batched(pieces: Chunks, size: int = BLOCK) -> Chunks:
    """Join small pieces into blocks of about ``size`` bytes."""
    batch, held = [], 0
    for piece in pieces:
        batch.append(piece)
        held += len(piece)
        if held >= size:
            yield b"".join(batch)
            batch, held = [], 0
    if held:
        yield b"".join(batch)
