"""A held-out test that a table of probabilities is not positive semidefinite. See Chapter 13.

At an even distance, a stationary, reversible walk makes that table positive semidefinite. The
theorem says nothing of its logarithm, so no test of PMI can stand in for this one.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from helpers.claims.distance import has_enough_groups, over_groups
from helpers.claims.distance_tables import band_tables
from helpers.text.corpus import Corpus
from helpers.text.counts import Floats

NAMED = 4  # words from each end of a scoring


def lowest_correlations(
    corpus: Corpus, distances: Iterable[int] = (1, 2, 3, 4), words: int = 500, seed: int = 0
) -> pd.DataFrame:
    """Can words be scored so that the scores of two words k apart are negatively correlated?

    They can exactly when the table of probabilities at distance k is not positive semidefinite.
    The scores are chosen on one half of the text, and their correlation is measured on the other.

    Returns
    -------
    DataFrame
        For each ``distance``, the ``correlation`` and the ``low`` and ``high`` ends of its 95%
        interval over documents, which are NaN if the text is too short. ``one_side`` and
        ``other_side`` name the words that weigh most in the scoring, with opposite signs.

    Examples
    --------
    >>> import helpers as h
    >>> from helpers.claims.even_distances import lowest_correlations
    >>> text, _ = h.simulate(20, 3, 100_000, step=1.9)
    >>> (lowest_correlations(text, [1, 2])["high"] < -0.05).tolist()
    [True, False]
    """
    distances = list(distances)
    rows = []
    for groups in band_tables(corpus, [(k, k) for k in distances], words, seed):
        if not has_enough_groups(groups):
            rows.append([np.nan, np.nan, np.nan, "", ""])
            continue
        first = groups[0].sum(axis=0)
        scores = opposing_scores(first)
        ranked = [corpus.words[k] for k in np.argsort(scores * _occurrences(first))]
        sides = ", ".join(ranked[::-1][:NAMED]), ", ".join(ranked[:NAMED])
        rows.append([*score_correlation(scores, groups[1]), *sides])
    columns = ["correlation", "low", "high", "one_side", "other_side"]
    return pd.DataFrame(rows, pd.Index(distances, name="distance"), columns)


def opposing_scores(counts: Any) -> Floats:
    """The score for each word that makes the correlation lowest, in these counts of pairs."""
    occurrences = _occurrences(counts)
    # Words seen only a few times could reach −1 by luck. Padding their counts holds them back.
    scale = 1 / np.sqrt(occurrences + 0.1 * occurrences.mean())
    axes = np.linalg.eigh((counts + counts.T) * np.outer(scale, scale))[1]
    return np.asarray(axes[:, 0] * scale)


def score_correlation(scores: Floats, groups: Any) -> Floats:
    """Σ y(w) y(w') p(w, w') / Σ y(w)² p(w), with its 95% interval over the groups' counts."""
    sums = [[2 * scores @ counts @ scores, scores**2 @ _occurrences(counts)] for counts in groups]
    with np.errstate(invalid="ignore"):  # the scored words may never occur
        return over_groups(lambda total: total[0, 0] / total[0, 1], np.array([sums]))


def _occurrences(counts: Any) -> Floats:
    return np.asarray(counts.sum(axis=0) + counts.sum(axis=1), float)
