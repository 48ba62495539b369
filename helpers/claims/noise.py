"""How much of the PMI law's misfit is counting noise, and how loose its correlation is."""

import numpy as np
import pandas as pd

from helpers.claims import intervals
from helpers.claims.laws import aligned, observed_pairs, pair_dots
from helpers.text.cooccurrence import count_pairs
from helpers.text.corpus import STOP, Corpus
from helpers.text.counts import Counts, Floats, by_chance, half_count_pmi, smoothed_pmi
from helpers.vectors.table import Vectors

CELLS = 300_000  # drawn at random, where a regression admits the unseen pairs


def first_tokens(text: Corpus, tokens: int) -> Corpus:
    """The opening of a text, in the same vocabulary and ids."""
    ids = text.ids()
    return text.rewritten(ids[np.cumsum(ids != STOP, dtype=np.int32) <= tokens])


def generous_fit(counts: Counts) -> Floats:
    """The table of PMI without its negative axes, when each word repeats as often as it can.

    Vectors of some dimension, with some shift, give this table exactly (Eq. 43).
    """
    table = counts.to_dense()
    np.fill_diagonal(table, 2 * counts.word_counts)
    pmi = half_count_pmi(table, by_chance(counts))
    centring = np.eye(len(table)) - 1 / len(table)
    values, axes = np.linalg.eigh(centring @ pmi @ centring)
    return np.asarray(pmi - (axes * values.clip(max=0)) @ axes.T)


def held_out_misses(text: Corpus, seed: int = 0) -> pd.DataFrame:
    """By what factor a prediction from one half of a text misses the counts of the other half.

    ``"law"`` predicts by ``generous_fit``. ``"no law"`` copies the first half's PMI, and so misses
    by counting noise alone. The text should have few words: give it ``corpus.top(25)``.

    Returns
    -------
    DataFrame
        A row for each predictor and number of tokens counted, with the exponential of the root
        mean square error of PMI as ``value``, and its interval.
    """
    first, rest = count_pairs(text.half(0, seed)), text.half(1, seed)
    i, j = np.triu_indices(len(text.words), 1)
    predictions = {"law": generous_fit(first)[i, j], "no law": smoothed_pmi(first)[i, j]}
    misses = {}
    for tokens in (rest.n_tokens // 2**halvings for halvings in range(5, -1, -1)):
        pmi = smoothed_pmi(count_pairs(first_tokens(rest, tokens)))[i, j]
        for name, prediction in predictions.items():
            squares = (pmi - prediction) ** 2
            error = intervals.estimate(lambda total, n: np.sqrt(total / n), i, j, squares, 1)
            misses[name, tokens] = np.exp(error)
    table = pd.DataFrame(misses, intervals.Estimate._fields).T
    return table.rename_axis(["predicted by", "tokens"])


def pmi_correlation(counts: Counts, vectors: Vectors, least_count: int = 1) -> intervals.Estimate:
    """Eq. 25's correlation, over the pairs that were seen at least so often."""
    pairs = observed_pairs(counts, vectors)
    kept = pairs.x >= least_count
    return intervals.correlation(pairs.i[kept], pairs.j[kept], pairs.dot[kept], pairs.pmi[kept])


def correlation_variants(counts: Counts, vectors: Vectors, seed: int = 0) -> pd.DataFrame:
    """Eq. 25's correlation for one set of vectors, by six defensible regressions.

    The last two admit unseen pairs, and use a random sample of the table's cells.
    """
    rows = {
        "as in the paper": pmi_correlation(counts, vectors),
        "centred vectors": pmi_correlation(counts, vectors.centred()),
        "seen 3+ times": pmi_correlation(counts, vectors, 3),
        "seen 10+ times": pmi_correlation(counts, vectors, 10),
    }
    draws = np.random.default_rng(seed).integers(len(counts.words), size=(2, CELLS))
    j, i = np.unique(np.sort(draws, axis=0), axis=1)
    seen = counts.lower[i, j]
    expected = counts.total * np.exp(counts.log_p[i] + counts.log_p[j])
    dots = pair_dots(aligned(counts, vectors)[0], i, j)
    zero_if_unseen = np.where(seen > 0, counts.pmi_of(i, j, seen.clip(1)), 0)
    rows["unseen pairs at 0"] = intervals.correlation(i, j, dots, zero_if_unseen)
    rows["half a count added"] = intervals.correlation(i, j, dots, half_count_pmi(seen, expected))
    return pd.DataFrame(rows, intervals.Estimate._fields).T.rename_axis("regression")
