"""Other measures of a band, and tests of the negative share itself. See the record on distance.

The functions that take ``groups`` want one band of ``band_tables``. They give a value and the
ends of its 95% interval, which are NaN if too few groups hold a pair.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import sparse

from helpers._io.files import DATA
from helpers.claims.distance import (
    by_chance,
    centred,
    has_enough_groups,
    negative_share,
    over_groups,
    pmi_table,
)
from helpers.claims.distance_tables import Tables
from helpers.claims.frequency import beyond_frequency
from helpers.claims.psd import certified_error
from helpers.model.controls import model_text
from helpers.text.corpus import GAP, STOP, Corpus
from helpers.text.counts import Counts, Floats, half_count_pmi
from helpers.vectors.training import train_sn


def walked_text(corpus: Corpus, step: float, seed: int = 0, most: int = 3_000_000) -> Corpus:
    """Model text with the documents, gaps and word frequencies of the first ``most`` tokens.

    The walk is in 10 dimensions, and starts afresh after 20,000 words.
    """
    opening = corpus if corpus.n_tokens <= most else corpus.first(most / corpus.n_tokens)
    return model_text(opening, seed, step=step, chain_length=20_000)[0]


def without_boilerplate(corpus: Corpus) -> Corpus:
    """The text with gaps in place of each sentence that occurs three times or more.

    Numerals, rare words and word order are ignored. Sentences of under three other words stay.
    """
    ids = corpus.ids()
    marks = np.random.default_rng(0).integers(1, 2**50, len(corpus.words))
    marks[[any(map(str.isdigit, word)) for word in corpus.words]] = 0
    marked = np.append(marks, [0, 0])[ids]  # gaps and stops have negative ids

    openings = np.flatnonzero(np.append(True, ids[:-1] == STOP))
    _, which, copies = np.unique(
        np.add.reduceat(marked, openings), return_inverse=True, return_counts=True
    )
    lengths = np.add.reduceat(marked > 0, openings, dtype=int)
    stock = (lengths >= 3) & (copies[which] >= 3)
    ids[np.repeat(stock, np.diff(openings, append=len(ids))) & (ids != STOP)] = GAP
    return corpus.rewritten(ids)


def share_without_diagonal(groups: Tables) -> Floats:
    """The negative share with each word's PMI with itself set to 0."""

    def hollow(counts: Tables) -> Floats:
        pooled = counts + counts.T
        table = half_count_pmi(pooled, by_chance(pooled))
        np.fill_diagonal(table, 0)
        return centred(table)

    return _measured(lambda halves: negative_share(*map(hollow, halves)), groups).clip(0, 1)


def unpredicted_share(groups: Tables) -> Floats:
    """The part of the signal that scalar products on one half's leading axes fail to predict.

    The best vectors would do no worse, so this bounds the true negative share from above, with
    the axes that are too faint to find. It means nothing where there is no signal.
    """

    def unpredicted(halves: Tables) -> float:
        first, second = map(pmi_table, halves)
        values, axes = np.linalg.eigh(first)
        found, again = values[::-1], np.einsum("wa,wa->a", axes, second @ axes)[::-1]
        # The leading axes, up to each in turn, scaled by least squares to the other half.
        fitted = np.cumsum(found * again) ** 2 / np.cumsum(found**2)
        return float(1 - fitted[found > 0].max(initial=0) / (found @ again))

    return _measured(unpredicted, groups).clip(0, 1)


def held_out_error(groups: Tables) -> Floats:
    """The certified error, with its words and weights from one half and its counts from the other.

    One meeting is added to every count. It is 0 if the search finds nothing.
    """
    if not has_enough_groups(groups):
        return np.full(3, np.nan)
    _, chosen, weights = certified_error(_as_counts(groups[0].sum(axis=0)), confidence=0.95)
    ids = [int(word) for word in chosen]
    once = 1 + np.eye(len(ids))

    def error(halves: Tables) -> float:
        return float(-weights @ np.log(halves[0] + halves[0].T + once) @ weights)

    return over_groups(error, groups[1:, :, ids][..., ids])


def held_out_score(groups: Tables, dim: int = 50, seed: int = 0) -> Floats:
    """The score beyond frequency of SN vectors, trained on one half and scored on the other."""
    if not has_enough_groups(groups):
        return np.full(3, np.nan)
    vectors = train_sn(_as_counts(groups[0].sum(axis=0)), dim, seed=seed)
    return over_groups(
        lambda halves: beyond_frequency(_as_counts(halves[0]), vectors)["pearson"], groups[1:]
    )


def planted_share(groups: Tables, axes: int, share: float = 0.25, seed: int = 0) -> Floats:
    """The negative share, once a known negative part is added to both halves' PMI.

    The part lies evenly on some random axes. Its sum of squares is ``share`` of its own and the
    signal's together.
    """
    if not has_enough_groups(groups):
        return np.full(3, np.nan)
    signal = abs(np.vdot(*map(pmi_table, groups.sum(axis=1))))
    draws = np.random.default_rng(seed).normal(size=(groups.shape[-1], axes))
    directions = np.linalg.qr(draws - draws.mean(axis=0))[0]
    part = np.sqrt(signal * share / (1 - share) / axes) * directions @ directions.T
    return over_groups(
        lambda halves: negative_share(*(pmi_table(counts) - part for counts in halves)), groups
    ).clip(0, 1)


def net_share(groups: Tables, baseline: Tables) -> Floats:
    """The negative share of one text's PMI less that of a ``baseline`` with the same groups."""

    def net(halves: Tables) -> float:
        return negative_share(*(pmi_table(ours) - pmi_table(theirs) for ours, theirs in halves))

    return _measured(net, np.stack([groups, baseline], axis=2)).clip(0, 1)


def stored_speeches() -> pd.DataFrame:
    """The record's headline figures from its stored run on presidents' speeches."""
    return pd.read_csv(DATA / "distance_speeches.csv", index_col="measure")


def _measured(statistic: Callable[[Tables], float], groups: Tables) -> Floats:
    return over_groups(statistic, groups) if has_enough_groups(groups) else np.full(3, np.nan)


def _as_counts(ordered: Tables) -> Counts:
    """Both orders pooled. Each word is named by its id."""
    pooled = ordered + ordered.T
    words = [str(word) for word in range(len(pooled))]
    lower = sparse.csr_array(np.tril(pooled))
    return Counts(words, np.maximum(pooled.sum(axis=1), 1), int(pooled.sum()), 2, lower)
