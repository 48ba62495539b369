"""The figures of Chapters 6, 12 and 13 that take typed words. ``answers.js`` has their twins."""

from collections.abc import Iterable

import numpy as np

from helpers import show
from helpers.claims.distance_tables import BANDS, band_tables
from helpers.claims.pair_stories import ordered_pmi
from helpers.show.boxes import opening_words, sentence, word_box, word_figure
from helpers.show.drawings import analogies, distance, psd
from helpers.show.figures import Part
from helpers.show.markup import Html
from helpers.text.corpus import Corpus
from helpers.text.counts import Counts
from helpers.vectors.table import Vectors

MOST_VECTORS = 5_000  # a page loads them all
NO_DIRECTION = "A vector of length zero has no neighbours."
STEPS, UNIT = 8, 80  # a reach travels as one byte: 8 steps to a doubling, and 80 stands for 1


def nearest_box(vectors: Vectors, rare: Iterable[str] = (), *, caption: str) -> None:
    """A box for a word, above its nearest words among the 5,000 commonest."""
    vectors = vectors.select(vectors.words[:MOST_VECTORS])
    (start,) = opening_words(vectors.words, "king")

    def nearest(word: str) -> tuple[Part, ...]:
        if not vectors[word].any():
            return (sentence(NO_DIRECTION),)
        found = vectors.nearest(word)
        listed = ", ".join(found.index[:3])
        return analogies.neighbours(found), sentence(f"Nearest to “{word}”: {listed}.")

    word_figure(
        nearest,
        {"word": word_box("Word", vectors.words, start)},
        tables={"vector": vectors.array},
        rare=rare,
        caption=caption,
        alt="Ten bars, for the cosines of the ten nearest words.",
    )


def analogy_box(vectors: Vectors, rare: Iterable[str] = (), *, caption: str) -> None:
    """Three boxes for the words of an analogy, above its parallelogram and its best answers."""
    vectors = vectors.select(vectors.words[:MOST_VECTORS])
    starts = opening_words(vectors.words, "france french germany")
    labels = {"a": "a", "b": "is to b", "e": "as e is to ?"}

    def analogy(a: str, b: str, e: str) -> tuple[Part, ...]:
        if not all(vectors[word].any() for word in (a, b, e)):
            return (sentence(NO_DIRECTION),)
        found = vectors.analogy(a, b, e, n=5)
        best = found.index[0]
        scores = ", ".join(f"{word} {cosine:.2f}" for word, cosine in found.items())
        return (
            analogies.parallelogram(vectors, [a, b, e, best]),
            sentence(f"“{a}” is to “{b}” as “{e}” is to “{best}”."),
            sentence(f"Cosines with the target: {scores}."),
        )

    word_figure(
        analogy,
        {
            key: word_box(label, vectors.words, start)
            for (key, label), start in zip(labels.items(), starts, strict=True)
        },
        tables={"vector": vectors.array},
        rare=rare,
        caption=caption,
        alt="Two parallel arrows that make a parallelogram, and the word nearest its last corner.",
    )


def two_word_box(counts: Counts, rare: Iterable[str] = (), *, caption: str) -> None:
    """Two boxes for words and a slider for the shift, above the words' test of Eq. 44."""
    starts = opening_words(counts.words, "of the")

    def two_words(first: str, second: str, beta: float) -> tuple[Part, ...]:
        *panels, outcome = psd.two_words(psd.pair_entries(counts, first, second), beta)
        return *panels, _tally(counts, first, second), sentence(outcome)

    shift = psd.first_shift(psd.pair_entries(counts, *starts))
    word_figure(
        two_words,
        {
            "first": word_box("first word", counts.words, starts[0]),
            "second": word_box("second word", counts.words, starts[1]),
            "beta": show.slider("shift β", -20, 0, 0.5, start=shift),
        },
        tables={"counts": counts.lower, "share": np.exp(counts.log_p)},
        settings={"total": counts.total},
        rare=rare,
        caption=caption,
        alt="An arrow, a half circle and an upright line that misses it, beside a curve of the "
        "required cosine against the shift.",
    )


def _tally(counts: Counts, first: str, second: str) -> Html:
    """The three counts of Eq. 44, and whether they obey it."""
    if first == second:
        return sentence("A word with itself always obeys Eq. 44.")
    meetings = counts[first, second]
    repeats = [counts[word, word] // 2 for word in (first, second)]
    allowed = int(2 * np.sqrt(max(repeats[0], 1) * max(repeats[1], 1)))
    verdict = "fails" if meetings > allowed else "passes"
    return sentence(
        f"“{first}” repeats {_times(repeats[0])} and “{second}” {_times(repeats[1])}, so Eq. 44, "
        f"in which a repeat counts twice, allows {allowed:,} meetings. "
        f"They meet {_times(meetings)}: the pair {verdict}."
    )


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


def distance_box(
    corpus: Corpus, rare: Iterable[str] = (), seed: int = 0, *, caption: str, words: int = 750
) -> None:
    """Two boxes for words, above their PMI against distance, in both orders."""
    known = corpus.words[:words]
    index = {word: row for row, word in enumerate(known)}
    starts = opening_words(known, "of the")

    # Indexed by the earlier word, the band and the later word
    seen = np.zeros((len(known), len(BANDS), len(known)), np.int64)
    pmi, reach = np.zeros((2, *seen.shape), np.float32)
    for band, groups in enumerate(band_tables(corpus, BANDS, words, seed)):
        seen[:, band] = groups.sum(axis=(0, 1))
        pmi[:, band], reach[:, band] = ordered_pmi(groups)

    def pair(first: str, second: str) -> tuple[Part, ...]:
        i, j = index[first], index[second]
        curves = [
            (f"{first} … {second}", pmi[i, :, j], reach[i, :, j]),
            (f"{second} … {first}", pmi[j, :, i], reach[j, :, i]),
        ]
        tally = f"“{first} {second}” {seen[i, 0, j]:,}, “{second} {first}” {seen[j, 0, i]:,}"
        return distance.pair_curves(curves), sentence(f"Seen side by side: {tally}.")

    # Whole numbers pack far smaller than the PMI, which the page works out again from them.
    totals = np.where(np.isnan(pmi[0, :, 0]), np.nan, seen.sum(axis=(0, 2)))
    levels = np.log2(np.nan_to_num(reach, nan=1)) * STEPS + UNIT
    word_figure(
        pair,
        {
            "first": word_box("first word", known, starts[0]),
            "second": word_box("second word", known, starts[1]),
        },
        tables={
            "seen": seen,
            "earlier": seen.sum(axis=2) / totals,
            "later": seen.sum(axis=0).T,
            "reach": levels.round().clip(0, 255).astype(np.uint8),
        },
        settings={"steps": STEPS, "unit": UNIT},
        rare=rare,
        caption=caption,
        alt="Two curves of PMI against distance, which start apart and then come together.",
    )
