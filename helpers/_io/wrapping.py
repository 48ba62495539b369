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
_HYPHEN_BREAK = re.compile(rb"-[ \t]*+\n[ \t]*+")
_HEAD = regex.compile(r"(?r)\p{L}[\p{L}\p{M}]*")
_TAIL = regex.compile(r"[\p{Ll}\p{Lo}][\p{L}\p{M}]*")
_LONGEST_PART = 80  # bytes
_PUNCTUATION = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))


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
    text = _SOFT_BREAK.sub(b"", text).replace("\u2010\n".encode(), b"-\n")
    paragraphs = _BLANK_LINES.split(_mended(text))
    return b"\n".join(paragraph.replace(b"\n", b" ") for paragraph in paragraphs)


def _mended(text: bytes) -> bytes:
    """Make ``government`` of ``govern-ment`` at a line's end, and keep ``well-known``.

    The text is its own dictionary. A word is whole if it is found so elsewhere, and a compound if
    both of its parts are. The rest go with the majority, since a text is hyphenated or it is not.
    """
    pieces, halves, elsewhere = [], [], []
    done = skipped = 0
    for found in _HYPHEN_BREAK.finditer(text):
        start, end = found.span()
        head = _HEAD.match(text[max(0, start - _LONGEST_PART) : start].decode(errors="replace"))
        tail = _TAIL.match(text[end : end + _LONGEST_PART].decode(errors="replace"))
        if head and tail:
            pieces.append(text[done:start])
            halves.append((head[0].lower(), tail[0].lower()))
            elsewhere.append(text[skipped : start - len(head[0].encode())])
            done, skipped = end, end + len(tail[0].encode())
    if not halves:
        return text
    words = _words(b" ".join([*elsewhere, text[skipped:]]))
    whole = [head + tail in words for head, tail in halves]
    compound = [head + tail not in words and {head, tail} <= words for head, tail in halves]
    hyphenated = sum(whole) >= sum(compound)
    for k in range(len(pieces)):
        if compound[k] or not (whole[k] or hyphenated):
            pieces[k] += b"-"
    return b"".join([*pieces, text[done:]])


def _words(text: bytes) -> set[str]:
    distinct = b" ".join(set(text.translate(_PUNCTUATION).split())).decode(errors="replace")
    return set(re.split("[ ‘’“”«»—–…]", distinct.lower()))
