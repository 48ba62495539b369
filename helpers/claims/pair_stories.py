"""The pairs of words behind the curves of ``by_distance``."""

from typing import NamedTuple

import numpy as np

from helpers.claims.distance import by_chance, has_enough_groups, pmi_table
from helpers.claims.distance_tables import Tables
from helpers.claims.intervals import jackknife
from helpers.text.counts import Floats, half_count_pmi

Pairs = list[tuple[int, int]]

NORMAL_REACH = 1.96  # standard errors, for 95%


class OrderedPmi(NamedTuple):
    """The half-count PMI of every ordered pair, and how far its 95% interval reaches each way."""

    pmi: Floats
    reach: Floats


def ordered_pmi(groups: Tables) -> OrderedPmi:
    """PMI by earlier and later word, from one band of ``band_tables``. NaN if that is too thin.

    The interval leaves out a tenth of the documents at a time. It is never narrower than that of
    independent pairs, which matters for a pair that is seldom or never seen.
    """
    counts = groups.sum(axis=(0, 1))
    if not has_enough_groups(groups):
        return OrderedPmi(*np.full((2, *counts.shape), np.nan))
    rests = (counts - first - second for first, second in zip(*groups, strict=True))
    without_each = [half_count_pmi(rest, by_chance(rest)) for rest in rests]
    estimate = jackknife(half_count_pmi(counts, by_chance(counts)), without_each)
    pmi, high = estimate[..., 0], estimate[..., 2]
    return OrderedPmi(pmi, np.maximum(high - pmi, NORMAL_REACH / np.sqrt(counts + 0.5)))


def attracting_opposites(halves: Tables, n: int = 5) -> Pairs:
    """The pairs that attract each other and add most to the negative share, as they mostly come.

    The squared negative held-out eigenvalues sum to Σ N × B, where B is the second half's table
    and N is its part along those axes. These are the largest terms in which both are positive.
    """
    first, second = map(pmi_table, halves)
    axes = np.linalg.eigh(first)[1]
    values = np.einsum("wa,wa->a", axes, second @ axes)
    negative = axes * values.clip(max=0) @ axes.T
    counts = halves.sum(axis=0)
    pairs = _largest(np.triu(negative.clip(0) * second, 1), n)
    return [(i, j) if counts[i, j] >= counts[j, i] else (j, i) for i, j in pairs]


def one_way_pairs(halves: Tables, n: int = 5) -> Pairs:
    """The pairs that add most to the order share, each in the order that it prefers."""
    first, second = (pmi_table(counts, ordered=True) for counts in halves)
    counts = halves.sum(axis=0)
    terms = (first - first.T).clip(0) * (second - second.T)
    return _largest(terms * (counts > counts.T), n)


def _largest(terms: Floats, n: int) -> Pairs:
    places = np.argsort(-terms, axis=None, kind="stable")[:n]
    return [divmod(int(place), len(terms)) for place in places if terms.flat[place] > 0]
