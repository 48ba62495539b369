"""How much E[Z_c] can change with c, for words uniform in a cube. Chapter 4 derives it."""

from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyval
from numpy.typing import ArrayLike

from helpers.errors import explained, reals
from helpers.theory.sinh import SERIES, Floats, g, g_prime


def delta(
    R: ArrayLike, eta: ArrayLike = 0.0, L: ArrayLike = 1.0, d: ArrayLike | None = None
) -> Any:
    """(max - min) / min of E[Z_c] over R ≤ ‖c‖ ≤ R + η: Δ of Eq. 17, and Δ_η of Eq. 20.

    Parameters
    ----------
    R, eta
        The inner radius and the width of the annulus.
    L
        Word vectors are uniform in the cube [-L, L]^d.
    d
        The dimension, or None for the limit of large d.

    Returns
    -------
    float or ndarray
        exp(d·g(L(R + η)/√d) - g(LR)) - 1 with g(t) = log(sinh t / t), broadcast over the
        arguments. It is good to 1e-9 relative, and infinite where a float cannot hold it.

    Examples
    --------
    >>> import helpers as h
    >>> round(h.delta(2), 6), round(h.delta(2, d=50), 6), round(h.delta(2, eta=0.1), 6)
    (0.074061, 0.072163, 0.150021)
    """
    numbers = [reals("R", R, 0), reals("eta", eta, 0), reals("L", L, positive=True)]
    numbers.append(np.array(np.inf) if d is None else reals("d", d, 1, whole=True))
    with explained("R, eta, L and d must have shapes that broadcast", "Reshape them.", ValueError):
        np.broadcast_arrays(*numbers)
    result = np.nan_to_num(relative_gap(*numbers), nan=np.inf, posinf=np.inf)
    return result if result.ndim else float(result)


def relative_gap(R: Any, eta: Any, L: Any, d: Any = np.inf) -> Any:
    """``delta`` without the checks of its arguments, so that an exact slider can follow it."""
    with np.errstate(over="ignore", invalid="ignore"):
        # Two steps, neither negative, so nothing cancels: out along an axis, then turn.
        inner, width = np.multiply(L, R), np.multiply(L, eta)
        return np.expm1(_outward(inner, width) + _turn(inner + width, d))


def allowed_region(gap: Any) -> tuple[Any, Any, Any]:
    """Where Δ_η is at most ``gap`` in every dimension, for a gap up to 1.

    Returns the largest L·R, 60 values of L·R from 0 to it, and the largest L·η at each.
    An exact slider can follow it.
    """
    goal = np.log1p(gap)
    end = (180 * goal) ** 0.25  # from the first term of the series
    for _ in range(4):  # Newton's method
        end = end - (end**2 / 6 - g(end) - goal) / (end / 3 - g_prime(end))
    radii = end * np.linspace(0, 1, 60)
    return end, radii, np.maximum(np.sqrt(6 * (g(radii) + goal)) - radii, 0)


def _outward(t: Floats, step: Floats) -> Any:
    """g(t + step) - g(t), by the addition formula for sinh."""
    share = np.where(step > 0, step / (t + step), 0)
    rest = np.where(step > 0, t / (t + step), 1)
    grown = 2 * np.sinh(step / 2) ** 2 + g_prime(t) * np.sinh(step)
    return np.log1p(rest * grown + share * np.expm1(g(step)))


def _turn(t: Floats, d: Floats) -> Floats:
    """d·g(t/√d) - g(t): from an axis to the diagonal. The terms in t² cancel exactly."""
    square = np.minimum(t, 1) ** 2
    series = square**2 * (polyval(square / d, SERIES[1:]) / d - polyval(square, SERIES[1:]))
    diagonal = np.where(np.isinf(d), t**2 / 6, d * g(t / np.sqrt(d)))
    return np.where(t < 1, series, diagonal - g(t))
