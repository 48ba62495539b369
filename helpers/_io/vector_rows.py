"""The rows of a file of vectors: read from word2vec's binary form or text, written as text.

The readers leave a word's undecodable bytes in it, as surrogates, for ``read_vectors`` to judge.
"""

import gzip
import io
import re
import string
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, takewhile

import numpy as np
from numpy.typing import ArrayLike, NDArray

from helpers._io import vector_tables
from helpers._io.decoding import BLOCK, MAX_RECORD, codec_of
from helpers._io.files import StrPath, replacing
from helpers._io.streams import Stream
from helpers.errors import MAX_DIMENSION, MAX_WORD, InputError

Rows = tuple[list[str], NDArray[np.float32]]
Line = tuple[int, bytes]

_HEADER = re.compile(rb"(?!\t)\s*(\d{1,30})[ \t]+(\d{1,30})[ \t\r]*\n")
_NUMBER = re.compile(vector_tables.NUMBER.encode())
_TEXT_ROW = re.compile(rb"([^\n]{1,100}?)(?:[ \t,]%s){2,}+[ ,.e+-]*" % _NUMBER.pattern)
# Binary rows do not say where a phrase ends. It is at the first space that is followed by plausible
# floats (zero, or 1e-11 to 1e6) and then by a word. Bytes read from the wrong place are seldom so.
_BINARY_WORD = rb"""(?sx) (?:\ ?\r?\n)*+ (?:
    ([^\0-\x1f]{1,1000}?)\ (?=(?:...[\x2d-\x49\xad-\xc9]|\0\0\0[\0\x80]){%d}.{%d}\n?
        (?:\Z|(?:[ -~]|[\xc2-\xf4][\x80-\xbf]*+)+?\ ))
    | ([^ ]*+)\ )"""
_SPACE = b"\xff\xfe"  # stands for a space in a table's word while its row is split


def is_binary(head: bytes) -> bool:
    """Whether a header is followed by raw floats, where text would have numerals."""
    if not (header := _HEADER.match(head)) or not (body := head[header.end() :].lstrip()):
        return False
    dim, values = int(header[2]), body.partition(b" ")[2]
    if _count_numbers(b"word " + body.splitlines()[0]) >= dim:
        return False
    garbled = "\ufffd" in values[: 4 * dim].decode(errors="replace")[:-1]
    return garbled or bool(re.search(rb"[\x00-\x08\x0e-\x19]", body))


def are_vectors(head: bytes) -> bool:
    """Whether a file is binary vectors, or its lines are words and numbers as no prose's are."""
    rows = head.strip().splitlines()[1:21]
    numeric = _HEADER.match(head) or all(re.search(rb"\d\.\d", row) for row in rows)
    found = [_TEXT_ROW.fullmatch(row) for row in rows] if numeric else []
    single_words = sum(b" " not in row[1] for row in found if row)
    return is_binary(head) or (all(found) and 2 * single_words >= len(found) > 0)


def binary_rows(stream: Stream, limit: int | None, encoding: str | None) -> Rows:
    """Read rows that are a word, a space and little-endian float32, with or without a line end."""
    name, codec = stream.name, codec_of(b"", encoding)
    header = _HEADER.match(stream.head)
    assert header
    count, dim = int(header[1]), _dimension(name, int(header[2]))
    chunks, checked = iter(lambda: stream.file.read(BLOCK), b""), min(dim, 16)
    word = re.compile(_BINARY_WORD % (checked, 4 * (dim - checked)))
    words: list[str] = []
    values, data, at = bytearray(), b"", header.end()
    for row in range(1, min(count, limit or count) + 1):
        while len(data) - at < 4 * dim + 2 * MAX_WORD and (chunk := next(chunks, b"")):
            data, at = data[at:] + chunk, max(at - len(data), 0)
        start = word.match(data, at)
        if not start or (at := start.end() + 4 * dim) > len(data):
            raise _miscount(f"{name}, row {row}", count, f"{row - 1:,}")
        if re.search(rb"[\0\n]", start[2] or b""):
            raise InputError(f"{name}, row {row}: no word starts here. Save the vectors as text.")
        words.append(_word(name, row + 1, start[1] or start[2], codec))
        values += data[start.end() : at]
    if (limit or count) >= count and any(map(bytes.strip, chain([data[at:]], chunks))):
        raise _miscount(f"{name}, row {count + 1}", count, "more")
    array = np.frombuffer(values, "<f4").astype(np.float32, copy=False).reshape(-1, dim)
    require_finite(name, words, array)
    return words, array


