"""The rows of the paper's Tables 2 to 4, and ours in the same form. Chapter 9 compares them."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.claims.laws import regress
from helpers.model.priors import on_sphere
from helpers.text.counts import Counts, Floats
from helpers.vectors.partition import log_mean_partition
from helpers.vectors.table import Vectors

TABLES = {"pair": "table2", "word": "table3", "pmi": "table4"}


def printed_rows(paper: dict[str, Any]) -> pd.DataFrame:
    """Every row of Tables 2 to 4, with its ``law`` and the ``ratio`` of its slope to the theorem's.

    Examples
    --------
    >>> import helpers as h
    >>> from helpers.claims.law_tables import printed_rows
    >>> printed_rows(h.paper()).query("law == 'pmi'")["pearson"].head(4).tolist()
    [0.04, 0.09, 0.17, 0.24]
    """
    usual = {"regression": "full", "embedding": "SN", "corpus": 1}
    rows = pd.DataFrame(
        [usual | {"law": law} | row for law, table in TABLES.items() for row in paper[table]]
    )
    theory_slope = np.where(rows["law"] == "pmi", 1, 0.5) / rows["d"]
    return rows.assign(ratio=rows["slope"] / theory_slope)


def fit_laws(counts: Counts, vectors: Vectors, partial: bool = False) -> pd.DataFrame:
    """The three lines of ``regress`` with their intervals, beside the lines of Theorem 5.

    Parameters
    ----------
    partial
        Fit like the paper's partial rows: the 50 commonest words, and pairs with a PMI below 5.

    Returns
    -------
    DataFrame
        That of ``regress``, with ``ratio`` (the slope over the theorem's), ``ratio_low``,
        ``ratio_high`` and ``theory_intercept``. Z is the mean of Z_c over 1,000 fixed discourses.
    """
    top_words, max_pmi = (50, 5) if partial else (None, None)
    fit = regress(counts, vectors, top_words=top_words, max_pmi=max_pmi, intervals=True)
    for end in "", "_low", "_high":
        fit[f"ratio{end}"] = fit[f"slope{end}"] / fit["theory_slope"]
    array = vectors.select(counts.words).scaled().array
    log_z = log_mean_partition(array, on_sphere(1000, vectors.dim, 0))
    fit["theory_intercept"] = [-2 * log_z, -log_z, 0]
    return fit


def slope_quotients(rows: pd.DataFrame) -> pd.DataFrame:
    """The ratios for words and for PMI over that for pairs, in corpus 1's full rows.

    Scaling the vectors changes neither. If Theorem 5 is true at any scale, both are 1.
    """
    full = rows.query("corpus == 1 and regression == 'full'")
    ratio = full.pivot(index=["q", "d"], columns="law", values="ratio")
    quotients = ratio[["word", "pmi"]].div(ratio["pair"], axis=0)
    return quotients.set_axis(["Eq. 24 ÷ Eq. 23", "Eq. 25 ÷ Eq. 23"], axis=1)


def meeting_point(slopes: Floats, intercepts: Floats) -> float:
    """The x at which the heights of some straight lines have the least variance."""
    covariance = np.cov(slopes, intercepts)
    return float(-covariance[0, 1] / covariance[0, 0])
