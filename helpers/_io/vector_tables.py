"""Tables of vectors as R, Excel and pandas save them, turned into a word and its numbers a row.

``csv`` splits the lines. ``pandas.read_csv`` has to be told where the header and the words are.
"""

import csv
import re
import statistics
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from helpers.errors import InputError

Line = tuple[int, str]  # its number, and its text

NUMBER = r"(?i:[-+]?(?:(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d++)?|nan|inf(?:inity)?))"
_CELL = re.compile(NUMBER.replace(r"\.", "[.,]"), re.ASCII)
_LIST = re.compile(rf"[\[(]?\s*{NUMBER}(?:[,\s]+{NUMBER})+\s*[\])]?", re.ASCII)
_OPEN_CELL = re.compile(rf'(?:,"\[\s*{NUMBER}[^\]"]*+|^"[^"\d]*+)$', re.ASCII)
_WORD_AND_LIST = re.compile(rf"(\S+)[ \t]+([\[(]?{NUMBER}(?:, ?{NUMBER})+[\])]?)", re.ASCII)
_SPACED_ROW = re.compile(rf"\S+(?: +{NUMBER}){{2,}}", re.ASCII)
_WORD_HEADINGS = {"", "word", "token", "term"}
_NO_COORDINATES = {"count", "freq", "frequency", "id", "index", "rank", "unnamed: 0"}


class Table(NamedTuple):
    """How a table's lines are split, and which columns hold the words and the numbers."""

    mark: str
    width: int
    word: int
    values: list[int]
    first_line: int = 0
    header: list[str] | None = None


def whole_rows(lines: Iterator[Line]) -> Iterator[Line]:
    """Make one line of a row with a line end in a quoted cell, as in a printed NumPy array."""
    for number, text in lines:
        if '"' in text and _OPEN_CELL.search(text):
            for _, more in islice(lines, 2_000):
                text += " " + more
                if '"' in more:
                    break
        yield number, text