def text_rows(stream: Stream, limit: int | None, encoding: str | None) -> Rows:
    """Read lines that are a word and its numbers, after an optional header."""
    name = stream.name
    count, dim, rows = _layout(name, _lines(stream, codec_of(stream.head, encoding)))
    wanted = islice(rows, min(n for n in (count, limit, 2**62) if n is not None))
    words: list[str] = []
    values, last = bytearray(), 1
    while batch := list(islice(wanted, 1 + 100_000 // dim)):
        keys, array = _parse(name, batch, dim)
        words += [_word(name, line, key) for (line, _), key in zip(batch, keys, strict=True)]
        values += array.tobytes()
        last = batch[-1][0]
    array = np.frombuffer(values, np.float32).reshape(-1, dim)
    # GloVe's trainer ends with a row for unknown words, which its header does not count.
    if count is None:
        if (words[-1] == "<unk>" or _is_total(words[-1], array)) and next(rows, None) is None:
            return words[:-1], array[:-1]
    elif len(words) < min(count, limit or count):
        raise _miscount(f"{name}, line {last + 1}", count, f"{len(words):,}")
    elif len(words) == count:
        for extra, (line, text) in enumerate(rows):
            if extra or text.split()[0] != b"<unk>":
                raise _miscount(f"{name}, line {line}", count, "more")
    return words, array


def _is_total(word: str, array: NDArray[np.float32]) -> bool:
    """Whether the last row is a spreadsheet's sum of the others."""
    named = word.lower() == "total" and len(array) > 2
    return named and np.allclose(array[-1], array[:-1].sum(axis=0, dtype=float), atol=1e-3)


def _lines(stream: Stream, codec: str) -> Iterator[vector_tables.Line]:
    """The lines that are not blank, with their numbers."""
    with io.TextIOWrapper(stream.file, codec, errors="surrogateescape") as file:
        for number, text in enumerate(iter(lambda: file.readline(MAX_RECORD), ""), 1):
            if line := text.rstrip(string.whitespace):
                yield number, line


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _layout(
    name: str, lines: Iterator[vector_tables.Line]
) -> tuple[int | None, int, Iterator[Line]]:
    """The number of rows if a header gives it, the dimension, and the rows, spaced as GloVe's."""
    lines = vector_tables.whole_rows(lines)
    top = list(islice(lines, 40))
    if not top:
        raise InputError(f"{name}: the file is empty. Download or write it again.")
    count = dim = None
    if header := _HEADER.fullmatch(_encoded(top[0][1]) + b"\n"):
        count, dim = int(header[1]), _dimension(name, int(header[2]))
        del top[0]

    as_promised = any(_count_numbers(_encoded(text)) == dim for _, text in top)
    table = None if as_promised else vector_tables.find_table(name, top)
    if table and dim in (None, len(table.values)):
        dim = _dimension(name, len(table.values))
        rows = (
            (number, _encoded(word or " ").replace(b" ", _SPACE) + b" " + _encoded(values))
            for number, word, values in vector_tables.table_rows(name, table, chain(top, lines))
        )
    else:
        rows = ((number, _encoded(text)) for number, text in chain(top, lines))
    if count is not None and dim is not None:
        return count, dim, rows

    first_rows = list(islice(rows, 20))
    firsts = [text.split()[0] for _, text in first_rows]
    if all(map(_NUMBER.fullmatch, firsts)) and b"." in b"".join(firsts):
        raise InputError(f"{name}: it has numbers and no words. Start each row with its word.")
    if dim is None:
        if _is_header(top):
            del first_rows[0]
        first = next((row for row in first_rows if not row[1][:1].isspace()), first_rows[0])
        if not _count_numbers(first[1]):
            raise _bad_row(name, *first, "numbers")
        dim = _dimension(f"{name}, line {first[0]}", _count_numbers(first[1]))
    return None, dim, chain(first_rows, rows)


def _is_header(top: list[vector_tables.Line]) -> bool:
    """Whether the first of these lines, which spaces divide, names the columns of the second."""
    if len(top) < 2:
        return False
    cells, following = top[0][1].split(), top[1][1]
    dim = _count_numbers(_encoded(following))
    return len(cells) <= dim + 1 and vector_tables.names_columns(
        cells, dim, "." in following[1:], False
    )


def write_word2vec(path: StrPath, words: list[str], array: ArrayLike) -> None:
    """Write ``Vectors``, all or nothing, with digits that give each float32 back. ``.gz`` packs."""
    with np.errstate(over="ignore", invalid="ignore"):
        table = np.asarray(array, np.float32)
        require_finite(str(path), words, table)
    count, dim = table.shape
    if not count or dim > MAX_DIMENSION:
        raise InputError(f"{path}: needs a word, and a dimension of at most {MAX_DIMENSION:,}.")
    keys = [_key(path, word) for word in words]
    numbers = b" %.9g" * dim + b"\n"
    with replacing(path) as draft, draft.open("wb") as plain:
        zipped = str(path).endswith(".gz")
        with gzip.GzipFile("", "wb", 6, plain, mtime=0) if zipped else plain as file:
            file.write(b"%d %d\n" % (count, dim))
            for key, row in zip(keys, table, strict=True):
                file.write(key + numbers % tuple(row.tolist()))


def _key(path: StrPath, word: str) -> bytes:
    key = word.encode(errors="replace")
    one_line = key.strip().splitlines() == [key]
    # A word that ends in a number could as well be a shorter word and one value too many.
    if not one_line or key.decode() != word or len(key) > MAX_WORD or _count_numbers(key):
        raise InputError(
            f"{path}: the word {word[:60]!r} could not be read back from word2vec text, where a "
            f"word is 1 to {MAX_WORD:,} bytes of UTF-8 on one line, has no space at either end, "
            "and does not end in a space and a number. Rename it, for example with _ for a space."
        )
    return key


def require_finite(name: str, words: list[str], array: NDArray[np.float32]) -> None:
    """Refuse NaN and infinity, naming the first row that has one."""
    for row in np.flatnonzero(~np.isfinite(array.sum(axis=1, dtype=np.float64)))[:1]:
        found = array[row][~np.isfinite(array[row])][0]
        raise InputError(
            f"{name}, row {row + 1}: expected finite 32-bit numbers for {words[row]!r}, found "
            f"{found}. Mend or remove that row."
        )


def _count_numbers(line: bytes) -> int:
    """How many numbers end a line, whose first field is a word whatever it looks like."""
    fields = line.rsplit(None, MAX_DIMENSION + 1)[1:]
    return sum(1 for _ in takewhile(_NUMBER.fullmatch, reversed(fields)))


def _parse(name: str, batch: list[Line], dim: int) -> tuple[list[bytes], NDArray[np.float32]]:
    """Leave the numbers to NumPy; go line by line only for words with spaces and for faults."""
    parts = [text.split(None, 1) for _, text in batch]
    with suppress(ValueError, IndexError):
        array = np.loadtxt([part[1] for part in parts], np.float32, comments=None, ndmin=2)
        if array.shape == (len(batch), dim) and np.isfinite(array).all():
            return [part[0] for part in parts], array
    keys, array = [], np.empty((len(batch), dim), np.float32)
    for row, (line, text) in zip(array, batch, strict=True):
        if text[:1].isspace() and len(text.split()) == dim:  # its word is a space
            text = _SPACE + text
        if (found := _count_numbers(text)) != dim:
            raise _bad_row(name, line, text, f"{dim} numbers", f"{found} in ")
        key, *numbers = text.lstrip().rsplit(None, dim)
        row[:] = [float(number) for number in numbers]
        if not np.isfinite(row).all():
            bad = numbers[int(np.argmin(np.isfinite(row)))].decode()
            raise _bad_row(name, line, text, "finite 32-bit numbers", f"{bad:.30} in ")
        keys.append(key)
    return keys, array


def _word(name: str, line: int, word: bytes, codec: str = "utf-8") -> str:
    if len(word) > MAX_WORD:
        raise InputError(
            f"{name}, line {line}: a word of {len(word):,} bytes is over the limit of "
            f"{MAX_WORD:,}. Remove that row, or stop before it with the option limit (--limit)."
        )
    return word.replace(_SPACE, b" ").decode(codec, "surrogateescape")


def _dimension(place: str, dim: int) -> int:
    if not 1 <= dim <= MAX_DIMENSION:
        raise InputError(
            f"{place}: expected a dimension from 1 to {MAX_DIMENSION:,}, found {dim:,}. "
            "Check that a header gives the number of words first and the dimension second."
        )
    return dim


def _bad_row(name: str, line: int, text: bytes, expected: str, found: str = "") -> InputError:
    return InputError(
        f"{name}, line {line}: expected a word and {expected}, found {found}"
        f"{text.replace(_SPACE, b' ')[:60].decode(errors='replace')!r}. A row is a word and its "
        "numbers, with decimal points, and with spaces, tabs or commas between them."
    )


def _miscount(place: str, count: int, found: str) -> InputError:
    return InputError(
        f"{place}: expected {count:,} rows, as the header says, found {found}. "
        "If the file is cut off, download it again; otherwise mend the header."
    )
