"""How much of PMI no scalar product can fit, at each distance. Chapter 13 explains it."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from helpers._jit import in_threads
from helpers.claims.distance_tables import Band, Tables, band_tables, checked_bands
from helpers.claims.intervals import jackknife
from helpers.text.corpus import Corpus
from helpers.text.counts import Floats, half_count_pmi

MEASURES = [
    measure + end for measure in ("negative", "order", "signal") for end in ("", "_low", "_high")
]
FEWEST_GROUPS = 7  # of the ten in each half, that must hold a pair
SURE = 5  # standard errors by which the halves must agree beyond chance
MOST_NOISE = 0.2  # the part of the squared held-out eigenvalues that may be counting noise


def by_distance(
    corpus: Corpus,
    bands: Iterable[Band] | None = None,
    words: int = 500,
    seed: int = 0,
    *,
    intervals: bool = True,
) -> pd.DataFrame:
    """At what distance is PMI a scalar product? The negative share for each band of distances.

    The text is read once and dealt into two halves. Each axis of the table of PMI is found in
    one half and measured in the other, so that counting noise is not taken for structure.

    Parameters
    ----------
    bands
        A list of ``(nearest, farthest)``, where neighbours are 1 apart. By default 1, 2, 3–4,
        5–8, 9–16, 33–40, 129–136 and 513–520. Pairs cross sentences, but not documents.
    words
        How many of the commonest words to use. A short text says more with fewer.
    seed
        Chooses the halves, by the rule that ``band_tables`` states.
    intervals
        False is several times faster, and leaves the intervals' ends NaN.

    Returns
    -------
    DataFrame
        A row for each band, with ``nearest``, ``farthest``, the number of ``pairs``, and three
        measures, each with the ``_low`` and ``_high`` ends of a 95% interval:

        - ``negative``: the share of PMI on negative axes, which no scalar product fits, 0 to 1.
        - ``order``: the share that changes sign when the two words change places, 0 to 1.
        - ``signal``: the size of a typical PMI, net of noise.

        The shares are NaN where the signal does not stand clear of noise, as in shuffled text or
        a short one. The signal too is NaN where hardly any documents are long enough.

    Notes
    -----
    Axes too faint to be found in half the text are missed, whatever their sign.
    A long passage that is repeated counts once, and copies of a document share a half.
    Intervals are over documents. A document of over a hundredth of the text is cut into parts,
    so for one long file they speak of that text, and not of others like it.

    Examples
    --------
    >>> import helpers as h
    >>> text, _ = h.simulate(30, 5, 100_000)
    >>> curve = h.by_distance(text, [(2, 2), (200_000, 200_000)])
    >>> curve["negative"].round(1).tolist()
    [0.0, nan]
    """
    bands = checked_bands(bands)
    return shares_by_band(band_tables(corpus, bands, words, seed), bands, intervals)


def shares_by_band(
    tables: Tables, bands: Iterable[Band] | None = None, intervals: bool = True
) -> pd.DataFrame:
    """The frame of ``by_distance``, from what ``band_tables`` counted for these bands."""
    frame = pd.DataFrame(checked_bands(bands), columns=["nearest", "farthest"])
    with threadpool_limits(1):
        rows = list(in_threads(partial(band_shares, intervals=intervals), tables))
    return frame.join(pd.DataFrame(rows))


def band_shares(groups: Tables, intervals: bool = True) -> dict[str, float]:
    """One row of ``by_distance``, from one band's counts by half and group."""
    row: dict[str, float] = {"pairs": int(groups.sum())} | dict.fromkeys(MEASURES, np.nan)
    if not has_enough_groups(groups):
        return row

    halves = groups.sum(axis=1)
    associated = agreement(halves) > SURE
    noise = noise_share(*map(pmi_table, halves)) if associated else np.inf
    if noise > MOST_NOISE:
        squares = over_groups(_mean_square, groups, intervals)
    else:
        negative, order, squares = over_groups(_measures, groups, intervals)
        negative[1] -= noise / 2  # noise falls on either sign alike, and only adds
        row |= _with_ends("negative", negative.clip(0, 1)) | _with_ends("order", order.clip(0, 1))
    if intervals and not associated:
        squares[1] = 0  # the half count leaves a faint pattern of its own, even in random text
    return row | _with_ends("signal", np.sqrt(squares.clip(0)))


def has_enough_groups(groups: Tables) -> bool:
    """Whether a band's pairs are spread over enough groups of each half to give an interval."""
    return bool(groups.any(axis=(-2, -1)).sum(axis=1).min() >= FEWEST_GROUPS)


