"""What is not the author's text: Wikipedia's leftover markup and a book's licence."""

import re
from itertools import chain, pairwise

from helpers._io.decoding import Chunks
from helpers._io.markup import INLINE_TAGS, unescaped
from helpers.errors import InputError

DOCUMENT = b"\xff"  # stands where a document begins: no UTF-8 text holds this byte

_TITLE = re.compile(rb" ?= [^=\n][^\n]* = *\n")
# Patterns that scan whole corpora start with a literal, which `re` finds quickly.
_HEADING = re.compile(rb"\n(\xff?) ?(?:= )++([^\n]*[^\n= ])(?: =)+ ?(?=\n)")
_BESIDE_UNKNOWN = re.compile(rb" @(?:(?<=<unk> @)[-,.]@|[-,.]@(?= <unk>))")
_TAG = re.compile(
    rb"<(?:doc id=[^\n]*|(?!unk>)/?([A-Za-z][A-Za-z0-9]*+)(?: ++[\w:-]++ ?=[^<>\n]*+| *+/?)>)"
)
_INSTEAD = {None: DOCUMENT + b" "} | dict.fromkeys(INLINE_TAGS, b"")  # by default a space
_PLACEHOLDERS = rb"formula_\d+", rb"codice_\d+", rb"__[A-Z]+__"
WIKI40B = re.compile(rb"_(?:START_(?:ARTICLE|SECTION|PARAGRAPH)|NEWLINE)_")
_MAX_LICENCE = 40_000  # bytes: one book's footer and the next one's header
# The group is set by a mark that opens a book, whose title may run on. The others close one.
_BOOK_MARK = re.compile(
    rb"(?im)^ *(?:(\*{3} *START OF (?:\w+ ){0,2}PROJECT GUTENBERG(?:[^*\n]*+(?:\n[^*\n]++){1,2}\*)?"
    rb"|\*END\W*THE SMALL PRINT)|\*{3} *START: FULL LICENSE"
    rb"|\** *END OF (?:\w+ ){0,2}PROJECT GUTENBERG).*\n".replace(b" ", rb"(?:[ \t]|\xc2\xa0)")
)


def is_wikitext(head: bytes) -> bool:
    """Whether text has WikiText's split punctuation or its indented headings."""
    return bool(re.search(rb" @[-,.]@ |\n = [^\n]* = ?\n", b"\n" + head))


def articles(rows: Chunks) -> Chunks:
    """WikiText's lines or rows, with a mark before each title.

    A title stands between blank lines, or opens a row of several lines. A formula or a table's
    legend leaves lines such as `` = Goals ; A = `` that do neither.
    """
    previous = b""
    for row, following in pairwise(chain(rows, [b""])):
        title = _TITLE.match(row) and (not (previous + following).strip() or b"\n" in row.rstrip())
        yield DOCUMENT + row if title else row
        previous = row


def clean_wikitext(lines: bytes) -> bytes:
    """Drop the marks around headings, and rejoin ``1 @,@ 000``. An ``<unk>`` stays apart."""
    if b"=" in lines:
        lines = _HEADING.sub(lambda found: b"\n" + found[1] + found[2], b"\n" + lines)[1:]
    if b"@" in lines:
        if b"<unk>" in lines:
            lines = _BESIDE_UNKNOWN.sub(b"", lines)
        lines = lines.replace(b" @-@ ", b"-").replace(b" @,@ ", b",").replace(b" @.@ ", b".")
    return lines


def is_extracted(head: bytes) -> bool:
    """Whether a line opens one of WikiExtractor's documents."""
    return bool(re.search(rb"\n *<doc id=", b"\n" + head))


def clean_extracted(lines: bytes) -> bytes:
    """Unescape WikiExtractor's entities, drop its tags and placeholders, and mark each document."""
    lines = unescaped(lines)
    if b"<" in lines:
        lines = _TAG.sub(lambda tag: _INSTEAD.get(tag[1], b" "), lines)
    if b"_" in lines:
        for placeholder in _PLACEHOLDERS:
            lines = re.sub(placeholder, b" ", lines)
    return lines


def clean_wiki40b(lines: bytes) -> bytes:
    """End a line at each marker, and mark each article."""
    return WIKI40B.sub(b"\n", lines.replace(b"_START_ARTICLE_", b"\n" + DOCUMENT))


def is_gutenberg(head: bytes) -> bool:
    """Whether text starts with Project Gutenberg's header, and goes on after it."""
    marks = _BOOK_MARK.finditer(head) if b"gutenberg" in head[:1000].lower() else ()
    return any(mark[1] and head[mark.end() :].strip() for mark in marks)


def without_licence(name: str, paragraphs: Chunks) -> Chunks:
    """Keep what lies between the start and end marks of one Gutenberg book, or of several."""
    inside, skipped = False, 0
    for block in paragraphs:
        parts = _BOOK_MARK.split(block)
        for text, opens in zip(parts[::2], [inside, *parts[1::2]], strict=True):
            inside = bool(opens)
            skipped = 0 if inside else skipped + len(text)
            if inside:
                yield text
            elif skipped > _MAX_LICENCE:
                raise InputError(
                    f"{name}: more than a licence lies outside Project Gutenberg's START and END "
                    "marks. Put the other text in a file of its own."
                )
