"""A test of Eq. 25 that knowing the words' frequencies cannot pass. Chapter 9 shows the need."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import cg

from helpers.claims.intervals import Estimate, LineSums, correlation
from helpers.claims.laws import aligned, observed_pairs, pair_dots
from helpers.errors import real, whole
from helpers.text.counts import Counts, Floats, half_count_pmi, require_pairs
from helpers.vectors.table import Vectors

ROUNDING = 1e-6  # a remainder this small, beside the whole, is float32's rounding


def beyond_frequency(
    counts: Counts, vectors: Vectors, *, top_words: int = 3000, least_expected: float = 5
) -> pd.Series:
    """The correlation of PMI with ⟨v, v'⟩, once what frequency explains is taken out of both.

    Pairs of two different words are chosen by the count E that chance would give them, seen or
    not, and their PMI is log((X + ½) / (E + ½)). From PMI and from the scalar product, least
    squares removes one effect for each word and a multiple of log p(w) · log p(w').

    Score vectors on other text than they were trained on, or they also earn for fitting noise.

    Parameters
    ----------
    top_words
        Use this many of the commonest words that have a vector.
    least_expected
        Use the pairs whose E is at least this.

    Returns
    -------
    Series
        ``pearson``; ``low`` and ``high``, a 95% interval that allows for pairs sharing words; and
        ``n``, the number of pairs. The score is 0 if frequency leaves nothing of the scalar
        products, and NaN if there are too few pairs to say.

    Examples
    --------
    >>> import helpers as h
    >>> corpus, truth = h.simulate(100, 10, 500_000)
    >>> counts = h.count_pairs(corpus, window=10)
    >>> only_frequency = h.Vectors(counts.words, -counts.log_p[:, None])
    >>> scores = [h.beyond_frequency(counts, v)["pearson"] for v in (truth, only_frequency)]
    >>> [round(float(score), 1) for score in scores]
    [1.0, 0.0]
    """
    array, known = aligned(counts, vectors)
    log_p = require_pairs(counts).log_p
    ids = np.argsort(-log_p, kind="stable")
    ids = ids[known[ids]][: whole("top_words", top_words, 2)]
    least = np.log(real("least_expected", least_expected, positive=True) / counts.total)

    # Words come commonest first, so each one's partners are the first so many of those before it.
    partners = np.searchsorted(-log_p[ids], log_p[ids] - least, side="right")
    partners = np.minimum(partners, np.arange(len(ids)))
    a = np.repeat(np.arange(len(ids)), partners)
    b = np.arange(len(a)) - np.repeat(partners.cumsum() - partners, partners)
    i, j = np.maximum(ids[a], ids[b]), np.minimum(ids[a], ids[b])

    score = Estimate(np.nan, np.nan, np.nan)
    free = len(a) - np.count_nonzero(partners) - 2  # pairs, less the effects fitted
    if free > 3:
        pmi = half_count_pmi(counts.lower[i, j], counts.total * np.exp(log_p[i] + log_p[j]))
        x, y = _remainders(a, b, log_p[i] * log_p[j], pair_dots(array, i, j), pmi)
        line = LineSums(len(ids)).add_points(a, b, x, y)
        score = line.fit(inflation=len(a) / free)["pearson"] if x.any() else Estimate(0, 0, 0)
    return pd.Series([*score, len(a)], ["pearson", "low", "high", "n"], float)


def scores_without_words(counts: Counts, vectors: Vectors, parts: int = 10) -> Floats:
    """The score ``beyond_frequency`` as each part of the words is left out, for a jackknife.

    Words are dealt to the parts by rank. Two scores on the same words move together, so their
    difference needs this and not their own intervals.
    """
    ranks = np.arange(len(counts.words))
    scores = []
    for part in range(parts):
        kept = ranks[ranks % parts != part]
        fewer = replace(
            counts,
            words=[counts.words[rank] for rank in kept],
            word_counts=counts.word_counts[kept],
            lower=counts.lower[kept][:, kept],
        )
        scores.append(beyond_frequency(fewer, vectors)["pearson"])
    return np.array(scores)


def unselected_correlation(counts: Counts, vectors: Vectors, least_expected: float = 5) -> Estimate:
    """Eq. 25's correlation over the pairs that chance alone would bring together so often.

    Nearly all of those occur, so keeping only the observed ones selects next to nothing.
    """
    pairs = observed_pairs(counts, vectors)
    kept = pairs.x / np.exp(pairs.pmi) >= least_expected
    return correlation(pairs.i[kept], pairs.j[kept], pairs.dot[kept], pairs.pmi[kept])


def _remainders(a: Any, b: Any, product: Floats, *columns: Floats) -> list[Floats]:
    """Each column, less its least-squares fit by an effect of a, an effect of b and ``product``."""
    # A row for each pair, with a 1 under each of its two words.
    words, row_starts = np.column_stack([a, b]).ravel(), np.arange(0, 2 * len(a) + 1, 2)
    design = sparse.csr_array((np.ones(len(words)), words, row_starts))
    normal = design.T @ design
    scaling = sparse.diags_array(1 / normal.diagonal())

    def without_words(column: Floats) -> Floats:
        effects, _ = cg(normal, design.T @ column, rtol=1e-12, M=scaling)
        return _rounded(column - design @ effects, column)

    along = without_words(product)
    along /= np.linalg.norm(along) or 1
    remainders = []
    for column in columns:
        rest = without_words(column)
        remainders.append(_rounded(rest - along * (along @ rest), column))
    return remainders


def _rounded(rest: Floats, column: Floats) -> Floats:
    """What is left of a column, or zeros if that is no more than rounding."""
    return np.asarray(rest * (np.linalg.norm(rest) > ROUNDING * np.linalg.norm(column)))
