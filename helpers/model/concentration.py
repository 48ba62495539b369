"""How far Z_c strays as a vocabulary grows: the simulations behind Eq. 4 and Proposition 4.

All is plain NumPy, so that the first figure of Chapter 2 waits for no compiler.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import betaincinv

from helpers.errors import InputError
from helpers.model.priors import Floats, discourse_generator, on_sphere
from helpers.theory.sinh import g


def growing_log_partition(
    array: Floats, sizes: Sequence[int], n_discourses: int = 1000, seed: int = 0
) -> Floats:
    """log Z_c of the first n words: a row for each n in ``sizes``, a column for each random c."""
    if not (np.diff([0, *sizes]) > 0).all() or sizes[-1] > len(array):
        raise InputError(f"sizes must rise from 1 to at most the {len(array):,} words given.")
    discourses = on_sphere(n_discourses, array.shape[1], discourse_generator(seed))
    logs = []
    for block in np.split(array.astype(np.float32), sizes)[:-1]:
        scores = discourses.astype(np.float32) @ block.T
        top = scores.max(axis=1, keepdims=True)
        logs.append(top[:, 0] + np.log(np.exp(scores - top).sum(axis=1, dtype=float)))
    return np.asarray(np.logaddexp.accumulate(logs))


def spread(log_z: Floats) -> Any:
    """The standard deviation of Z_c over its mean, from log Z_c along the last axis."""
    z = np.exp(log_z - log_z.max(axis=-1, keepdims=True))
    return z.std(axis=-1) / z.mean(axis=-1)


def lasting_variance(mean: Floats, variances: Floats) -> float:
    """The variance of log Z_c over the sphere that no number of words removes.

    The words are Gaussian, with this ``mean`` vector and these ``variances`` along their axes.
    """
    d = len(mean)
    return float(mean @ mean / d + np.var(variances) / (2 * (d + 2)))


def gaussian_ratios(scale: float, sizes: Sequence[int], trials: int, seed: int = 0) -> Floats:
    """Z_c over its mean at one unit c, for Gaussian vocabularies: trials × sizes."""
    scores = np.random.default_rng(seed).standard_normal((trials, max(sizes)), np.float32)
    return _running_means(np.exp(scale * scores - scale**2 / 2), sizes)


def cube_ratios(
    dim: int, radii: Sequence[float], sizes: Sequence[int], trials: int, seed: int = 0
) -> dict[float, Floats]:
    """Z_c over its mean, for vocabularies in [-1, 1]^d and c on the diagonal.

    Each of the ``radii`` of c gets an array of trials × sizes, from the same words.
    """
    rng = np.random.default_rng(seed)
    sums = np.zeros((trials, max(sizes)), np.float32)  # a score needs only a word's sum
    for _ in range(dim):
        sums += 2 * rng.random(sums.shape, np.float32) - 1
    ratios = {}
    for radius in radii:
        coordinate = radius / dim**0.5
        terms = np.exp(coordinate * sums - float(dim * g(coordinate)))
        ratios[radius] = _running_means(terms, sizes)
    return ratios


def miss_rates(ratios: Floats, epsilon: float) -> tuple[Floats, Floats, Floats]:
    """The share of rows further than ε from 1, and the ends of its exact 95% interval."""
    misses = (np.abs(ratios - 1) > epsilon).sum(axis=0)
    hits = len(ratios) - misses
    low = np.where(misses > 0, betaincinv(misses, hits + 1, 0.025), 0)
    high = np.where(hits > 0, betaincinv(misses + 1, hits, 0.975), 1)
    return misses / len(ratios), low, high


def _running_means(terms: Any, sizes: Sequence[int]) -> Floats:
    return np.column_stack([terms[:, :n].mean(axis=1, dtype=float) for n in sizes])