def over_groups(statistic: Callable[[Any], Any], groups: Any, intervals: bool = True) -> Floats:
    """A function of the halves' counts, with the ends of its 95% interval along a last axis.

    ``groups`` is indexed by half and group. One group is left out of each half at a time.
    """
    halves = groups.sum(axis=1)
    if not intervals:
        value = np.asarray(statistic(halves), float)
        return np.stack([value, value * np.nan, value * np.nan], axis=-1)
    without_each = [statistic(halves - groups[:, group]) for group in range(groups.shape[1])]
    return jackknife(statistic(halves), without_each)


def by_chance(counts: Any) -> Floats:
    """The counts that independence would give, from the table's own row and column sums.

    Distant pairs come only from long documents, so against the whole text's frequencies the
    words of those documents would seem to attract each other.
    """
    rows, columns = counts.sum(axis=1), counts.sum(axis=0)
    return np.asarray(np.outer(rows / (rows.sum() or 1), columns))


def centred(table: Floats) -> Floats:
    """A table less the means of its rows and columns, which disposes of any shift."""
    table = table - table.mean(axis=0)
    return np.asarray(table - table.mean(axis=1, keepdims=True))


def pmi_table(counts: Any, ordered: bool = False) -> Floats:
    """Centred half-count PMI from ordered counts. Both orders are pooled, unless ``ordered``."""
    counts = counts if ordered else counts + counts.T
    return centred(half_count_pmi(counts, by_chance(counts)))


def held_out_eigenvalues(first: Floats, second: Floats) -> Floats:
    """uᵀ ``second`` u for each axis u of the symmetric table ``first``, from its lowest up."""
    axes = np.linalg.eigh(first)[1]
    return np.asarray(np.einsum("wa,wa->a", axes, second @ axes))


def negative_share(first: Floats, second: Floats) -> float:
    """The part of the squared held-out eigenvalues that comes from the negative ones.

    Examples
    --------
    >>> import numpy as np
    >>> from helpers.claims.distance import negative_share
    >>> negative_share(np.diag([2.0, -1.0]), np.diag([2.0, -1.0]))
    0.2
    """
    values = held_out_eigenvalues(first, second)
    return _ratio(np.sum(values[values < 0] ** 2), np.sum(values**2))


def order_share(first: Floats, second: Floats) -> float:
    """The antisymmetric part of what two ordered tables of PMI have in common."""
    return _ratio(np.sum((first - first.T) * (second - second.T)), 4 * np.sum(first * second))


def mean_square(first: Floats, second: Floats) -> float:
    """The mean squared entry that two tables share. Their noises are independent, and cancel."""
    return float(np.mean(first * second))


def noise_share(first: Floats, second: Floats) -> float:
    """About how much of the squared held-out eigenvalues is counting noise.

    An entry's variance is half the mean squared difference of the tables. Along an axis that is
    spread over many words, the variance is twice an entry's.
    """
    noise = len(first) * np.mean((first - second) ** 2)
    squares = np.sum(held_out_eigenvalues(first, second) ** 2)
    return float(noise / squares) if squares else np.inf


def agreement(halves: Tables) -> float:
    """By how many standard errors the two halves' counts depart from chance in the same way."""
    residuals, variances = [], []
    for counts in halves:
        pooled = counts + counts.T
        seen, expected = _each_pair_once(pooled), _each_pair_once(by_chance(pooled))
        residuals.append((seen - expected) / np.sqrt(expected + 0.5))
        variances.append(expected / (expected + 0.5))  # for Poisson counts
    return _ratio(np.vdot(*residuals), np.sqrt(np.vdot(*variances)))


def _each_pair_once(pooled: Any) -> Floats:
    return np.asarray(np.tril(pooled, -1) + np.diag(pooled.diagonal() / 2))


def _mean_square(halves: Tables) -> float:
    return mean_square(*map(pmi_table, halves))


def _measures(halves: Tables) -> tuple[float, float, float]:
    pooled = [pmi_table(counts) for counts in halves]
    ordered = [pmi_table(counts, ordered=True) for counts in halves]
    return negative_share(*pooled), order_share(*ordered), mean_square(*pooled)


def _ratio(above: Any, below: Any) -> float:
    return float(above / below) if below else np.nan


def _with_ends(name: str, estimate: Floats) -> dict[str, float]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), estimate.tolist(), strict=True))
