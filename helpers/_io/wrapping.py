"""Hard-wrapped prose: how to tell it, and how to give it back its paragraphs."""

import re
import string
from itertools import pairwise

import regex

from helpers._io.decoding import MAX_RECORD, Chunks

_PUNCTUATED = regex.compile(r"\w\p{Term}\p{Sentence_Break=Close}*\s+\w")
_SENTENCE_END = regex.compile(r"\p{Sentence_Terminal}\p{Sentence_Break=Close}*\Z")
_RUNS_ON = regex.compile(r"[\s>]*[\p{Ll}\p{Lo}]")

_LAST_SAFE_CUT = regex.compile(rb"(?r)[^\s\-\x90\xad]\s+(?=\S)")  # not after any kind of hyphen
_BLANK_LINES = re.compile(rb"\n[ \t\v\f]*+\n\s*")
_SOFT_BREAK = re.compile(rb"\xc2\xad[ \t]*+\n[ \t]*+")
_HYPHEN_BREAK = re.compile(rb"(?:-|\xe2\x80\x90)[ \t]*+\n[ \t]*+")
_BROKEN_WORD = regex.compile(
    r"(?<=(?P<head>\p{L}[\p{L}\p{M}]{0,60}))[-\u2010][ \t]*+\n[ \t]*+"
    r"(?=(?P<tail>[\p{Ll}\p{Lo}][\p{L}\p{M}]*+))"
)
_NO_PUNCTUATION = str.maketrans(dict.fromkeys(string.punctuation + "‘’“”«»—–…\u2010", " "))


def looks_wrapped(head: bytes) -> bool:
    """Whether this is punctuated prose whose lines mostly break mid-sentence, at one margin.

    A line reaches the margin if the next word would hardly have fitted. Verse, lists and a sentence
    on each line fail that test, or start their lines with capitals.
    """
    text = head.decode(errors="replace")
    lines = [line.rstrip() for line in text.split("\n", 500)[:500]]
    breaks = [(line, following) for line, following in pairwise(lines) if line and following]
    if len(breaks) < 2:
        return False
    lengths = sorted(len(line) for line, _ in breaks)
    margin = lengths[-1 - (len(lengths) + 5) // 10]  # a tenth may overrun it
    if not 30 <= margin <= 150 or not _PUNCTUATED.search(text):
        return False
    reach = margin if len(breaks) < 10 else 0.9 * margin  # a PDF's letters differ in width
    forced = [
        following
        for line, following in breaks
        if len(line) + 1 + len(following.split()[0]) > reach
        and len(line) <= 1.1 * margin
        and " " in line.lstrip()
        and "\t" not in line.lstrip()
        and not _SENTENCE_END.search(line[-4:])
    ]
    running_on = sum(bool(_RUNS_ON.match(following)) for following in forced)
    return len(forced) >= max(2, 0.55 * len(breaks)) and running_on >= 0.4 * len(forced)


def unwrapped(chunks: Chunks) -> Chunks:
    """Join the lines of each paragraph, and the words that a hyphen broke. A blank line ends it."""
    held = b""
    for chunk in chunks:
        held += chunk
        safe = _LAST_SAFE_CUT.search(held)
        if safe or len(held) > MAX_RECORD:
            cut = safe.end() if safe else len(held)
            yield _joined(held[:cut])
            held = held[cut:]
    yield _joined(held).rstrip()


def _joined(text: bytes) -> bytes:
    text = _SOFT_BREAK.sub(b"", text)
    if _HYPHEN_BREAK.search(text):
        text = _mended(text.decode(errors="surrogateescape")).encode(errors="surrogateescape")
    return b"\n".join(paragraph.replace(b"\n", b" ") for paragraph in _BLANK_LINES.split(text))


def _mended(text: str) -> str:
    """Make ``government`` of ``govern-ment`` at a line's end, and keep ``well-known``.

    The text is its own dictionary. A word is whole if it is found so elsewhere, and a compound if
    both of its parts are. The rest go with the majority, since a text is hyphenated or it is not.
    """
    broken = list(_BROKEN_WORD.finditer(text))
    if not broken:
        return text
    starts = [0, *(found.end("tail") for found in broken)]
    ends = [*(found.start("head") for found in broken), len(text)]
    elsewhere = " ".join(text[start:end] for start, end in zip(starts, ends, strict=True))
    words = set(" ".join(set(elsewhere.split())).lower().translate(_NO_PUNCTUATION).split())

    def is_whole(found: regex.Match[str]) -> bool | None:
        head, tail = found["head"].lower(), found["tail"].lower()
        if head + tail in words:
            return True
        return False if head in words and tail in words else None

    known = [is_whole(found) for found in broken]
    usual = known.count(True) >= known.count(False)
    whole = iter(usual if answer is None else answer for answer in known)
    return _BROKEN_WORD.sub(lambda _: "" if next(whole) else "-", text)
