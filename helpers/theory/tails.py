"""How long Gaussian vectors get, and how likely the set M is. See Chapters 10 and 11."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaincc, ndtr

from helpers.errors import real, reals, whole


def exact_tail(z: ArrayLike, d: int) -> Any:
    """P(‖v‖²/d ≥ z) for v ~ N(0, I) in d dimensions: the left side of Eq. 32, a chi-square tail.

    Examples
    --------
    >>> from helpers.theory.tails import exact_tail
    >>> f"{exact_tail(2, d=50):.1e}"
    '3.5e-05'
    """
    half = whole("d", d) / 2
    return gammaincc(half, half * np.maximum(reals("z", z), 0))


def normal_tail(z: ArrayLike, d: int) -> Any:
    """1 - Φ((z - 1)√(d/2)): Lemma 7's approximation to ``exact_tail``, the right side of Eq. 32.

    Examples
    --------
    >>> from helpers.theory.tails import normal_tail
    >>> f"{normal_tail(2, d=50):.1e}"
    '2.9e-07'
    """
    return ndtr((1 - reals("z", z)) * math.sqrt(whole("d", d) / 2))


def longest_tail(z: ArrayLike, d: int, n: int) -> Any:
    """P(max ‖v‖²/d ≥ z) over n independent vectors v ~ N(0, I): the left side of Eq. 39.

    It is 1 - (1 - Q)ⁿ, where Q is ``exact_tail(z, d)``.

    Examples
    --------
    >>> from helpers.theory.tails import longest_tail
    >>> f"{longest_tail(2, d=50, n=39_317):.2f}"
    '0.74'
    """
    with np.errstate(divide="ignore"):
        return -np.expm1(whole("n", n) * np.log1p(-exact_tail(z, d)))


def probability_of_m(
    alpha: float, epsilon: float, *, s: float, rate: float, mu: float, sigma: float
) -> float:
    """The probability that Assumption 4 gives the set M of Eq. 37.

    Parameters
    ----------
    alpha, epsilon
        M has the pairs with f(w | w') < alpha and f(w) > β, where β = alpha + epsilon + 1.
    s, rate
        s - f(w) is exponential with this rate λ.
    mu, sigma
        Given f(w) > β, f(w | w') is normal with this mean and standard deviation.

    Examples
    --------
    >>> from helpers.theory.tails import probability_of_m
    >>> round(probability_of_m(10, 1, s=13.8, rate=1 / 1.5, mu=10, sigma=1.5), 4)
    0.3494
    """
    beta = real("alpha", alpha, 0) + real("epsilon", epsilon, 0) + 1
    rare = -math.expm1(-real("rate", rate, positive=True) * max(real("s", s) - beta, 0.0))
    return rare * float(ndtr((alpha - real("mu", mu)) / real("sigma", sigma, positive=True)))
