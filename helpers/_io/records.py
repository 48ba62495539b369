"""The text column of JSON and of parquet files. Each row is one text."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import regex

from helpers._io.decoding import MAX_RECORD, Chunks
from helpers._io.streams import HEAD, Stream
from helpers._io.wrappers import clean_extracted
from helpers.errors import InputError, explained

Texts = Iterator[str]

AS_PLAIN = 'or read the file as plain text with --column "".'
_STRING = rb'"(?:[^"\\\n]++|\\["\\/bfnrtu])*+"'
_OPENING = re.compile(rb"(\s*\[)*+\s*\{\s*%s\s*:|(\s*\[)++\s*%s\s*[,\]]" % (_STRING, _STRING))
_STRINGS = regex.compile(rb"(?:\s*+(?:%s|null) *(?:\n|\Z))++\s*" % _STRING)
_NO_VALUE = re.compile(rb"\s*$|#|//|```")


def is_json(head: bytes) -> bool:
    """Whether text opens a JSON object or list, or half of its lines do, or it is all strings."""
    lines = [line for line in head.split(b"\n", 20)[:20] if not _NO_VALUE.match(line)]
    most = 2 * sum(bool(_OPENING.match(line)) for line in lines) >= len(lines) > 0
    strings = b'"' in head and _STRINGS.fullmatch(head, partial=len(head) == HEAD)
    return bool(most or strings or _OPENING.match(b"\n".join(lines)))


def json_rows(name: str, lines: Chunks, column: str) -> Texts:
    """The text of each line's value or, if the file is one value, of each record in it."""
    values = _json_values(name, lines)
    first = list(islice(values, 2))
    if len(first) == 1:
        [(_, whole)] = first
        if isinstance(whole, list):
            items = [] if _are_tokens(whole) else whole
        else:
            items = list(_records_in(whole, column))
        first = [(f"{name}, item {k}", item) for k, item in enumerate(items, 1)] or first
    return (_text(place, value, column) for place, value in chain(first, values))


def _records_in(value: Any, column: str) -> Iterator[Any]:
    """The outermost records that have the column, in any of the layouts of pandas' ``to_json``."""
    if isinstance(value, dict):
        cells = [value[key] for key in value if key.strip().casefold() == column.casefold()]
        names, data = value.get("columns"), value.get("data")
        if cells:
            yield from cells[0].values() if isinstance(cells[0], dict) else [value]
        elif isinstance(names, list) and isinstance(data, list):
            rows = (row for row in data if isinstance(row, list))
            yield from (dict(zip(map(str, names), row, strict=False)) for row in rows)
        else:
            yield from _records_in(list(value.values()), column)
    elif isinstance(value, list):
        for item in value:
            yield from _records_in(item, column)


def _json_values(name: str, lines: Chunks) -> Iterator[tuple[str, Any]]:
    """A value on each line, or one that fills the file."""
    kept = (x for x in enumerate(lines, 1) if not _NO_VALUE.match(x[1]))
    for count, (number, line) in enumerate(kept):
        whole = bytearray(line)
        if not count and line.rstrip().endswith((b"[", b"{", b",")):
            while len(whole) <= MAX_RECORD and (more := next(lines, None)):
                whole += b"\n" if _NO_VALUE.match(more) else more
        try:
            yield f"{name}, line {number}", json.loads(whole.decode(), strict=False)
        except (ValueError, RecursionError) as error:
            number += whole.count(b"\n", 0, min(getattr(error, "pos", 0), len(whole) - 1))
            raise InputError(
                f"{name}, line {number}: expected a whole JSON object, list or string on each "
                f"line, or one array of at most {MAX_RECORD:,} bytes. Check that it is not cut "
                f"off, {AS_PLAIN}"
            ) from error


def _text(place: str, value: Any, column: str) -> str:
    """The text of a string, a null, a list of tokens or of paragraphs, or a record."""
    if isinstance(value, str | None):
        return value or ""
    if isinstance(value, list):
        return (" " if _are_tokens(value) else "\n").join(_text(place, x, column) for x in value)
    record = value if isinstance(value, dict) else {}
    names = [key for key in record if isinstance(record[key], str | list | None)]
    text = _text(place, record[names[find_column(place, column, names)]], column)
    if record.keys() >= {"id", "url", "title"}:  # WikiExtractor's
        return clean_extracted(text.encode(errors="replace")).decode(errors="replace")
    return text


def _are_tokens(items: list[Any]) -> bool:
    """Whether a list holds single words, all but a few, and not paragraphs or further lists."""
    strings = all(isinstance(item, str) for item in items)
    return strings and len(" ".join(items).split()) < 1.5 * sum(map(bool, items))


def parquet_rows(stream: Stream, column: str) -> Texts:
    """The text of each row."""
    # pyarrow is slow to import, seldom needed, and has no wheel for Windows on ARM.
    with explained(f"{stream.name}: parquet needs pyarrow", "Give JSON or CSV.", ImportError):
        import pyarrow as pa
        import pyarrow.parquet as pq
    damaged = f"{stream.name}: the parquet file is cut off or damaged"
    with explained(damaged, "Download or copy it again.", pa.ArrowException, OSError, UnicodeError):
        table = pq.ParquetFile(stream.file, buffer_size=1 << 20)
        names = [f.name for f in table.schema_arrow if re.search("string|binary", str(f.type))]
        chosen = [names[find_column(stream.name, column, names)]]
        for batch in table.iter_batches(512, columns=chosen, use_threads=False):
            for cell in batch.column(0).to_pylist():
                yield cell.decode() if isinstance(cell, bytes) else _text(stream.name, cell, column)


def find_column(place: str, column: str, names: list[str]) -> int:
    """The place of the one name that is ``column``, exactly or but for case and spaces."""
    found = [k for k, name in enumerate(names) if name == column]
    found = found or [k for k, x in enumerate(names) if x.strip().casefold() == column.casefold()]
    if len(found) != 1:
        raise InputError(
            f"{place}: there is {'more than one' if found else 'no'} text column {column!r}. "
            f"Choose one with the option column (--column), among {names[:20]}, {AS_PLAIN}"
        )
    return found[0]
