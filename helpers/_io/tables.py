"""The text column of CSV and TSV. ``csv`` reads the rows; this finds the header and the column.

``csv.Sniffer`` and ``pandas.read_csv`` take prose with commas for a table, and fail on a title row
or on a single column. pandas also shifts the cells of rows that are too wide, without a word.
"""

import csv
import re
from contextlib import suppress
from itertools import islice, product
from typing import Any, NamedTuple

from helpers._io.decoding import MAX_RECORD, Chunks
from helpers._io.records import AS_PLAIN, Texts, find_column
from helpers._io.streams import HEAD
from helpers.errors import InputError

_MARKS = "\t,;|"
_TABLE_NAME = re.compile(r"(?i)\.[ct]sv(\.\w+)?$")
_COLUMN_NAME = re.compile(r"([^\W\d][\w .:/()#%-]{0,40}(?<![.:]))?")
_SEVERAL_WORDS = re.compile(r"[^\W\d]\S*\s+\W*[^\W\d]")


class Table(NamedTuple):
    """How ``csv`` reads a table, its width, its text column, and its header if it has one."""

    dialect: dict[str, Any]
    width: int
    column: int
    header: list[str] | None = None
    lines_above: int = 0


class _Header(NamedTuple):
    names: list[str]
    dialect: dict[str, Any]
    lines_above: int


def has_column(name: str, head: bytes, column: str) -> bool:
    """Whether this is a table whose header names the column."""
    header = _find_header(name, head, column)
    return header is not None and column.casefold() in map(str.casefold, header.names)


def find_table(name: str, head: bytes, column: str) -> Table | None:
    """The table that starts like this, or None for prose."""
    header = _find_header(name, head, column)
    if header is None or (column.isdecimal() and column not in header.names):
        return _without_header(name, head, column)
    if column.casefold() not in (cell.strip().casefold() for cell in header.names):
        raise InputError(
            f"{name}: there is no text column {column!r}. Choose one with the option column "
            f"(--column), among {header.names[:20]}, or by its number if the table has no header, "
            f"{AS_PLAIN}"
        )
    at = find_column(name, column, header.names)
    names = [cell.strip() for cell in header.names]
    return Table(header.dialect, len(names), at, names, header.lines_above)


def _find_header(name: str, head: bytes, column: str) -> _Header | None:
    """The first of 10 lines that names the column, or that has a name for each cell below it."""
    lines = _first_lines(head)
    called_table = bool(_TABLE_NAME.search(name))
    for above, mark in product(range(min(10, len(lines))), _MARKS):
        lone_column = (above, mark) == (0, ",")
        if mark not in lines[above] and not lone_column:
            continue
        with suppress(csv.Error):
            names = next(csv.reader([lines[above]], delimiter=mark, skipinitialspace=called_table))
            names = [cell.strip() for cell in names] if called_table else names
            named = column.casefold() in map(str.casefold, names)
            all_names = sum(map(bool, names)) > 1 and all(map(_COLUMN_NAME.fullmatch, names))
            if not (named or all_names):
                continue
            header = _Header(names, _dialect(head, mark), above)
            if named and len(names) > 1 and (all_names or called_table or not above):
                return header
            sample = _sample(lines[above + 1 :], header.dialect)
            if (all_names or lone_column) and _width(sample) == len(names):
                return header if named or not _is_row(names, sample) else None
    return None


