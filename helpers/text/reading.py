"""From files or token lists to a ``Corpus``, in one pass."""

import itertools
import os
from collections.abc import Iterable, Iterator
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from helpers._io.ahead import read_files
from helpers._io.decoding import batched
from helpers._io.files import StrPath
from helpers._io.markup import places, without_markup
from helpers._io.sources import resolve
from helpers._io.texts import Warn, warn_once
from helpers._io.wrappers import DOCUMENT
from helpers._jit import THREADS, in_threads, progress
from helpers.errors import MAX_WORD, InputError, one_of, whole, word_list
from helpers.text import tokens
from helpers.text.corpus import GAP, STOP, Corpus, Ids, Spool, default_min_count, ranking, starts_of
from helpers.text.lexicon import Lexicon

Source = StrPath | Iterable[StrPath] | Iterable[Iterable[str]]
Block = tuple[str, bytes]  # where it comes from, and its text

_DROPPED = -3


def read_corpus(
    source: Source,
    min_count: int | None = None,
    tokenize: str = "words",
    drop: Iterable[str] = (),
    *,
    encoding: str | None = None,
    unwrap: bool | None = None,
    column: str = "text",
) -> Corpus:
    """Read a text and fix its vocabulary, which gives the counts X_w of Eq. 30.

    Parameters
    ----------
    source
        A catalogue name such as ``"wikitext-2"``, a file, a folder, a glob, or a list of these.
        Or an iterable of token lists, one for each sentence, whose tokens are taken as they are.
        A document is a file, a zip's member, a ``<doc>``, a WikiText article or a row. Token lists
        are one document.
    min_count
        Rarer words leave a gap. The default follows the text's length: √tokens / 30, to one digit.
    tokenize
        ``"words"`` for running text, whose markup is no word and whose addresses leave gaps.
        ``"whitespace"`` for text that is already tokenised.
    drop
        Words to delete first, so that their neighbours meet.
    encoding
        The files' encoding, if it is not UTF-8 and they have no byte-order mark.
    unwrap
        Whether to join the lines of hard-wrapped paragraphs. By default, if a file looks so.
    column
        The field that holds the text in JSON, CSV, TSV and parquet, or its number, such as ``"2"``,
        in a table with no header. With ``""``, JSON, CSV and TSV are read as plain text.

    Examples
    --------
    >>> import helpers as h
    >>> corpus = h.read_corpus([["to", "be", "or", "not", "to", "be"]], min_count=2)
    >>> corpus.words, corpus.n_tokens
    (['be', 'to'], 6)
    """
    one_of("tokenize", tokenize, tokens.TOKENIZERS)
    if min_count is not None:
        min_count = whole("min_count", min_count)
    drop = words_to_drop(drop)
    if not isinstance(column, str):
        raise InputError(f"column must be a column's name, not {column!r:.60}.")
    if not isinstance(source, str | os.PathLike | Iterable):
        raise InputError(f"source must be a name, a path or token lists, not {source!r}.")
    items = iter([source] if isinstance(source, str | os.PathLike) else source)
    head: list[Any] = list(itertools.islice(items, 1))
    if head and isinstance(head[0], str | os.PathLike):
        names = cast(list[StrPath], [*head, *items])
        name = ", ".join(map(str, names[:3])) + ", …" * (len(names) > 3)
        blocks: Iterable[Block] = file_blocks(
            names, encoding=encoding, unwrap=unwrap, column=column, verbatim=tokenize != "words"
        )
    else:
        name, tokenize = "The token lists", "lines"
        blocks = ((name, text) for text in batched(_list_lines(itertools.chain(head, items))))
    corpus = numbered(blocks, tokenize, drop, min_count, name)
    if corpus is None:
        raise InputError(f"{name}: empty, with no word to count. Give a source that has text.")
    return corpus


def words_to_drop(drop: Iterable[str]) -> list[str]:
    """The distinct words of the option ``drop``, in order."""
    return sorted(set(word_list("drop", drop)))


def file_blocks(names: list[StrPath], warn: Warn | None = None, **options: Any) -> Iterator[Block]:
    """The text of every file that the names stand for."""
    paths, at_once = resolve(names), min(THREADS, 4)  # more would only queue for the GIL
    with progress("reading", sum(path.stat().st_size for path in paths), "B") as bar:
        yield from read_files(paths, at_once, warn or warn_once(), progress=bar.update, **options)


def _list_lines(sentences: Iterable[Any]) -> Iterator[bytes]:
    """Token lists as lines: a token on each, and an empty one after each sentence."""
    for number, sentence in enumerate(sentences, 1):
        try:
            words = [] if isinstance(sentence, str | bytes) else [*sentence, ""]
            lines = "\n".join([*words, ""]).encode()
        except (TypeError, UnicodeError):
            words, lines = [], b""
        if words.count("") != 1 or lines.count(b"\n") != len(words):
            raise InputError(
                f"Token list {number:,} is {sentence!r:.60}. Each must be a list of strings, "
                "none of them empty or holding a line end."
            )
        yield lines


