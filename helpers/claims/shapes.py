"""How well the two shapes of Assumption 4 fit a text. Chapter 11 uses them for the size of M.

A misfit is the largest gap between a fitted distribution function and the data's own. Its
interval is a bootstrap over the words, in which the shape is fitted afresh to each draw.
With ``draws=0`` there is no interval.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from helpers.claims.intervals import Estimate
from helpers.claims.set_m import shift, surprises
from helpers.text.counts import Counts, Floats

NARROWEST = 1e-6  # keeps a shape usable where all the values are equal


class Shape(NamedTuple):
    """The mean and standard deviation of some values, and the misfit of a shape fitted to them."""

    mean: float
    deviation: float
    misfit: Estimate


def exponential_fit(counts: Counts, seed: int = 0, draws: int = 200) -> Shape:
    """Fit an exponential to s − f(w) over the words (Figure 10). Its mean is 1/λ."""
    excess = np.sort(shift(counts) + counts.log_p[counts.word_counts > 0])

    def misfit(copies: Floats) -> float:
        mean = max(float(np.average(excess, weights=copies)), NARROWEST)
        return _largest_gap(-np.expm1(-excess / mean), copies)

    estimate = _bootstrap(misfit, len(excess), seed, draws)
    return Shape(float(excess.mean()), float(excess.std()), estimate)


def normal_fit(counts: Counts, beta: float, seed: int = 0, draws: int = 200) -> Shape:
    """Fit a normal to f(w | w') over the observed ordered pairs with f(w) > beta.

    An unseen pair is infinitely surprising, and is left out. With no pair, all is NaN.
    """
    pairs = surprises(counts)
    rare = np.flatnonzero(pairs.alone > beta)
    if not len(rare):
        return Shape(np.nan, np.nan, Estimate(np.nan, np.nan, np.nan))
    rare = rare[np.argsort(pairs.given[rare])]
    word, other, values = pairs.word[rare], pairs.other[rare], pairs.given[rare]

    def misfit(copies: Floats) -> float:
        weights = copies[word] * copies[other]  # a pair counts once for each copy of its two words
        drawn = np.flatnonzero(weights)
        if not len(drawn):
            return np.nan
        kept, weights = values[drawn], weights[drawn]
        centred = kept - np.average(kept, weights=weights)
        deviation = max(np.sqrt(np.average(centred**2, weights=weights)), NARROWEST)
        return _largest_gap(ndtr(centred / deviation), weights)

    estimate = _bootstrap(misfit, len(counts.words), seed, draws)
    return Shape(float(values.mean()), max(float(values.std()), NARROWEST), estimate)


def _largest_gap(fitted: Floats, weights: Floats) -> float:
    """Kolmogorov's distance, from the fitted distribution function at some rising values."""
    steps = weights / weights.sum()
    after = np.cumsum(steps)
    return float(max(np.max(after - fitted), np.max(fitted - (after - steps))))


def _bootstrap(misfit: Callable[[Floats], float], n_words: int, seed: int, draws: int) -> Estimate:
    """``misfit`` of one copy of each word, and its range as words are drawn with replacement."""
    value = misfit(np.ones(n_words))
    if not draws:
        return Estimate(value, np.nan, np.nan)
    samples = np.random.default_rng(seed).integers(n_words, size=(draws, n_words))
    again = [misfit(np.bincount(sample, minlength=n_words).astype(float)) for sample in samples]
    low, high = np.nanquantile(again, [0.025, 0.975])
    return Estimate(value, float(low), float(high))
