"""Numbers for what the paper's Figures 3 to 7 show: the cloud of PMI against ⟨v, v'⟩.

All use the observed pairs, and vectors with a mean squared length of d.
"""

from typing import Any

import numpy as np
import pandas as pd

from helpers.claims import intervals
from helpers.claims.laws import observed_pairs
from helpers.text.counts import Counts, Floats
from helpers.vectors.table import Vectors


def error_sizes(counts: Counts, vectors: Vectors) -> pd.Series:
    """How far PMI is from ⟨v, v'⟩ / d (Figures 3 and 4).

    Returns
    -------
    Series
        ``close``, the share of pairs whose count the law predicts within a factor of 2, with its
        interval ``low`` to ``high``; the error's ``mean``, ``s.d.`` and ``largest`` size; and the
        ``prediction's s.d.``.
    """
    pairs = observed_pairs(counts, vectors)
    prediction = pairs.dot / vectors.dim
    error = pairs.pmi - prediction
    close = intervals.share(pairs.i, pairs.j, abs(error) < np.log(2))
    return pd.Series(
        {
            "close": close.value,
            "low": close.low,
            "high": close.high,
            "mean": error.mean(),
            "s.d.": error.std(),
            "largest": abs(error).max(),
            "prediction's s.d.": prediction.std(),
        }
    )


def self_pair_pull(counts: Counts, vectors: Vectors) -> pd.Series:
    """What the pairs of a word with itself do to Eq. 25's line (Figures 5 and 6).

    Returns
    -------
    Series
        ``change``, the relative change of the slope when they are left out, with ``low`` and
        ``high``; ``planted change``, the same had each of them the largest PMI in the table;
        ``slope`` and ``slope without``; their own correlation, ``self r``; the mean ``self PMI``
        and ``other PMI``; and ``apart``, the share of them to the right of 99% of other pairs.
    """
    pairs = observed_pairs(counts, vectors)
    own = pairs.i == pairs.j
    terms = _slope_terms(pairs.dot, pairs.pmi)
    terms_without = [term * ~own for term in terms]
    change = intervals.estimate(
        lambda *sums: _slope(*sums[5:]) / _slope(*sums[:5]) - 1,
        pairs.i,
        pairs.j,
        *terms,
        *terms_without,
    )
    planted = _slope_terms(pairs.dot, np.where(own, pairs.pmi.max(), pairs.pmi))
    slope, without, slope_planted = (
        _slope(*map(np.sum, each)) for each in (terms, terms_without, planted)
    )
    among = intervals.correlation(pairs.i[own], pairs.j[own], pairs.dot[own], pairs.pmi[own])
    dot, pmi = pd.Series(pairs.dot), pd.Series(pairs.pmi)  # the mean of none is then NaN
    return pd.Series(
        {
            "change": change.value,
            "low": change.low,
            "high": change.high,
            "planted change": without / slope_planted - 1,
            "slope": slope,
            "slope without": without,
            "self r": among.value,
            "self PMI": pmi[own].mean(),
            "other PMI": pmi[~own].mean(),
            "apart": (dot[own] > dot[~own].quantile(0.99)).mean(),
        }
    )


def cloud_shape(counts: Counts, vectors: Vectors) -> pd.Series:
    """The top of the cloud, and its width where PMI is near 0 (Figure 7).

    Returns
    -------
    Series
        ``largest PMI``; ``top r``, the correlation where PMI is 5 or more; and ``width``, the
        standard deviation of ⟨v, v'⟩ where abs(PMI) < ½ over that of all pairs. The last two have
        intervals, such as ``width low`` to ``width high``.
    """
    pairs = observed_pairs(counts, vectors)
    top, level = pairs.pmi >= 5, abs(pairs.pmi) < 0.5
    top_r = intervals.correlation(pairs.i[top], pairs.j[top], pairs.dot[top], pairs.pmi[top])
    moments = [pairs.dot**power for power in range(3)]
    width = intervals.estimate(
        lambda *sums: np.sqrt(_variance(*sums[3:]) / _variance(*sums[:3])),
        pairs.i,
        pairs.j,
        *moments,
        *(moment * level for moment in moments),
    )
    names = ["largest PMI", "top r", "top r low", "top r high", "width", "width low", "width high"]
    return pd.Series([pairs.pmi.max(), *top_r, *width], names)


def _slope_terms(x: Floats, y: Floats) -> list[Floats]:
    return [np.ones(len(x)), x, y, x * x, x * y]


def _slope(n: Any, x: Any, y: Any, xx: Any, xy: Any) -> Any:
    """The least-squares slope, from the sums of ``_slope_terms``."""
    return (n * xy - x * y) / (n * xx - x * x)


def _variance(n: Any, x: Any, xx: Any) -> Any:
    return xx / n - (x / n) ** 2
