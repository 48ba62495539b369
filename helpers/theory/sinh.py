"""g(t) = log(sinh t / t), the function behind Lemma 3, without loss of digits near 0."""

import numpy as np
from numpy.polynomial.polynomial import polyval
from numpy.typing import ArrayLike, NDArray
from scipy.special import zeta

Floats = NDArray[np.float64]
ONE = np.float64(1)  # a product makes floats of anything, and an exact slider can follow it

# g(t) = Σ SERIES[k] t^(2k + 2) = t²/6 - t⁴/180 + …, which 20 terms settle for |t| <= 1.
POWERS = np.arange(1, 21)
SERIES = -((-1.0) ** POWERS) * zeta(2.0 * POWERS) / (POWERS * np.pi ** (2.0 * POWERS))


def g(t: ArrayLike) -> Floats:
    """log(sinh t / t), which is log E exp(t·u) for u uniform on [-1, 1].

    Examples
    --------
    >>> from helpers.theory.sinh import g
    >>> g([0, 1, 1000]).round(4).tolist()
    [0.0, 0.1614, 992.3991]
    """
    size = np.abs(np.multiply(t, ONE))
    square, far = np.minimum(size, 1) ** 2, np.maximum(size, 1)
    direct = far + np.log1p(-np.exp(-2 * far)) - np.log(2 * far)
    values: Floats = np.where(size < 1, square * polyval(square, SERIES), direct)
    return values


def g_prime(t: ArrayLike) -> Floats:
    """The derivative of ``g``: coth t - 1/t (Eq. 45)."""
    x = np.multiply(t, ONE)
    near, far = np.clip(x, -1, 1), np.where(np.abs(x) < 1, 1, x)
    series = near * polyval(near**2, 2 * POWERS * SERIES)
    return np.where(np.abs(x) < 1, series, 1 / np.tanh(far) - 1 / far)
