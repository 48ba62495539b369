"""Ψ = log(E[Z_c]/n) for words uniform in a cube, and its stationary points. See Chapter 3."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial.polynomial import polyval
from numpy.typing import ArrayLike

from helpers.errors import InputError, real, reals, whole
from helpers.theory.sinh import POWERS, SERIES, Floats, g, g_prime

Elementwise = Callable[[Any], Any]


class Stationary(NamedTuple):
    """Ψ at a stationary point, and the two entries on the diagonal of the Lagrangian's Hessian."""

    value: float
    at_zero: float  # ψ''(0) - ψ'(β)/β, for each coordinate that is 0
    at_beta: float  # ψ''(β) - ψ'(β)/β, for each that is ±β


def cube_log_mean(c: ArrayLike, L: float = 1.0) -> Floats:
    """Ψ(c) = log(E[Z_c]/n) = Σ g(L·c_i), which is log f(c) - d·log L for the f of Eq. 8.

    Parameters
    ----------
    c
        A discourse, or an array with discourses along its last axis.
    L
        Word vectors are uniform in the cube [-L, L]^d.

    Examples
    --------
    >>> from helpers.theory.extremes import cube_log_mean
    >>> cube_log_mean([[1.0, 0.0], [0.6, 0.8]]).round(4).tolist()
    [0.1614, 0.1638]
    """
    discourses = reals("c", c)
    if not discourses.ndim:
        raise InputError(f"c must be a vector or an array of vectors, not {c!r}. Put it in a list.")
    return np.asarray(g(real("L", L, positive=True) * discourses).sum(axis=-1))


def stationary(k: int, R: float, L: float = 1.0) -> Stationary:
    """The solution of Eq. 6 that has k coordinates equal to ±β = ±R/√k, and the rest 0.

    In d dimensions, ``at_zero`` is the curvature of Ψ in d - k directions along the sphere, and
    ``at_beta`` in the other k - 1. So k = 1 is a minimum, k = d a maximum, and the rest saddles.

    Examples
    --------
    >>> from helpers.theory.extremes import stationary
    >>> [round(number, 4) for number in stationary(4, R=2)]
    [0.6458, 0.0203, -0.0371]
    """
    side = real("L", L, positive=True)
    t = side * real("R", R, positive=True) / np.sqrt(whole("k", k))
    if t < 1:  # both entries are differences of numbers near 1/3, so cancel that term by hand
        terms = (2 * POWERS * SERIES)[1:]
        at_zero = -(t**2) * polyval(t**2, terms)
        at_beta = t**2 * polyval(t**2, 2 * POWERS[:-1] * terms)
    else:
        ratio = g_prime(t) / t
        at_zero = 1 / 3 - ratio
        at_beta = t**-2 - 4 * np.exp(-2 * t) / np.expm1(-2 * t) ** 2 - ratio
    return Stationary(float(k * g(t)), float(side**2 * at_zero), float(side**2 * at_beta))


def sparse_prior(p: Any) -> tuple[Elementwise, Elementwise]:
    """ψ and ψ' for coordinates that are ±1 with a total chance p, and 0 otherwise.

    This ψ is even and strictly convex, but for p < 1/3 it breaks the conditions of Lemma 1.
    """

    def psi(x: Any) -> Any:
        return np.log1p(p * (np.cosh(x) - 1))

    def slope(x: Any) -> Any:
        return p * np.sinh(x) / (1 + p * (np.cosh(x) - 1))

    return psi, slope
