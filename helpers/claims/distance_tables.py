"""Ordered pairs of words, counted by band of distances and by independent group of the text."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from helpers._jit import inlined, kernel, progress
from helpers.errors import MAX_WINDOW, InputError, check_dense, whole
from helpers.text.corpus import STOP, Corpus

Band = tuple[int, int]
Tables = NDArray[np.signedinteger[Any]]

#: The book's bands of distances, as (nearest, farthest).
BANDS = ((1, 1), (2, 2), (3, 4), (5, 8), (9, 16), (33, 40), (129, 136), (513, 520))
GROUPS = 10  # in each half
PASSAGE = 32  # words that one hash covers
BATCH = 1 << 19  # tokens taken from the corpus at a time
REMEMBERED = 1 << 24  # runs of words, at most
LOW_BITS = 0xFFFFFFFF


class Stretch(NamedTuple):
    """Some consecutive tokens, and the whole parts that lie among them."""

    codes: NDArray[np.uint16]  #: 0 for a gap, else the word's id + 1
    depths: NDArray[np.int64]  #: the tokens before each one in its document
    parts: NDArray[np.int64]  #: a row for each part: its start, its end, and its lot from 0 to 19


def band_tables(
    corpus: Corpus,
    bands: Iterable[Band] | None = None,
    words: int = 500,
    seed: int = 0,
    *,
    margin: int = 0,
    shuffle: bool = False,
) -> Tables:
    """Count ordered pairs for all bands in one pass, in two halves of ten groups each.

    A pair may cross the end of a sentence, but not the end of a document. The tables take
    80 × bands × words² bytes, or twice that where a count could overflow.

    Parameters
    ----------
    corpus, bands, words, seed
        As in ``by_distance``.
    margin
        Leave out the pairs that end among a document's first so many tokens.
    shuffle
        Shuffle each part once it is dealt, for a control whose groups match the real text's.

    Returns
    -------
    ndarray
        Counts, indexed by band, half, group, the earlier word's id and the later word's id.

    Notes
    -----
    The text is dealt out by its content, so that copies land together. All sums and products
    here are modulo 2³².

    1. A token's *code* is its id + 1, or 0 if it is not among the ``words``. Stops are skipped.
    2. Its *hash* is ``mix(Σ code[t − j] × 1000003ʲ + mix(seed))``, over the last 32 tokens of its
       document, j = 0 to 31, or as many as there are. ``mix`` is MurmurHash3's 32-bit finaliser.
    3. Let L be ``n_tokens // 100``, kept between 400 and 40,000. A document of at most L tokens
       is one *part*. A longer one is cut after each token whose hash is a multiple of ``L // 4``,
       and whenever a part reaches 4L tokens.
    4. A part's *lot* is its least hash, modulo 20. Hashes of fewer than 32 tokens are passed
       over, except at the part's last token. Lots 0 to 9 are the groups of the first half.
    5. Then, with gaps skipped, any run of 32 words within a part that repeats an earlier such run
       becomes gaps. So a passage pasted into many documents counts once. Runs are remembered in
       64 MB, which starts to forget after about ten million words.
    6. A pair is counted in the part that holds its later word.

    Examples
    --------
    >>> import helpers as h
    >>> from helpers.claims.distance_tables import band_tables
    >>> tables = band_tables(h.read_corpus([list("aaab")], min_count=1), [(1, 1), (2, 3)])
    >>> tables.sum(axis=(1, 2)).tolist()
    [[[2, 1], [0, 0]], [[1, 2], [0, 0]]]
    """
    if not isinstance(corpus, Corpus):
        raise InputError(
            f"Distances need the text itself, as read_corpus returns it, not {corpus!r:.50}."
        )
    limits = np.array(checked_bands(bands))
    n_words = min(whole("words", words, 2), len(corpus.words))
    seed, margin = whole("seed", seed, 0) & LOW_BITS, whole("margin", margin, 0)

    widest = int(np.ptp(limits, axis=1).max()) + 1
    kind = np.dtype(np.int32 if corpus.n_tokens * widest < 2**30 else np.int64)
    shape = (len(limits), 2 * GROUPS, n_words + 1, n_words + 1)
    size = int(np.prod(shape)) * kind.itemsize // 8
    check_dense("Counting by distance", size, "Take fewer words, or fewer bands at a time.")

    tables = np.zeros(shape, kind)
    rng = np.random.default_rng(seed)
    for stretch in _stretches(corpus, n_words, int(limits.max()), seed):
        if shuffle:
            for start, end, _ in stretch.parts:
                rng.shuffle(stretch.codes[start:end])
        _count(*stretch, limits, margin, tables)
    by_half = tables.reshape(len(limits), 2, GROUPS, n_words + 1, n_words + 1)
    return by_half[..., 1:, 1:].swapaxes(-1, -2)


def checked_bands(bands: Iterable[Band] | None) -> list[Band]:
    """The bands as a list of ``(nearest, farthest)``, or the book's eight if none are given."""
    try:
        pairs = [(nearest, farthest) for nearest, farthest in (BANDS if bands is None else bands)]
    except (TypeError, ValueError):
        pairs = []
    if not pairs:
        raise InputError(
            "bands must be a list of (nearest, farthest), such as [(1, 1), (33, 40)], "
            f"not {bands!r:.60}."
        )
    return [
        (
            whole("A band's nearest distance", nearest, 1, MAX_WINDOW),
            whole("A band's farthest distance", farthest, nearest, MAX_WINDOW),
        )
        for nearest, farthest in pairs
    ]


