"""From a file in any supported format to clean UTF-8 text."""

import re
import warnings
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from helpers._io import annotated, decoding, records, tables, vector_rows, wrappers
from helpers._io.decoding import BLOCK, WHITE_SPACE, Chunks, batched, blocks, lines
from helpers._io.files import StrPath
from helpers._io.streams import HEAD, PARQUET, Stream, are_counts, looks_like, reading, streams
from helpers._io.wrappers import DOCUMENT
from helpers._io.wrapping import looks_wrapped, unwrapped
from helpers.errors import InputError, flag

Warn = Callable[[str, str], object]  # is told a file's name and what is amiss

_FIRST = re.compile(rb"(?=\S)")


class _Options(NamedTuple):
    encoding: str | None
    unwrap: bool | None
    column: str
    verbatim: bool
    size: int
    warn: Warn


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
    verbatim: bool = False,
    progress: Callable[[int], object] = lambda _: None,
    warn: Warn | None = None,
    block_size: int = BLOCK,
) -> Chunks:
    """Stream a file's text, without its markup, as UTF-8 with LF line ends.

    Blocks hold about ``block_size`` bytes and end in ASCII white space. Each file, member and row
    ends in LF, and each document begins with the byte ``DOCUMENT``. An empty file yields nothing.
    ``progress`` is told how many more bytes of the file on disk have been read. ``unwrap=None``
    joins the lines of text that looks hard-wrapped. ``verbatim`` leaves tags on their tokens.
    """
    unwrap = None if unwrap is None else flag("unwrap", unwrap)
    options = _Options(encoding, unwrap, column, verbatim, block_size, warn or warn_once())
    done = 0
    with reading(path) as file:
        if are_counts(file.peek(64)):
            options.warn(str(path), "it holds saved counts, so it is left out of the corpus.")
            return
        for stream in streams(file):
            text = _text(stream, options)
            for number, block in enumerate(text):
                yield block if number else DOCUMENT + block
                if not file.closed and file.seekable() and (step := file.tell() - done) > 0:
                    progress(step)
                    done += step
        progress(Path(path).stat().st_size - done)


def _text(stream: Stream, options: _Options) -> Chunks:
    """The text of a file or of a zip's member, in whichever format its start shows."""
    name, column = stream.name, options.column
    if vector_rows.are_vectors(stream.head) and not tables.has_column(name, stream.head, column):
        options.warn(name, "it holds word vectors and no text, so it is left out of the corpus.")
        return iter(())
    if re.match(PARQUET, stream.head) and stream.file.seekable():
        return _from_rows(name, records.parquet_rows(stream, column), options)
    _refuse_foreign(stream, options.encoding)
    decoded = decoding.decoded(stream, options.encoding, options.size)
    head, chunks = _peek(batched(decoded, options.size))

    if column and records.is_json(head):
        return _from_rows(name, records.json_rows(name, lines(name, chunks), column), options)
    if wrappers.is_extracted(head):
        return map(wrappers.clean_extracted, blocks(name, chunks))
    sentences = annotated.sentences(head, lines(name, chunks))
    if sentences and not tables.has_column(name, head, column):
        return batched(sentences, options.size)
    if column and (table := tables.find_table(name, head, column)):
        return _from_rows(name, tables.rows(name, lines(name, chunks), table), options)
    if head and column not in ("", "text"):
        options.warn(name, f"no header names a column {column!r}, so all of it is read as text.")

    if wrappers.is_gutenberg(head):
        chunks = wrappers.without_licence(name, blocks(name, chunks, [b"\n\n"]))
        return _prose(name, chunks, options.unwrap is not False, options.size)
    if wrappers.is_wikitext(head):
        return _wikitext(lines(name, chunks), options.size)
    return _running_text(name, head, chunks, options)


def _from_rows(name: str, texts: records.Texts, options: _Options) -> Chunks:
    """Each row is a document, unless the rows are WikiText's lines."""
    head, rows = _peek(map(_row, texts))
    if wrappers.is_wikitext(head):
        return _wikitext(rows, options.size)
    # A blank line keeps each row apart from the next, if lines are joined.
    head, rows = _peek(filter(None, rows), between=b"\n")
    options = options._replace(unwrap=_unwraps(head, options))
    end = b"\n" if options.unwrap else b""
    documents = (_FIRST.sub(DOCUMENT, row, count=1) + end for row in rows)
    return _running_text(name, head, batched(documents, options.size), options)


def _wikitext(rows: Chunks, size: int) -> Chunks:
    return map(wrappers.clean_wikitext, batched(wrappers.articles(rows), size))


def _running_text(name: str, head: bytes, chunks: Chunks, options: _Options) -> Chunks:
    if wrappers.WIKI40B.search(head):
        return map(wrappers.clean_wiki40b, blocks(name, chunks))
    if not options.verbatim:
        annotated.refuse_sources(name, head)
        if tags := annotated.tag_pattern(head):
            chunks = (tags.sub(b"", block) for block in blocks(name, chunks, WHITE_SPACE))
    return _prose(name, chunks, _unwraps(head, options), options.size)


def _unwraps(head: bytes, options: _Options) -> bool:
    return looks_wrapped(head) if options.unwrap is None else options.unwrap


def _prose(name: str, chunks: Chunks, unwrap: bool, size: int) -> Chunks:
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
