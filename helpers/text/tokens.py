"""Find the tokens in a block of UTF-8. An empty token marks a place where windows stop."""

import functools
import re
import unicodedata

import numpy as np
import regex
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from helpers._jit import inlined, kernel

Bytes = NDArray[np.uint8]
Offsets = NDArray[np.int32]

TOKENIZERS = ("words", "whitespace")
UNKNOWN = "<unk>"
OTHER, LETTER, MARK, INVISIBLE, INNER, CLOSER, SPACE, LINE_END, FULL_STOP, SURE_STOP = range(10)

# By the properties of Unicode's annex 29, on text segmentation. A later kind overrides an earlier.
_KINDS = {
    LETTER: r"\p{L}\p{N}",
    MARK: r"\p{M}",
    INVISIBLE: r"\p{Default_Ignorable_Code_Point}",
    CLOSER: r"\p{Sentence_Break=Close}_*",  # plain text marks emphasis with the last two
    INNER: r"'’[[\p{Word_Break=MidLetter}\p{Word_Break=ALetter}]&&\p{P}--\p{Term}]",
    SPACE: r"\p{White_Space}\u200b",
    LINE_END: r"\n\p{Sentence_Break=Sep}",
    SURE_STOP: r"\p{Sentence_Terminal}",
    FULL_STOP: r"\p{Sentence_Break=ATerm}?!",  # these also stand in numbers and addresses
}
# A joiner between letters that can join is spelling, as in Persian and Sinhala, and stays.
_UNSEEN = regex.compile(r"\p{DI}(?<![\p{Joining_Type=D}\p{ccc=Virama}]\p{Join_Control}(?=\p{L}))")
# Letters in a printer's shape: ligatures, the long s, Arabic presentation forms, full-width and
# mathematical letters. NFKC as a whole would also make "x2" of "x²", and respell Thai.
_SHAPED = re.compile("[ĲĳſǄ-ǌǱ-ǳ\ufb00-\ufdf9\ufe70-\ufefc\uff10-\uffdc\U0001d400-\U0001d7ff]+")
# More letters than a word has, in the scripts that put no space between words.
CLAUSE = regex.compile(
    r"(?:[\p{Han}\p{Hiragana}][\p{Katakana}ー]*+){5}|[\p{Line_Break=Complex_Context}]{20}"
)


def split(block: bytes, tokenize: str) -> tuple[Bytes, Offsets, Offsets]:
    """The block's bytes, and where each token starts and ends. ``"lines"`` takes one a line."""
    data = np.frombuffer(block + b" " * 64, np.uint8)  # kernels look up to 64 bytes ahead
    if tokenize == "lines":
        ends = np.flatnonzero(data == 0x0A).astype(np.int32)
        return data, np.append(np.int32(0), ends + 1)[:-1], ends
    starts, ends = np.empty((2, len(data)), np.int32)
    if tokenize == "words":
        found = _split_words(data, len(block), _kinds(), starts, ends)
    else:
        found = _split_whitespace(data, starts, ends)
    return data, starts[:found], ends[:found]


def normalise(text: str) -> str:
    """The form in which ``"words"`` counts a word: plain letters in lower case and NFC."""
    text = _SHAPED.sub(_plain_letters, _UNSEEN.sub("", text))
    lower = text.lower().replace("’", "'")
    return unicodedata.normalize("NFC", lower.replace("i\u0307", "i"))  # İ lowers to i and a dot


def _plain_letters(shaped: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", shaped[0]).replace(" ", "")


@functools.cache
def _kinds() -> Bytes:
    """The kind of every code point. Planes 4 to 13, 15 and 16 hold no letters."""
    kinds = np.zeros(0x110000, np.uint8)
    for first, last in ((0, 0x40000), (0xE0000, 0xE1000)):
        plane = np.arange(first, last, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
        for kind, members in _KINDS.items():
            for run in regex.finditer(f"(?V1)[{members}]+", plane):
                kinds[first + run.start() : first + run.end()] = kind
    return kinds


@inlined
def _peek(data: Bytes, at: int, kinds: Bytes) -> tuple[int, int]:
    """The kind of the character that starts at a byte, and its length in bytes."""
    point, length = int(data[np.uint32(at)]), 1
    if point >= 0x80:
        length = 2 + (point >= 0xE0) + (point >= 0xF0)
        point &= 0x7F >> length
        for k in range(1, length):
            point = point << 6 | int(data[at + k]) & 0x3F
    return kinds[np.uint32(point)], length


@kernel
def _split_words(data: Bytes, size: int, kinds: Bytes, starts: Offsets, ends: Offsets) -> int:
    found = at = 0
    after_space = True
    while at < size:
        start = at
        kind, length = _peek(data, at, kinds)
        at += length
        # A mark on a symbol belongs to the symbol: "≠" is no word, however it is composed.
        if kind == LETTER or (kind == MARK and after_space):
            while True:
                while np.uint8((data[np.uint32(at)] | 0x20) - 0x61) < 26:  # a to z, A to Z
                    at += 1
                if data[np.uint32(at)] == 0x20:
                    break
                kind, length = _peek(data, at, kinds)
                inner = kind == INNER and _peek(data, at + length, kinds)[0] == LETTER
                if not (inner or LETTER <= kind <= INVISIBLE):
                    break
                at += length
            if at - start == 3 and start and data[at] == 0x3E and data[start - 1] == 0x3C:
                unk = data[start] == 0x75 and data[start + 1] == 0x6E and data[start + 2] == 0x6B
                start, at = start - unk, at + unk  # "<unk>" keeps its brackets
            starts[found], ends[found] = start, at
            found += 1
            after_space = data[np.uint32(at)] == 0x20
            at += after_space
            continue
        stops = kind in (LINE_END, SURE_STOP)
        if kind == FULL_STOP:  # before white space, with any quotes and brackets between
            following, length = _peek(data, at, kinds)
            while INVISIBLE <= following <= CLOSER:
                at += length
                following, length = _peek(data, at, kinds)
            stops = SPACE <= following <= LINE_END
        if stops:
            starts[found] = ends[found] = start
            found += 1
        after_space = SPACE <= kind <= LINE_END
    return found


@kernel
def _split_whitespace(data: Bytes, starts: Offsets, ends: Offsets) -> int:
    """Flag 64 bytes at a time, a bit for each, and go from one token's edge to the next."""
    one, top, opened, closed = np.uint64(1), np.uint64(63), 0, 0
    inside = line_ends = np.uint64(0)
    for k in range(len(data) // 64):
        after_word, after_line = inside >> top, line_ends >> top  # flags of the byte before
        inside = line_ends = np.uint64(0)
        for j in range(64):
            byte = data[np.uint64(64 * k + j)]
            inside |= np.uint64((byte != 0x20) & (np.uint8(byte - 9) > 4)) << j  # nor \t\n\v\f\r
            line_ends |= np.uint64(byte == 0x0A) << j
        after_word, after_line = after_word | inside << one, after_line | line_ends << one
        bits = inside & ~after_word | line_ends
        while bits:
            starts[np.uint32(opened)] = 64 * k + np.int64(trailing_zeros(bits))
            bits, opened = bits & bits - one, opened + 1
        bits = after_word & ~inside | after_line
        while bits:
            bit = trailing_zeros(bits)
            ends[np.uint32(closed)] = 64 * k + np.int64(bit - (after_line >> bit & one))
            bits, closed = bits & bits - one, closed + 1
    return closed