def numbered(
    blocks: Iterable[Block],
    tokenize: str,
    drop: Iterable[str],
    min_count: int | None,
    name: str = "The text",
) -> Corpus | None:
    """The corpus of these blocks, or None if they are empty. At min count 0 it may lack words."""
    lexicon, spool = Lexicon(), Spool()
    found = in_threads(lambda block: _scan(*block, tokenize, lexicon), blocks, ahead=16)
    scanned = [(spool.keep(numbers), opening) for numbers, opening in found]

    tally, types = lexicon.counts, np.arange(lexicon.size, dtype=np.int32)
    if tokenize == "words":  # spelling is normalised once for each distinct token
        _require_spaces(name, lexicon, tally)
        lexicon, types = _normalised(lexicon)
        drop = map(tokens.normalise, drop)
    stop, gap = lexicon.number_lines(f"\n{tokens.UNKNOWN}\n".encode())
    dropped = lexicon.number_lines("".join(f"{word}\n" for word in drop if word).encode())
    counts = np.zeros(lexicon.size, np.int64)
    np.add.at(counts, types, tally)
    counts[stop] = counts[dropped] = 0
    n_tokens = int(counts.sum())
    counts[gap] = 0
    if not (n_tokens if min_count == 0 else counts.any()):
        return None

    min_count = default_min_count(n_tokens) if min_count is None else min_count
    common = np.flatnonzero(counts >= max(min(min_count, counts.max()), 1))
    words = lexicon.spell(common)
    order = ranking(words, counts[common], min_count)
    ids = np.full(lexicon.size, GAP, np.int32)
    ids[common[order]] = np.arange(len(order))
    ids[stop], ids[dropped] = STOP, _DROPPED
    lookup, is_token = ids[types], ids[types] >= GAP

    def replay() -> Iterator[Ids]:
        for block, _ in scanned:
            text = lookup.take(block())
            yield text[text != _DROPPED] if len(dropped) else text

    starts = starts_of(in_threads(lambda part: (is_token.take(part[0]()), part[1]), scanned))
    ranked = [words[i] for i in order]
    return Corpus(ranked, counts[common[order]], n_tokens, min_count, replay, starts)


def _normalised(lexicon: Lexicon) -> tuple[Lexicon, Ids]:
    """A lexicon of the tokens as they are counted, and the number in it of each token."""
    spellings = Lexicon()
    types = spellings.number_lines(lexicon.lines().lower())  # enough for ASCII, and far quicker
    numbers, lines = lexicon.beyond_ascii()
    types[numbers] = spellings.number_lines(tokens.normalise(lines.decode()).encode())
    return spellings, types


def _require_spaces(name: str, lexicon: Lexicon, counts: NDArray[np.int64]) -> None:
    """Refuse a text if a third of it is in whole clauses that were taken for words."""
    sizes = lexicon.lengths * counts
    limit = sizes.sum() / 3
    suspects = np.flatnonzero((lexicon.first_bytes >= 0xE0) & (lexicon.lengths >= 15))
    if sizes[suspects].sum() <= limit:
        return
    clauses = suspects[[bool(tokens.CLAUSE.search(token)) for token in lexicon.spell(suspects)]]
    if sizes[clauses].sum() > limit:
        raise InputError(f"{name}: {_unspaced(lexicon.spell(clauses[:1])[0])}")


def _unspaced(clause: str) -> str:
    return (
        f"there are no spaces between the words of {clause[:30]!r}. Segment the text first, for "
        "example with jieba (Chinese), fugashi (Japanese) or PyThaiNLP (Thai)."
    )


def _scan(origin: str, marked: bytes, tokenize: str, lexicon: Lexicon) -> tuple[Ids, Any]:
    """The numbers of a block's tokens, and the places among them where documents open."""
    if tokenize == "words":
        marked = without_markup(marked)
    marks = np.fromiter(places(marked, DOCUMENT), np.int32)
    marks -= np.arange(len(marks), dtype=np.int32)
    text = marked.replace(DOCUMENT, b"")
    data, starts, ends = tokens.split(text, tokenize)
    if (ends - starts).max(initial=0) > MAX_WORD:
        start = starts[np.argmax(ends - starts > MAX_WORD)]
        opening = text[start : start + 90].decode(errors="ignore")[:30]
        if tokens.CLAUSE.search(opening):
            raise InputError(f"{origin}: {_unspaced(opening)}")
        raise InputError(
            f"{origin}: the token that starts {opening!r} is longer than the limit of "
            f"{MAX_WORD:,} bytes. Remove it, or put spaces between its words."
        )
    return lexicon.number(data, starts, ends), starts.searchsorted(marks)
