"""A text as a stream of word ids, and the texts that can be cut from it."""

import math
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from helpers._io.files import MORE_ROOM, cache_folder
from helpers.errors import InputError, explained, one_of, real, whole, word_list
from helpers.text.copies import Copies, find_copies

Ids = NDArray[np.int32]
Places = NDArray[np.int64]
Flags = NDArray[np.bool_]
Blocks = Callable[[], Iterator[Ids]]

GAP = -1  # a word outside the vocabulary: it keeps its place and pairs with nothing
STOP = -2  # the end of a sentence or line: no window crosses it


@dataclass(eq=False, repr=False)
class Corpus:
    """A vocabulary, and a text written in its ids. ``read_corpus`` and ``simulate`` make one.

    Attributes
    ----------
    words : list of str
        The vocabulary, commonest first, ties by code point. A word's id is its position.
    word_counts : ndarray of int64
        X_w of Eq. 30.
    n_tokens : int
        The length of the text, rare words included.
    min_count : int
        The least count that admits a word to the vocabulary.
    blocks : callable
        ``blocks()`` streams the text as arrays of ids, with -1 for a rare word and -2 where
        windows stop.
    document_starts : ndarray of int64
        For each document that is not empty, the number of tokens before it. Rare words count and
        stops do not. ``[0]`` is a text of one document.
    """

    words: list[str]
    word_counts: NDArray[np.int64]
    n_tokens: int
    min_count: int
    blocks: Blocks
    document_starts: Any = (0,)

    def __post_init__(self) -> None:
        self.document_starts = np.asarray(self.document_starts, np.int64)

    def __repr__(self) -> str:
        return f"<Corpus of {self.n_tokens:,} tokens and {len(self.words):,} words>"

    def __getstate__(self) -> dict[str, Any]:
        """Another process is sent the text itself, as it cannot open a nameless file."""
        return vars(self) | {"blocks": partial(iter, list(self.blocks()))}

    def ids(self) -> Ids:
        """The whole text as one array, at 4 bytes a token."""
        return np.concatenate(list(self.blocks()))

    def openings(self) -> Iterator[tuple[Ids, Places]]:
        """Each block, with the places in it of the documents' first tokens."""
        return _located(self.blocks, self.document_starts)

    def excerpt(self, length: int = 30) -> str:
        """Some tokens from the middle of the text, as read: ``_`` is a gap, and ``|`` a stop.

        Examples
        --------
        >>> import helpers as h
        >>> h.read_corpus([["to", "be", "or"], ["not", "to", "be"]], min_count=2).excerpt()
        'to be _ | _ to be'
        """
        start = max(0, (self.n_tokens - whole("length", length)) // 2)
        part = self._parts(np.array([start, start + length]), np.array([True, False]))
        names = [*self.words, "_"]  # a gap is -1
        ids = part.ids()
        sentences = np.split(ids, np.flatnonzero(ids == STOP))
        spelled = (" ".join(names[i] for i in sentence if i != STOP) for sentence in sentences)
        return " | ".join(filter(None, spelled))

    def first(self, share: float) -> "Corpus":
        """The opening ``share`` of the text, with its own vocabulary at the same min count."""
        wanted = round(real("share", share, most=1, positive=True) * self.n_tokens)

        def blocks() -> Iterator[Ids]:
            left = wanted
            for block in self.blocks():
                places = np.flatnonzero(block != STOP)
                if len(places) > left:
                    yield block[: places[left]]
                    return
                left -= len(places)
                yield block

        starts = self.document_starts[self.document_starts < wanted]
        return from_ids(self.words, blocks, self.min_count, starts)

    def without_repeats(self) -> "Corpus":
        """The text with each repeated passage once, and its own vocabulary at the same min count.

        A sentence or a document is a repeat if it has 8 words of the vocabulary or more and came
        before. A shorter sentence is one only as part of a repeated passage of that length. The
        share left out is ``1 - once.n_tokens / corpus.n_tokens``.

        Examples
        --------
        >>> import helpers as h
        >>> advert = "click here to read more of our stories".split()
        >>> corpus = h.read_corpus([advert, ["yes"], ["no"], advert, ["yes"]], min_count=1)
        >>> corpus.without_repeats().excerpt()
        'click here to read more of our stories | yes | no | yes'
        """
        starts, original, _ = find_copies(self.blocks(), self.document_starts)
        once = self._parts(starts, original == np.arange(len(original)))
        return from_ids(self.words, once.blocks, self.min_count, once.document_starts)

    def half(self, which: int, seed: int = 0, by: str = "sentence") -> "Corpus":
        """Half 0 or half 1 of the text. Both keep this corpus's ids, and share no copied passage.

        By ``"sentence"``, a coin sends each sentence to one half, and its copies follow it. A
        sentence of over 1,000 tokens is cut, so that a text with no stops splits too.

        By ``"document"``, whole documents are dealt out at random with their copies, as many to one
        half as to the other: use it for pairs that cross stops. A passage that repeats one of the
        other half becomes gaps. ``without_repeats`` says what counts as a copy.
        """
        which = whole("which", which, 0, 1)
        rng = np.random.default_rng(whole("seed", seed, 0))
        one_of("by", by, ("sentence", "document"))
        copies = find_copies(self.blocks(), self.document_starts)
        if by == "document":
            return self._half_by_document(which, rng, copies)
        coins = rng.random(1 + len(copies.sentence_starts))[1:] < 0.5
        return self._parts(copies.sentence_starts, coins[copies.original_sentence] == which)

    def _half_by_document(self, which: int, rng: np.random.Generator, copies: Copies) -> "Corpus":
        distinct, kind = np.unique(copies.original_document, return_inverse=True)
        if len(distinct) < 2:
            raise InputError(
                "The text is one document, copies apart, which cannot be halved by document. Give "
                'a folder of files or JSON lines with a document in each row, or use by="sentence".'
            )
        sides = (rng.permutation(len(distinct)) % 2)[kind]
        document = self.document_starts.searchsorted(copies.sentence_starts, "right") - 1
        strays = sides[document] != sides[document[copies.original_sentence]]

        def blocks() -> Iterator[Ids]:
            for block, _, stray in _flagged(self.blocks, copies.sentence_starts, strays):
                yield np.where(stray & (block != STOP), GAP, block)

        return replace(self, blocks=blocks)._parts(self.document_starts, sides == which)

    def _parts(self, starts: Places, wanted: Flags) -> "Corpus":
        """The wanted ones of the parts that begin at these tokens, with a stop at each seam."""

        def blocks() -> Iterator[Ids]:
            for block, seams, kept in _flagged(self.blocks, starts, wanted):
                yield np.insert(block, seams, STOP)[np.insert(kept, seams, kept[seams])]

        flagged = zip(_flagged(self.blocks, starts, wanted), self.openings(), strict=True)
        tokens = ((kept & (block != STOP), opening) for (block, _, kept), (_, opening) in flagged)
        word_counts, n_tokens = tally(blocks, len(self.words))
        return Corpus(self.words, word_counts, n_tokens, self.min_count, blocks, starts_of(tokens))

    def shuffled(self, seed: int = 0, within: str = "text") -> "Corpus":
        """The same tokens in random order, in sentences of the same lengths. Held in memory.

        With ``within="document"`` each token stays in its document, which keeps its topic.
        """
        rng, ids = np.random.default_rng(whole("seed", seed, 0)), self.ids()
        apart = one_of("within", within, ("text", "document")) == "document"
        tokens = ids[ids != STOP]
        for part in np.split(tokens, self.document_starts[1:] if apart else []):
            rng.shuffle(part)
        ids[ids != STOP] = tokens
        return self.rewritten(ids)

    def top(self, n: int) -> "Corpus":
        """The same text in its first ``n`` words, or in all if there are fewer. Others are gaps."""
        return self.select(self.words[: whole("n", n)])

    def select(self, words: list[str]) -> "Corpus":
        """The same text in another vocabulary, whose order gives the ids. Other words are gaps."""
        words = list(dict.fromkeys(word_list("words", words)))
        index = {word: i for i, word in enumerate(words)}
        seen = dict(zip(self.words, self.word_counts.tolist(), strict=True))
        counts = np.array([seen.get(word, 0) for word in words], np.int64)
        # Negative ids index from the end, so stops and gaps stay what they are.
        new_ids = np.array([*(index.get(word, GAP) for word in self.words), STOP, GAP], np.int32)
        return replace(
            self, words=words, word_counts=counts, blocks=lambda: map(new_ids.take, self.blocks())
        )

    def rewritten(self, ids: Ids) -> "Corpus":
        """Another text in this vocabulary, from a copy of ``ids()`` whose words were changed."""
        blocks, starts = [ids].__iter__, self.document_starts
        return Corpus(self.words, *tally(blocks, len(self.words)), self.min_count, blocks, starts)


def _located(blocks: Blocks, tokens: Places) -> Iterator[tuple[Ids, Places]]:
    """Each block, with the places in it of the tokens that have these numbers."""
    seen = 0
    for block in blocks():
        places = np.flatnonzero(block != STOP)
        low, high = tokens.searchsorted([seen, seen + len(places)])
        yield block, places[tokens[low:high] - seen]
        seen += len(places)


def _flagged(blocks: Blocks, starts: Places, flags: Flags) -> Iterator[tuple[Ids, Places, Flags]]:
    """Each block, the places where the flag changes, and for each id the flag of its part."""
    changes = starts[np.diff(flags, prepend=False)]
    passed = 0
    for block, seams in _located(blocks, changes):
        raised = (passed + np.arange(len(seams) + 1)) % 2 == 1
        yield block, seams, np.repeat(raised, np.diff(seams, prepend=0, append=len(block)))
        passed += len(seams)


def default_min_count(n_tokens: int) -> int:
    """√tokens / 30 to one digit: 50 for two million tokens, the paper's 1,000 from a billion."""
    return min(1000, max(1, int(float(f"{math.sqrt(n_tokens) / 30:.0e}"))))


def ranking(words: Sequence[str], counts: NDArray[np.int64], min_count: int) -> list[int]:
    """The positions of the words that reach ``min_count``: commonest first, ties by code point."""
    kept = sorted(np.flatnonzero(counts >= min_count).tolist(), key=words.__getitem__)
    if min_count and not kept:
        raise InputError(
            f"No word reaches min count {min_count:,}: the commonest occurs "
            f"{counts.max(initial=0):,} times. Lower min_count (--min-count), or give more text."
        )
    return sorted(kept, key=(-counts).tolist().__getitem__)


def tally(blocks: Blocks, n_words: int) -> tuple[NDArray[np.int64], int]:
    """How often each id occurs, and the number of tokens."""
    counts = np.zeros(n_words + 2, np.int64)
    for block in blocks():
        counts += np.bincount(block - STOP, minlength=n_words + 2)
    return counts[2:], int(counts[1:].sum())


def starts_of(parts: Iterable[tuple[Flags, Places]]) -> Places:
    """``document_starts``, given for each block which ids are tokens and where documents open."""
    seen, found = 0, [np.zeros(1, np.int64)]
    for is_token, opening in parts:
        before = np.flatnonzero(is_token[: opening.max(initial=0)])
        found.append(seen + before.searchsorted(opening))
        seen += int(np.count_nonzero(is_token))
    starts = np.unique(np.concatenate(found))
    return starts[starts < seen]


def from_ids(
    words: Sequence[str], blocks: Blocks, min_count: int, document_starts: ArrayLike = (0,)
) -> Corpus:
    """The corpus of a text that is already numbered, with its ids put in order of frequency."""
    text = Corpus(list(words), *tally(blocks, len(words)), min_count, blocks, document_starts)
    return text.select([words[i] for i in ranking(words, text.word_counts, min_count)])


class Spool:
    """Blocks of ids that can be replayed: the first from memory, the rest from a nameless file."""

    IN_MEMORY = 1 << 25  # bytes

    def __init__(self) -> None:
        self._folder, self._size = cache_folder("spool"), 0
        with explained(f"{self._folder}: cannot write there", MORE_ROOM):
            self._file = tempfile.TemporaryFile(dir=self._folder)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def keep(self, block: Ids) -> Callable[[], Ids]:
        """Write a block, and return a function that reads it back."""
        self._size += block.nbytes
        if self._size <= self.IN_MEMORY or not len(block):
            return lambda: block
        with explained(f"{self._folder}: cannot hold the text, at 4 bytes a token", MORE_ROOM):
            self._file.write(block.data)
            self._file.flush()
        offset, size = self._file.tell() - block.nbytes, len(block)
        # Threads and forks share a file's position. A map does not use it.
        return lambda: np.asarray(np.memmap(self._file, np.int32, "r", offset, size))
