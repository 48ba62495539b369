"""How fast a text forgets its topic, in terms of the walk's step. See the record on distance."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.claims.distance import has_enough_groups, over_groups, pmi_table
from helpers.claims.distance_tables import band_tables
from helpers.text.corpus import Corpus
from helpers.text.counts import Floats

LAGS = (8, 16, 32, 64, 128, 256, 512)  # the band of a lag k runs from k + 1 to k + 8
AXES = 10
RATES = ["early", "late", "early − late", "early − 3 × late"]
ENDS = ["value", "low", "high"]


def topic_memory(
    corpus: Corpus, words: int = 500, seed: int = 0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """How much of the pattern of topics is left at each distance, and how fast it fades.

    The pattern is the ten leading axes of PMI at 33 to 40 words, in one half of the text. The
    memory is the covariance of two words' places on those axes, in the other half. It is linear
    in the counts, so no half count bends it. Every band ends its pairs at the same tokens, so
    that short documents do not drop out as the distance grows.

    Returns
    -------
    memory, rates
        Each has a ``value`` and the ``low`` and ``high`` ends of a 95% interval. The memory is
        indexed by a band's middle distance, and is 1 in the first. The rates are −log ρ for each
        word: ``early`` from 9–16 to 33–40, ``late`` from 129–136 to 513–520, and two differences.
        A memory that has sunk to nothing has a rate of NaN, as has a text that is too short.
    """
    bands = [(lag + 1, lag + 8) for lag in LAGS]
    tables = band_tables(corpus, bands, words, seed, margin=bands[-1][1])
    memory = pd.DataFrame(np.nan, pd.Index(np.mean(bands, axis=1), name="distance"), ENDS)
    rates = pd.DataFrame(np.nan, pd.Index(RATES, name="rate"), ENDS)
    if not has_enough_groups(tables[-1]):
        return memory, rates

    pattern = pmi_table(tables[LAGS.index(32), 0].sum(axis=0))
    scores = np.column_stack([np.ones(len(pattern)), np.linalg.eigh(pattern)[1][:, -AXES:]])
    sums = np.stack([scores.T @ groups @ scores for groups in tables[:, 1]], axis=1)[None]
    memory[:] = over_groups(lambda total: _memory(total) / _memory(total)[0], sums)
    rates[:] = over_groups(_rates, sums)
    return memory, rates


def step_of(rate: Any) -> Any:
    """The step s of a walk that fades at this rate, from ρ = 1 − s²/2. No fading gives 0."""
    return np.sqrt(2 * (1 - np.exp(-np.maximum(rate, 0))))


def late_drop_around_a_fixed_topic(memory: pd.DataFrame) -> float:
    """The drop from 129–136 to 513–520 if the memory is aρᵏ + b, fitted to the first three bands.

    With x = ρ⁸, the second drop is x(1 + x) times the first. NaN if no x below 1 fits.
    """
    first, second, third = memory["value"].iloc[:3]
    if not 0 < second - third < 2 * (first - second):
        return np.nan
    x = (np.sqrt(1 + 4 * (second - third) / (first - second)) - 1) / 2
    return float((first - second) / (1 - x) * (x**15 - x**63))


def _memory(sums: Floats) -> Floats:
    means = sums[0] / sums[0, :, :1, :1]  # the corner holds the number of pairs
    return np.array([np.trace(band[1:, 1:]) - band[0, 1:] @ band[1:, 0] for band in means])


def _rates(sums: Floats) -> tuple[float, ...]:
    memory = _memory(sums)
    logs = dict(zip(LAGS, np.log(np.where(memory > 0, memory, np.nan)), strict=True))
    early = (logs[8] - logs[32]) / (32 - 8)
    late = (logs[128] - logs[512]) / (512 - 128)
    return early, late, early - late, early - 3 * late
