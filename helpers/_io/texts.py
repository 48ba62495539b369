"""From a file in any supported format to clean UTF-8 text."""

import re
import warnings
from collections.abc import Callable
from itertools import chain
from pathlib import Path

from helpers._io import decoding, records, vector_rows, wrappers
from helpers._io.decoding import BLOCK, WHITE_SPACE, Chunks, batched, blocks, lines
from helpers._io.files import StrPath
from helpers._io.streams import HEAD, PARQUET, Stream, looks_like, reading, streams
from helpers._io.wrappers import DOCUMENT, Warn
from helpers._io.wrapping import looks_wrapped, unwrapped
from helpers.errors import InputError, flag

_FIRST = re.compile(rb"(?=\S)")


def warn_once() -> Warn:
    """A function that warns of each cause once, naming the first file that has it."""
    seen: dict[str, str] = {}

    def warn(name: str, cause: str) -> None:
        if cause not in seen:
            warnings.warn(f"{seen.setdefault(cause, name)}: {cause}", stacklevel=2)

    return warn


def read_text(
    path: StrPath,
    *,
    encoding: str | None = None,
    unwrap: bool | None = None,
    column: str = "text",
    progress: Callable[[int], object] = lambda _: None,
    warn: Warn | None = None,
    block_size: int = BLOCK,
) -> Chunks:
    """Stream a file's text, without its markup, as UTF-8 with LF line ends.

    Blocks hold about ``block_size`` bytes and end in ASCII white space. Each file, member and row
    ends in LF, and each document begins with the byte ``DOCUMENT``. An empty file yields nothing.
    ``progress`` is told how many more bytes of the file on disk have been read. ``unwrap=None``
    joins the lines of text that looks hard-wrapped.
    """
    done, warn = 0, warn or warn_once()
    unwrap = None if unwrap is None else flag("unwrap", unwrap)
    with reading(path) as file:
        for stream in streams(file):
            text = _text(stream, encoding, unwrap, column, block_size, warn)
            for number, block in enumerate(text):
                yield block if number else DOCUMENT + block
                if not file.closed and file.seekable() and (step := file.tell() - done) > 0:
                    progress(step)
                    done += step
        progress(Path(path).stat().st_size - done)


def _text(
    stream: Stream, encoding: str | None, unwrap: bool | None, column: str, size: int, warn: Warn
) -> Chunks:
    """The text of a file or of a zip's member, in whichever format its start shows."""
    name, rows = stream.name, None
    if vector_rows.are_vectors(stream.head) and not records.table_layout(name, stream.head, column):
        warn(name, "it holds word vectors and no text, so it is left out of the corpus.")
        return iter(())
    if re.match(PARQUET, stream.head) and stream.file.seekable():
        rows = records.parquet_rows(stream, column)
    else:
        _refuse_foreign(stream, encoding)
        head, chunks = _peek(batched(decoding.decoded(stream, encoding, size), size))
        if column and records.is_json(head):
            rows = records.json_rows(name, lines(name, chunks), column)
        elif wrappers.is_extracted(head):
            return map(wrappers.clean_extracted, blocks(name, chunks))
        elif column and (layout := records.table_layout(name, head, column)):
            rows = records.table_rows(name, lines(name, chunks), column, *layout)
        elif column and head and (column != "text" or records.TABLE_NAME.search(name)):
            warn(name, f"no header names a column {column!r}, so all of it is read as text.")
    if rows:
        head, chunks = _peek(map(_row, rows))
    elif wrappers.is_gutenberg(head):
        chunks = wrappers.without_licence(name, blocks(name, chunks, [b"\n\n"]), warn)
        return blocks(name, chunks if unwrap is False else unwrapped(chunks), WHITE_SPACE)
    if wrappers.is_wikitext(head):
        articles = wrappers.articles(chunks if rows else lines(name, chunks))
        return map(wrappers.clean_wikitext, batched(articles, size))
    if rows:
        head, chunks = _peek((row for row in chunks if row), b"\n")
    wiki40b = wrappers.WIKI40B.search(head)
    unwrap = not wiki40b and (looks_wrapped(head) if unwrap is None else unwrap)
    if rows:
        end = b"\n" if unwrap else b""  # a blank line keeps each row apart from the next
        chunks = batched((_FIRST.sub(DOCUMENT, row, count=1) + end for row in chunks), size)
    if wiki40b:
        return map(wrappers.clean_wiki40b, blocks(name, chunks))
    return blocks(name, batched(unwrapped(chunks), size) if unwrap else chunks, WHITE_SPACE)


def _row(text: str) -> bytes:
    """A row's text as lines of UTF-8."""
    try:
        row = text.replace("\ufeff", "").encode()
    except UnicodeEncodeError:  # half of a surrogate pair, as in a tweet that was cut short
        row = re.sub("[\ud800-\udfff]", "\ufffd", text).encode()
    return row and b"\n".join(row.splitlines()) + b"\n"


def _peek(chunks: Chunks, between: bytes = b"") -> tuple[bytes, Chunks]:
    """A text's start, and all of it."""
    seen, size = [], 0
    while size < HEAD and (chunk := next(chunks, None)) is not None:
        seen.append(chunk)
        size += len(chunk)
    return between.join(seen)[:HEAD], chain(seen, chunks)


def _refuse_foreign(stream: Stream, encoding: str | None) -> None:
    head = stream.head.decode(decoding.codec_of(stream.head, encoding), "replace")
    kind = looks_like(stream.head) or looks_like(head.encode(errors="replace"))
    remedy = "Give plain text, JSON, CSV or parquet instead."
    if kind == "a MediaWiki XML dump":
        remedy = "Convert it with WikiExtractor 3.1 or newer, and give the folder that it writes."
    if not kind and len(re.findall(r"[\0-\x08\x0e-\x19]", head)) > max(1, len(head) // 100):
        kind = "a binary file"
        remedy = "If it is UTF-16 without a byte-order mark, give --encoding utf-16-le."
    if kind:
        raise InputError(f"{stream.name}: this is {kind}, which is not read. {remedy}")