def find_table(name: str, top: list[Line]) -> Table | None:
    """The table that starts with these lines. None if they are spaced as GloVe's, or no table."""
    for mark in "\t;|, ":  # beside the first three, a comma is a decimal one
        if 2 * sum(mark in text.lstrip(" ") for _, text in top) <= len(top):
            continue
        rows = [(number, _cells(text, mark)) for number, text in top]
        rows = [(number, cells) for number, cells in rows if any(cells)]
        table = _columns(mark, [cells for _, cells in rows if any(map(_CELL.fullmatch, cells))])
        if table is None:
            continue
        quoted = all(re.match(r' *".+" ', text) for _, text in top[len(top) // 2 :])
        listed = _WORD_AND_LIST.fullmatch(top[-1][1])
        if mark == " " and table.word == 0 and not (quoted or listed):
            return None
        return _below_header(name, table, rows)
    return None


def table_rows(name: str, table: Table, lines: Iterator[Line]) -> Iterator[tuple[int, str, str]]:
    """Each row's line, its word, and its numbers with spaces between them."""
    for number, text in lines:
        cells = _cells(text, table.mark)
        if number < table.first_line or not any(cells) or cells == table.header:
            continue
        cells += [""] * (table.width - len(cells))
        values = [cells[column] for column in table.values]
        numbers = " ".join(values).replace(",", ".")
        if len(cells) > table.width or not all(values) or not _CELL.fullmatch(values[0]):
            found = sum(bool(_CELL.fullmatch(cell)) for cell in values + cells[table.width :])
            raise InputError(
                f"{name}, line {number}: expected a word and {len(values)} numbers, found {found} "
                f"in {text[:60]!r}. Mend or remove that row."
            )
        yield number, cells[table.word], numbers


def names_columns(cells: list[str], dim: int, decimals: bool, delimited: bool) -> bool:
    """Whether a row is a header: names, or the columns' numbers where no vector is likely."""
    if not any(map(_CELL.fullmatch, cells)):
        return dim > 0 and len(cells) >= dim
    titled = len(cells) == dim or cells[0].lower() in _WORD_HEADINGS
    if titled and delimited:  # a spreadsheet may show the columns' numbers as 0.0 and 1.0
        cells = [re.sub(r"[.,]0+$", "", cell) for cell in cells]
    counted = _count_up(cells[-dim:])
    return counted and ((delimited or decimals) if titled else (decimals and dim > 3))


def _count_up(cells: list[str]) -> bool:
    return cells in ([str(start + k) for k in range(len(cells))] for start in (0, 1))


def _cells(text: str, mark: str) -> list[str]:
    """A line's cells, bare, with a list of numbers spread out and no empty ones at the end."""
    if mark == " " and (listed := _WORD_AND_LIST.fullmatch(text)):
        cells = list(listed.groups())
    else:
        cells = _split(text, mark if mark in text or not _SPACED_ROW.fullmatch(text) else " ")
    cells = [cell.strip(" \t") for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    # Beside other numbers, "0,5" is one number with a decimal comma.
    several = len(cells) == 2 or (len(cells) > 2 and not _CELL.fullmatch(cells[-1]))
    if several and _LIST.fullmatch(cells[-1]):
        cells[-1:] = re.findall(r"[^\s,\[\]()]+", cells[-1])
    return cells


def _split(text: str, mark: str) -> list[str]:
    if mark == " ":  # R writes a quotation mark inside a word as \"
        text = re.sub(r'\\"(?! |$)', '""', text.strip(" "))
    elif '"' not in text:
        return text.split(mark)
    try:
        return next(csv.reader([text], delimiter=mark, skipinitialspace=True, strict=True))
    except csv.Error:  # nothing is quoted, and this word is a quotation mark; or cells are padded
        return [re.sub(r'^ *"(.+)" *$', r"\1", cell) for cell in text.split(mark)]


def _columns(mark: str, body: list[list[str]]) -> Table | None:
    """The columns of these rows, if they are words and numbers."""
    width = statistics.mode(map(len, body)) if body else 0
    if width < 2:
        return None
    rows = [cells for cells in body if len(cells) == width]
    del rows[: len(rows) // 2]  # a header may hold numbers too
    columns = list(zip(*rows, strict=True))
    worded = [
        k for k, column in enumerate(columns) if 2 * sum(map(_is_word, column)) >= len(column)
    ]
    word = max(worded, key=lambda k: len(set(columns[k])), default=0)
    remarks = [k for k in worded if k != word]  # such as a part of speech
    if any(mark == " " or re.search(r"\d", "".join(columns[k])) for k in remarks):
        return None
    # In "cat 0.5,1.5" the first number has not been parted from the word.
    unparted = mark != " " and all(re.search(rf"\s[\[(]?{NUMBER}$", cell) for cell in columns[word])
    values = [k for k in range(width) if k != word and k not in remarks]
    if unparted or not values or (mark == " " and word not in (0, 1, width - 1)):
        return None
    if values[0] == 0 and len(values) > 1 and _numbers_rows(columns, values):
        del values[0]
    return Table(mark, width, word, values)


def _is_word(cell: str) -> bool:
    """Whether a cell is neither a number, nor a missing one, nor one misspelt as ``(0.5)`` is."""
    misspelt = re.fullmatch(r"\W*\d[\W\d]*", cell)
    return cell not in ("", "NA", "N/A", "#N/A") and not (misspelt or _CELL.fullmatch(cell))


def _numbers_rows(columns: list[tuple[str, ...]], values: list[int]) -> bool:
    """Whether the first column is the rows' numbers: whole, and before words or decimals."""
    if not all(map(str.isdecimal, columns[0])):
        return False
    return values[1] > 1 or all(re.search(r"\d[.,]\d", " ".join(columns[k])) for k in values[1:])


def _below_header(name: str, table: Table, rows: list[tuple[int, list[str]]]) -> Table:
    """The table without its titles and its header, and without the columns that those rule out."""
    start, header = 0, None
    decimals = bool(re.search(r"\d[.,]\d", " ".join(rows[-1][1])))
    for k, (_, cells) in enumerate(rows[:-1]):
        aligned = [""] * (table.width - len(cells)) + cells  # R gives the first column no name
        headings = [aligned[column] for column in (table.word, *table.values)]
        if len(cells) >= table.width - 1 and _is_header(headings, decimals):
            start, header = k + 1, aligned
            if any(map(_CELL.fullmatch, rows[k + 1][1])):
                break
        elif not any(map(_CELL.fullmatch, cells[1:])) and k == start:
            start += 1  # a title
        elif len(cells) >= table.width:
            break
    table = table._replace(first_line=rows[start][0])
    if header is None:
        return table
    words = [cells[table.word] for _, cells in rows[start:] if len(cells) > table.word]
    if not header[table.word] and _count_up(words):
        raise InputError(
            f"{name}: its rows have numbers and no words. Start each row with its word; if the "
            "words name the columns, transpose the table."
        )
    values = [k for k in table.values if header[k].lower() not in _NO_COORDINATES]
    if values[:1] == [0] and not header[0]:  # pandas' index
        del values[0]
    return table._replace(values=values, header=rows[start - 1][1])


def _is_header(headings: list[str], decimals: bool) -> bool:
    named = [heading for heading in headings[1:] if heading.lower() not in _NO_COORDINATES]
    return any(named) and names_columns([headings[0], *named], len(named), decimals, True)