def _without_header(name: str, head: bytes, column: str) -> Table | None:
    """A table of bare rows. Its text is the column of that number, or its only one of phrases.

    A file that is not called CSV or TSV is one only if tabs part its text from single words.
    """
    expected = bool(_TABLE_NAME.search(name)) or column.isdecimal()
    if not expected and b"\t" not in head:
        return None
    lines = _first_lines(head)
    above = int(lines[0].startswith("sep="))  # a hint for Excel
    for mark in _MARKS if expected else "\t":
        with suppress(csv.Error):
            dialect = _dialect(head, mark)
            sample = _sample(lines[above:], dialect)
            width = _width(sample)
            if width < 2:
                continue
            columns = list(zip(*(row for row in sample if len(row) == width), strict=True))
            if column.isdecimal() and 1 <= int(column) <= width:
                return Table(dialect, width, int(column) - 1, lines_above=above)
            phrases = [k for k, cells in enumerate(columns) if _are_phrases(cells)]
            others = [cells for k, cells in enumerate(columns) if k not in phrases]
            labelled = len(sample) > 1 and all(re.fullmatch(r"\S+", x) for c in others for x in c)
            if column == "text" and len(phrases) == 1 and (expected or labelled):
                return Table(dialect, width, phrases[0], lines_above=above)
            if expected:
                cells = ", ".join(f"{k} {cell[:20]!r}" for k, cell in enumerate(sample[0][:20], 1))
                raise InputError(
                    f"{name}: no header names a column {column!r}. Give the text's number with the "
                    f"option column (--column), among {cells}, {AS_PLAIN}"
                )
    if expected and not _one_column(lines):
        raise InputError(
            f"{name}: no header names a column {column!r}, and its rows differ in width. Add a "
            f"header, and quote the cells that hold commas, {AS_PLAIN}"
        )
    return None


def rows(name: str, lines: Chunks, table: Table) -> Texts:
    """The text of each row. Empty rows, and the header wherever it recurs, are skipped."""
    csv.field_size_limit(MAX_RECORD)
    texts = map(bytes.decode, islice(lines, table.lines_above, None))
    reader = csv.reader(texts, strict=True, skipinitialspace=True, **table.dialect)
    try:
        for row in reader:
            cells = list(map(str.strip, row))
            if any(cells) and cells != table.header:
                if len(row) <= table.column or any(cells[table.width :]):
                    raise csv.Error("it is not as wide as the first")
                yield row[table.column]
    except csv.Error as error:
        place = f"{name}, line {table.lines_above + reader.line_num}"
        raise InputError(
            f"{place}: not a row of the table ({error}). Mend its quotes, {AS_PLAIN}"
        ) from error


def _first_lines(head: bytes) -> list[str]:
    """Up to 200 lines, less the last if it may be cut off."""
    lines = head.decode(errors="replace").split("\n", 200)
    return lines[:-1] if len(lines) > 200 or (len(head) >= HEAD and len(lines) > 2) else lines


def _dialect(head: bytes, mark: str) -> dict[str, Any]:
    """Many writers of TSV quote nothing, so that a cell may open with a quotation."""
    bare = mark == "\t" and re.search(rb'[\n\t]"([^"]|"")*+"[^\t\r\n]', head)
    return {"delimiter": mark, "quoting": csv.QUOTE_NONE if bare else csv.QUOTE_MINIMAL}


def _sample(lines: list[str], dialect: dict[str, Any]) -> list[list[str]]:
    reader = csv.reader((line + "\n" for line in lines), skipinitialspace=True, **dialect)
    return list(islice(filter(any, reader), 20))


def _width(sample: list[list[str]]) -> int:
    """The width that rows share, or 0. The last may be cut off inside a cell."""
    widths = {len(row) for row in sample[:-1] or sample}
    return widths.pop() if len(widths) == 1 else 0


def _is_row(names: list[str], sample: list[list[str]]) -> bool:
    """Whether what could be names holds a sentence, or a label that other rows have too."""
    again = any(
        name and name == cell for row in sample for name, cell in zip(names, row, strict=False)
    )
    return (again and names not in sample) or any(len(name.split()) > 3 for name in names)


def _are_phrases(cells: tuple[str, ...]) -> bool:
    """Whether a column mostly holds several words, and not a few labels over and over."""
    several = sum(bool(_SEVERAL_WORDS.search(cell)) for cell in cells)
    return 2 * several >= len(cells) and 4 * len(set(cells)) > len(cells)


def _one_column(lines: list[str]) -> bool:
    """Whether no mark divides most lines, as it would to set a label or an id apart."""
    filled = [line for line in lines if line.strip()]
    divided = [
        line for line in filled if re.search(r'\t|[,;|][^ \d]|\A[\d"]+[,;|]|[,;|][\d ]+\Z', line)
    ]
    quoted = all(re.fullmatch(r'"([^"]|"")*+"', line) for line in divided)
    return quoted or 2 * len(divided) < len(filled)
