"""What stands in running text and is no word: tags, entities, addresses and colour codes.

Plain prose must not pay for these, so each pattern is tried only where its first byte is found.
"""

import html
from collections.abc import Callable, Iterable, Iterator

import numpy as np
import regex

Match = regex.Match[bytes]

_STEP = 1 << 17  # bytes, which stay in the cache
_GAP = b" <unk> "
_TERMINAL_CODE = regex.compile(
    rb"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n\xff]*+(?:\x07|\x1b\\)|\([0-B])"
)
_ENTITY = regex.compile(rb"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]\w{1,31});")
_TAG = regex.compile(
    rb"""(?ix) <(?!unk>) (?:
        !-- [^\xff]{0,2000}? --
      | (?P<name>script|style) \b [^<>\xff]*+ > [^\xff]{0,20000}? </(?P=name)
      | \| (?P<name>\w++) \|
      | /? (?P<name>[a-z][a-z0-9]*+(?:[:_-]\w++)*+)
        (?: (?=[^<>=]{1,200}+=)  # "x <y and z> w" is no tag
            (?: \s++ [\w:-]++ (?:\ ?=\ ? (?: "[^"\n\xff]*+" | '[^'\n\xff]*+' | [^\s<>\xff]++ ))? )++
        )? \s*+ /?
    )>"""
)
INLINE_TAGS = frozenset(b"a b em i nowiki small span strong sub sup u".split())
_BREAKING_TAGS = frozenset(
    b"article blockquote br dd div dt endoftext eos h1 h2 h3 h4 h5 h6 hr li ol p pre section table "
    b"td th title tr ul".split()
)

# An address may hold letters beyond ASCII, but no such punctuation, and it leaves its sentence's
# closing marks alone. The group "before" is the part of it that precedes the byte that was found.
_PATH = rb"(?:[!#-;=?-~]|[\xc3-\xe1\xe4-\xed][\x80-\xbf]++)*(?<![.,;:!?')\]*])"
_NAME = rb"(?:[\w-]|[\xc3-\xdf][\x80-\xbf])"
_URL = regex.compile(rb"(?<=(?P<before>[A-Za-z]{2,10}:))//" + _PATH)
_EMAIL = regex.compile(
    rb"(?<=(?P<before>(?:mailto:)?%s(?:%s|[.+%%]){0,63}))@(?:%s++\.)+[A-Za-z]{2,}\b"
    % (_NAME, _NAME, _NAME)
)
_HOST = regex.compile(
    rb"""(?x) (?<=\b(?P<before>[Ww]ww)) \. %s
      | (?<=(?P<before>%s{1,63}(?:\.%s{1,63}){0,5}))
        \. (?: (?:com|org|net|edu|gov|co\.[a-z]{2}) (?:\.[a-z]{2})? (?![\w'\x80-\xdf]) (?:/%s)?
             | [a-z]{2,6} /(?=\w) %s )"""
    % (_PATH, _NAME, _NAME, _PATH, _PATH)
)


def without_markup(text: bytes) -> bytes:
    """The text as a reader sees it. A web or e-mail address leaves a gap.

    Examples
    --------
    >>> from helpers._io.markup import without_markup
    >>> without_markup(b"<b>Tom</b> &amp; Ann: https://t.co/x1").split()
    [b'Tom', b'&', b'Ann:', b'<unk>']
    """
    text = _replaced(text, places(text, b"\x1b"), _TERMINAL_CODE, lambda _: b"")
    text = unescaped(text)
    text = _replaced(text, places(text, b"<"), _TAG, _instead_of_tag)
    text = _replaced(text, places(text, b"/"), _URL, lambda _: _GAP)
    text = _replaced(text, places(text, b"@"), _EMAIL, lambda _: _GAP)
    return _replaced(text, _places_before(text, b".", b"a", b"z"), _HOST, lambda _: _GAP)


def unescaped(text: bytes) -> bytes:
    """The text with each HTML entity as its character, even if it was escaped twice."""
    return _replaced(text, places(text, b"&"), _ENTITY, _character)


def _replaced(
    text: bytes,
    starts: Iterable[int],
    pattern: regex.Pattern[bytes],
    instead: Callable[[Match], bytes],
) -> bytes:
    """Like ``pattern.sub``, for matches that start at one of these places."""
    view, done = memoryview(text), 0
    parts: list[bytes | memoryview] = []
    for place in starts:
        if place >= done and (found := pattern.match(text, place)):
            start = found.start("before") if "before" in pattern.groupindex else place
            parts += view[done:start], instead(found)
            done = found.end()
    return b"".join([*parts, view[done:]]) if parts else text


def places(text: bytes, byte: bytes) -> Iterator[int]:
    """Each place of a rare byte."""
    place = text.find(byte)
    while place >= 0:
        yield place
        place = text.find(byte, place + 1)


def _places_before(text: bytes, byte: bytes, low: bytes, high: bytes) -> Iterator[int]:
    """The places of a common byte where one from ``low`` to ``high`` follows it."""
    data = np.frombuffer(text, np.uint8)
    for start in range(0, len(data), _STEP):
        part = data[start : start + _STEP + 1]
        found = part[:-1] == ord(byte)
        found &= part[1:] - ord(low) <= ord(high) - ord(low)
        yield from (start + found.nonzero()[0]).tolist()


def _instead_of_tag(tag: Match) -> bytes:
    name = (tag["name"] or b"").lower()
    return b"" if name in INLINE_TAGS else b"\n" if name in _BREAKING_TAGS else b" "


def _character(entity: Match) -> bytes:
    name = entity[1].decode()
    text = html.unescape(f"&{name};")
    if len(text) > 2:  # no entity after all, as in "R&D;"
        text = f"&{name};"
    return b" " if text.isspace() else text.replace("\ufeff", "").encode()