def band_name(nearest: int, farthest: int) -> str:
    """A band as a label, such as "1" or "33–40"."""
    return str(nearest) if nearest == farthest else f"{nearest}–{farthest}"


def _codes(corpus: Corpus, n_words: int) -> Iterator[NDArray[np.uint16]]:
    """The codes of the text's tokens, a batch at a time."""
    with progress("Counting by distance", corpus.n_tokens, "tokens") as bar:
        for block in corpus.blocks():
            for start in range(0, len(block), BATCH):
                ids = block[start : start + BATCH]
                ids = ids[ids != STOP]
                yield np.where(ids < n_words, ids + 1, 0).astype(np.uint16)
                bar.update(len(ids))


def _stretches(corpus: Corpus, n_words: int, farthest: int, seed: int) -> Iterator[Stretch]:
    """The text in overlapping stretches. Each part comes once, with the tokens that it needs."""
    longest = min(max(corpus.n_tokens // 100, 400), 40_000)
    starts = corpus.document_starts
    seen = np.zeros(min(REMEMBERED, 8 << int(corpus.n_tokens).bit_length()), np.uint32)
    codes = kept = np.zeros(0, np.uint16)  # kept has gaps for what is repeated
    offset = 0  # the place of codes[0] in the text
    done = 0  # how many of the codes lie in parts that were already given out
    for batch in _codes(corpus, n_words):
        codes, kept = np.concatenate([codes, batch]), np.concatenate([kept, batch])
        end = offset + len(codes)
        first, last = starts.searchsorted(offset, "right") - 1, starts.searchsorted(end)
        closing = starts[last] if last < len(starts) else corpus.n_tokens
        edges = np.append(starts[first:last], closing)
        present = np.diff(edges.clip(offset, end))
        depths = np.arange(offset, end) - np.repeat(edges[:-1], present)
        lengths = np.repeat(np.diff(edges), present)

        parts = _cut(_hashes(codes, depths, seed), depths, lengths, done, longest)
        _blank_repeats(kept, parts, seen)
        yield Stretch(kept, depths, parts)

        done = int(parts[-1, 1]) if len(parts) else done
        spent = max(done - max(farthest, PASSAGE), 0)
        codes, kept = codes[spent:], kept[spent:]
        offset, done = offset + spent, done - spent


@kernel
def _mix(x: int) -> int:
    """MurmurHash3's finaliser, by Austin Appleby: each bit of x stirs all 32."""
    x = ((x ^ (x >> 16)) * 0x85EBCA6B) & LOW_BITS
    x = ((x ^ (x >> 13)) * 0xC2B2AE35) & LOW_BITS
    return x ^ (x >> 16)


@kernel
def _hashes(codes: Any, depths: Any, seed: int) -> Any:
    """For each token, a hash of the passage that ends with it."""
    base, leaving = 1_000_003, 1
    for _ in range(PASSAGE):
        leaving = (leaving * base) & LOW_BITS
    hashes = np.empty(len(codes), np.uint32)
    total, salt = 0, _mix(seed)
    for place in range(len(codes)):
        total = (total * base if depths[place] else 0) + codes[place]
        if min(depths[place], place) >= PASSAGE:
            total -= leaving * codes[place - PASSAGE]
        total &= LOW_BITS
        hashes[place] = _mix((total + salt) & LOW_BITS)
    return hashes


@kernel
def _cut(hashes: Any, depths: Any, lengths: Any, start: int, longest: int) -> Any:
    """The whole parts from ``start`` on. ``lengths`` has the length of each token's document."""
    parts = np.empty((len(hashes), 3), np.int64)
    found, least, spacing = 0, LOW_BITS, np.uint32(longest // 4)
    for place in range(start, len(hashes)):
        closes = depths[place] + 1 == lengths[place]
        if lengths[place] > longest:
            closes |= hashes[place] % spacing == 0 or place + 1 - start == 4 * longest
        if closes or depths[place] + 1 >= PASSAGE:
            least = min(least, hashes[place])
        if closes:
            parts[found, 0], parts[found, 1] = start, place + 1
            parts[found, 2] = least % (2 * GROUPS)
            found, least, start = found + 1, LOW_BITS, place + 1
    return parts[:found]


@kernel
def _blank_repeats(codes: Any, parts: Any, seen: Any) -> None:
    """Make gaps of each run of words whose 64-bit hash is in ``seen``, and add the others to it."""
    base, leaving = np.uint64(0x9E3779B97F4A7C15), np.uint64(1)
    for _ in range(PASSAGE):
        leaving *= base
    places, words = np.empty(len(codes), np.int64), np.empty(len(codes), np.uint64)
    for part in range(len(parts)):
        size = 0
        for place in range(parts[part, 0], parts[part, 1]):
            places[size], words[size] = place, codes[place]
            size += codes[place] > 0
        total, blanked = np.uint64(0), 0
        for k in range(size):
            total = (total + words[k]) * base
            if k >= PASSAGE:
                total -= words[k - PASSAGE] * leaving * base
            if k + 1 >= PASSAGE and _was_seen(total, seen):
                for repeated in range(max(blanked, k + 1 - PASSAGE), k + 1):
                    codes[places[repeated]] = 0
                blanked = k + 1


@inlined
def _was_seen(key: Any, seen: Any) -> bool:
    """Look a hash up, and remember it. If eight slots in a row are taken, it evicts another."""
    home, mark = np.int64(key >> np.uint64(40)), np.uint32(key >> np.uint64(8)) | np.uint32(1)
    for probe in range(8):
        slot = (home + probe) & (len(seen) - 1)
        if seen[slot] == mark:
            return True
        if seen[slot] == 0:
            break
    else:
        slot = (home + (mark >> 1) % 8) & (len(seen) - 1)
    seen[slot] = mark
    return False


@kernel
def _count(codes: Any, depths: Any, parts: Any, bands: Any, margin: int, tables: Any) -> None:
    """Add each part's pairs to its lot's tables. The row is the later word, which stays cached."""
    for band in range(len(bands)):
        nearest, farthest = bands[band, 0], bands[band, 1]
        for part in range(len(parts)):
            table = tables[band, parts[part, 2]]
            for place in range(parts[part, 0], parts[part, 1]):
                later, depth = codes[np.uint64(place)], depths[np.uint64(place)]
                if later and depth >= margin:
                    for distance in range(nearest, min(farthest, depth) + 1):
                        table[later, codes[np.uint64(place - distance)]] += 1
