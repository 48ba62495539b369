"""Theorem 5's three laws, put to counts and vectors by regression. Chapter 9 reads the results."""

import math
import warnings
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers._jit import in_threads, kernel
from helpers.claims.intervals import LineSums
from helpers.errors import InputError, flag, real, whole
from helpers.text.counts import Counts, Floats, Pairs, require_pairs
from helpers.vectors.table import Vectors


class Observed(NamedTuple):
    """Observed unordered pairs, as arrays of one length, with both sides of Eqs. 23 and 25."""

    i: NDArray[Any]  #: the id of the rarer word
    j: NDArray[Any]  #: the id of the commoner word
    x: NDArray[Any]  #: their count
    log_p: Floats  #: log p(w, w')
    pmi: Floats
    sum_norm: Floats  #: ‖v + v'‖²
    dot: Floats  #: ⟨v, v'⟩


def regress(
    counts: Counts,
    vectors: Vectors,
    scale: str = "dimension",
    *,
    top_words: int | None = None,
    max_pmi: float | None = None,
    least_count: float = 0,
    intervals: bool = False,
) -> pd.DataFrame:
    """Fit Eqs. 23, 24 and 25 by unweighted least squares, as in Tables 2, 3 and 4.

    Pairs are the observed unordered ones, a word with itself included. Words without a vector are
    left out: a warning says how many, and so does ``frame.attrs["missing_words"]``. Frequency alone
    earns a high correlation in Eq. 25, so compare vectors by ``beyond_frequency``.

    Parameters
    ----------
    scale
        How vectors are scaled first: see ``Vectors.scaled``. Every slope depends on it.
    top_words
        Fit Eq. 24 on this many of the commonest words, like Table 3's partial rows.
    max_pmi
        Keep only the pairs with a lower PMI, like Table 4's partial rows.
    least_count
        Keep only the pairs seen this often.
    intervals
        Add ``pearson_low``, ``pearson_high``, and likewise for the slope and the intercept: 95%
        intervals that allow for pairs sharing words.

    Returns
    -------
    DataFrame
        Rows ``pair`` (log p(w, w') on ‖v + v'‖²), ``word`` (log p(w) on ‖v‖²) and ``pmi`` (PMI on
        ⟨v, v'⟩). Columns ``pearson``, ``slope``, ``intercept``, ``r2``, ``n`` and ``theory_slope``.
        What a constant variable leaves undefined is NaN. Lengths that agree to a thousandth count
        as constant, since that is what rounding leaves of unit vectors.

    Examples
    --------
    >>> import helpers as h
    >>> corpus, truth = h.simulate(100, 10, 500_000)
    >>> fit = h.regress(h.count_pairs(corpus, window=10), truth, scale="raw")
    >>> bool(fit.loc["pmi", "pearson"] > 0.9), fit["theory_slope"].tolist()
    (True, [0.05, 0.05, 0.1])
    """
    pmi_limit = math.inf if max_pmi is None else real("max_pmi", max_pmi)
    least_count = real("least_count", least_count, 0)
    array, known = aligned(counts, vectors, scale)
    n_words = len(known) if flag("intervals", intervals) else 0  # 0 keeps no sums by word
    pair, word, pmi = LineSums(n_words), LineSums(n_words), LineSums(n_words)
    for part in _observed(counts, array, known):
        kept = (part.pmi < pmi_limit) & (part.x >= least_count)
        pair.add_points(part.i[kept], part.j[kept], part.sum_norm[kept], part.log_p[kept])
        pmi.add_points(part.i[kept], part.j[kept], part.dot[kept], part.pmi[kept])
    words = np.flatnonzero(known & (counts.word_counts > 0))
    if top_words is not None:
        words = words[: whole("top_words", top_words)]
    word.add_points(words, words, (array[words] ** 2).sum(axis=1), counts.log_p[words])

    fits = {"pair": pair.fit(), "word": word.fit(rounding=1e-3), "pmi": pmi.fit()}
    table = pd.DataFrame.from_dict(fits, orient="index")
    frame = table.map(attrgetter("value"))
    frame["r2"] = frame["pearson"] ** 2
    frame["n"] = [int(line.total[0]) for line in (pair, word, pmi)]
    frame["theory_slope"] = np.array([0.5, 0.5, 1]) / vectors.dim
    if intervals:
        for end in "low", "high":
            frame = frame.join(table.map(attrgetter(end)).add_suffix(f"_{end}"))
    frame.attrs["missing_words"] = int((~known).sum())
    return frame


def observed_pairs(counts: Counts, vectors: Vectors, scale: str = "dimension") -> Observed:
    """The points to which ``regress`` fits Eqs. 23 and 25, for plotting."""
    parts = zip(*_observed(counts, *aligned(counts, vectors, scale, warn=False)), strict=True)
    return Observed(*map(np.concatenate, parts))


def aligned(
    counts: Counts, vectors: Vectors, scale: str = "dimension", warn: bool = True
) -> tuple[Floats, NDArray[np.bool_]]:
    """The scaled vectors in the order of the counts' ids, and which words have one."""
    if not (isinstance(counts, Counts) and isinstance(vectors, Vectors)):
        raise InputError(f"Give Counts, then Vectors, not {counts!r:.50} and {vectors!r:.50}.")
    known = np.array([word in vectors for word in counts.words])
    if not known.any():
        raise InputError(coverage(counts.words, vectors))
    if warn and not known.all():
        warnings.warn(coverage(counts.words, vectors), stacklevel=3)
    array = np.zeros((len(known), vectors.dim))
    array[known] = vectors.select(counts.words).scaled(scale).array
    return array, known


def coverage(words: Iterable[str], vectors: Vectors) -> str:
    """A sentence on how many of the words have a vector, with examples if very few have."""
    words = list(words)
    missing = [word for word in words if word not in vectors]
    text = f"The vectors cover {len(words) - len(missing):,} of the corpus's {len(words):,} words"
    if not missing:
        return f"{text}."
    text += f"; {len(missing):,} without a vector are left out."
    if len(words) - len(missing) < max(2, len(words) / 20) and vectors.words:
        text += f" The corpus has words like {missing[0]!r}, and the vectors {vectors.words[0]!r}."
    return text


def _observed(counts: Counts, array: Floats, known: NDArray[np.bool_]) -> Iterator[Observed]:
    norms = (array**2).sum(axis=1)

    def measured(chunk: Pairs) -> Observed:
        both = known[chunk[0]] & known[chunk[1]]
        i, j, x = (column[both] for column in chunk)
        dot, log_p = pair_dots(array, i, j), np.log(x / counts.total)
        return Observed(i, j, x, log_p, counts.pmi_of(i, j, x), norms[i] + norms[j] + 2 * dot, dot)

    return in_threads(measured, require_pairs(counts).chunks(1 << 17))


@kernel
def pair_dots(array: Floats, i: Any, j: Any) -> Floats:
    """⟨array[i], array[j]⟩ for each pair, without gathering the rows."""
    dots = np.empty(len(i))
    for pair in range(len(i)):
        u, v, dot = array[i[pair]], array[j[pair]], 0.0
        for k in range(len(u)):
            dot += u[k] * v[k]
        dots[pair] = dot
    return dots
