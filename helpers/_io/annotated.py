"""Text that is set among other things: subtitles' times, linguists' tags and fastText's labels."""

import re
from collections.abc import Iterator
from itertools import groupby

from helpers._io.decoding import Chunks
from helpers._io.wrappers import DOCUMENT
from helpers.errors import InputError

_SAMPLE = 2_000  # bytes

_TIME = rb"(?:\d+:)?\d\d?:\d\d[.,]\d+"
_CUE_TIMES = re.compile(rb"(?m)^\s*+%s(?:\s*-->\s*|,)%s(?!\S)" % (_TIME, _TIME))
_WORD_TIME = re.compile(b"<%s>" % _TIME)
_UNSPOKEN = re.compile(rb"<[^<>]*>|\{\\[^{}]*\}|\[[^\[\]]*\]")

_CONLLU_ROW = re.compile(rb"\d+(?:[-.]\d+)?(?:\t[^\t]*){9}")
_TAG = rb"(?:[A-Z][-+$*A-Z\d]{0,11}|[BIOES]-[\w-]+|[-.,:;!?$#()`'\"]+|-[A-Z]+-)"
_TAGGED_ROW = re.compile(rb"\S+(?:[ \t]+%s){1,3}|\S+\t%s\t\S+" % (_TAG, _TAG))
_SUFFIXES = (
    re.compile(rb"/(?:%s|[a-z][-+$*a-z]{0,11})(?!\S)" % _TAG),
    re.compile(rb"(?:[_|]%s)++(?!\S)" % _TAG),
)
_LABEL = re.compile(rb"__label__\S+")

_UNREAD = {
    rb"(?m)^[ \t]*\\(documentclass|usepackage|begin\{document|(sub)*section\*?\{|chapter\*?\{)": (
        "a LaTeX source, which is not read. Convert it: pandoc FILE -t plain -o text.txt"
    ),
    rb"\A\s*\[Script Info\]": (
        "a SubStation subtitle file, which is not read. Convert it: ffmpeg -i FILE text.srt"
    ),
    rb"\A[\s(]*(\([A-Z][-A-Z\d]*\s+){2}\([A-Z]": (
        "a treebank, which is not read. Save the leaves of each tree on a line."
    ),
}


def sentences(head: bytes, lines: Chunks) -> Chunks | None:
    """A line for each cue of subtitles, or each sentence set in columns. None for other text."""
    if _CUE_TIMES.search(head[:_SAMPLE]):
        return _spoken(lines, rolling=bool(_WORD_TIME.search(head)))
    rows = _whole_lines(head)
    if 2 * sum(bool(_CONLLU_ROW.fullmatch(row)) for row in rows) > len(rows):
        return map(_conllu_sentence, _paragraphs(lines))
    return map(_first_column, _paragraphs(lines)) if _are_tagged(rows) else None


def refuse_sources(name: str, head: bytes) -> None:
    """Name a source whose commands only another program can tell from its words."""
    for pattern, message in _UNREAD.items():
        if re.search(pattern, head[: 4 * _SAMPLE]):
            raise InputError(f"{name}: this is {message}")


def tag_pattern(head: bytes) -> re.Pattern[bytes] | None:
    """What to delete from text like ``the/DT cat/NN`` or ``__label__pos good film``."""
    if b"__label__" in head:
        return _LABEL
    sample = head[:_SAMPLE]
    most = max(2, 0.8 * len(sample.split()))
    return next((suffix for suffix in _SUFFIXES if len(suffix.findall(sample)) >= most), None)


def _whole_lines(head: bytes) -> list[bytes]:
    """The first lines that are neither blank nor comments."""
    first = head.split(b"\n", 50)
    whole = first[:-1] or first
    return [line.strip() for line in whole if line.strip() and not line.startswith(b"#")]


def _are_tagged(rows: list[bytes]) -> bool:
    """Whether each line is a word and its tags, as in CoNLL-2003 and TreeTagger's output."""
    if len(rows) < 3 or not all(map(_TAGGED_ROW.fullmatch, rows)):
        return False
    cells = [row.split() for row in rows]
    tagged = any(word.islower() and tag.isupper() for word, tag, *_ in cells)
    return tagged and len(set(map(len, cells))) == 1


def _paragraphs(text: Chunks) -> Iterator[list[bytes]]:
    return (list(run) for blank, run in groupby(text, bytes.isspace) if not blank)


def _spoken(text: Chunks, rolling: bool) -> Chunks:
    """A line for each cue. Rolling captions show a line again above the next, which is one."""
    previous = b""
    for paragraph in _paragraphs(text):
        speech, in_cue = [], False
        for line, following in zip(paragraph, [*paragraph[1:], b""], strict=True):
            if _CUE_TIMES.match(line):
                in_cue = True
                speech.append(b"\n")
            elif in_cue and not (line.strip().isdigit() and _CUE_TIMES.match(following)):
                words = _UNSPOKEN.sub(b"", line).strip()
                if not (rolling and words == previous):
                    speech.append(words)
                previous = words
        yield b" ".join(speech).strip() + b"\n"


def _conllu_sentence(rows: list[bytes]) -> bytes:
    """The forms as they were written: ``du``, and not the ``de le`` that it stands for."""
    words, covered, opening = [], 0, b""
    for row in rows:
        if row.startswith(b"# newdoc"):
            opening = DOCUMENT
        elif found := re.match(rb"(\d{1,9})(?:-(\d{1,9}))?\t([^\t]*)", row):
            first, last, form = found.groups()
            if int(first) > covered:
                words.append(form)
                covered = int(last or first)
    return opening + b" ".join(words) + b"\n"


def _first_column(rows: list[bytes]) -> bytes:
    words = (row.split()[0] for row in rows if not re.match(rb"# \w+ = ", row))
    return b" ".join(words).replace(b"-DOCSTART-", DOCUMENT) + b"\n"
