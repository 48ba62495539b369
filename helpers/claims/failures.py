"""How Eqs. 24 and 25 fare among common and among rare words: Figures 8 to 11, in Chapter 10."""

import numpy as np
import pandas as pd
from scipy import stats

from helpers.claims import intervals
from helpers.claims.intervals import Estimate
from helpers.claims.laws import observed_pairs
from helpers.errors import whole
from helpers.text.counts import Counts, Floats
from helpers.vectors.table import Vectors


def word_sides(counts: Counts, vectors: Vectors) -> tuple[Floats, Floats]:
    """‖v‖²/d and log p(w), which Eq. 24 ties together, for the words that occur, commonest first.

    The vectors are scaled so that the mean of ‖v‖²/d is 1.
    """
    scaled = vectors.select(counts.words).scaled()
    log_p = counts.log_p[[counts.index[word] for word in scaled.words]]
    occurs = np.isfinite(log_p)
    return (scaled.array[occurs] ** 2).mean(axis=1), log_p[occurs]


def fit_by_frequency(counts: Counts, vectors: Vectors) -> pd.DataFrame:
    """The line of log p(w) on ‖v‖²/d at each end of the vocabulary. Eq. 24 gives it a slope of ½.

    Returns
    -------
    DataFrame
        Rows ``commonest tenth``, ``rarer half`` and ``all``. Columns ``Pearson``, its interval's
        ``low`` and ``high``, ``slope`` and ``intercept``.
    """
    length, log_p = word_sides(counts, vectors)
    groups = {
        "commonest tenth": slice(len(length) // 10),
        "rarer half": slice(len(length) // 2, None),
        "all": slice(None),
    }
    rows = {}
    for name, group in groups.items():
        pearson = stats.pearsonr(length[group], log_p[group])
        line = stats.linregress(length[group], log_p[group])
        rows[name] = pearson.statistic, *pearson.confidence_interval(), line.slope, line.intercept
    columns = ["Pearson", "low", "high", "slope", "intercept"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("words")


def spread_ratio(counts: Counts, vectors: Vectors, seed: int = 0, draws: int = 400) -> Estimate:
    """The standard deviation of 2 log p(w) over that of ‖v‖²/d. Eq. 24 makes it 1, whatever Z is.

    The interval is a bootstrap over the words.
    """
    length, log_p = word_sides(counts, vectors)
    samples = np.random.default_rng(seed).integers(len(length), size=(draws, len(length)))
    ratios = [2 * log_p[sample].std() / length[sample].std() for sample in samples]
    low, high = np.quantile(ratios, [0.025, 0.975])
    return Estimate(float(2 * log_p.std() / length.std()), float(low), float(high))


def fit_within_rank(counts: Counts, vectors: Vectors, cut: int = 500) -> pd.DataFrame:
    """Eq. 25 on the observed pairs, with and without a cut-off on the words' ranks (Figure 11).

    Returns
    -------
    DataFrame
        For each ``measure`` and each choice of ``pairs``, a ``value``, ``low`` and ``high``. The
        measures are ``Pearson`` and ``error``, the root mean square of PMI − ⟨v, v'⟩/d. The pairs
        are ``both words common``, ``either word common`` and ``all pairs``, where a common word
        is one of the ``cut`` commonest.
    """
    pairs = observed_pairs(counts, vectors)
    choices = {
        "both words common": pairs.i < whole("cut", cut),
        "either word common": pairs.j < cut,
        "all pairs": np.ones(len(pairs.i), bool),
    }
    errors, correlations = {}, {}
    for name, kept in choices.items():
        i, j = pairs.i[kept], pairs.j[kept]
        predicted, pmi = pairs.dot[kept] / vectors.dim, pairs.pmi[kept]
        mean_square = intervals.ratio(i, j, (pmi - predicted) ** 2, 1)
        errors[name] = np.sqrt(np.maximum(mean_square, 0))
        correlations[name] = intervals.correlation(i, j, predicted, pmi)
    measures = {
        name: pd.DataFrame.from_dict(rows, orient="index", columns=list(Estimate._fields))
        for name, rows in {"error": errors, "Pearson": correlations}.items()
    }
    return pd.concat(measures, names=["measure", "pairs"])
