"""Numerical checks of Lemmas 1 and 2, which know nothing of where the lemmas put the extremes."""

import numpy as np
from scipy.linalg import null_space
from scipy.optimize import minimize

from helpers.theory.extremes import Elementwise
from helpers.theory.sinh import Floats

PENALTY = 0.05  # holds the direction near length 1, or it can run away and stall the search


def find_extreme(
    psi: Elementwise, slope: Elementwise, start: Floats, R: float, eta: float, highest: bool
) -> Floats:
    """Where a search for the highest or lowest Σ ψ(x_i) on R ≤ ‖x‖ ≤ R + η ends.

    ``slope`` is the derivative of ``psi``, and ``start`` is the direction to set out from.
    The search is local, so try several starts.
    """
    sign = -1 if highest else 1

    def loss(state: Floats) -> tuple[float, Floats]:
        radius, length = state[-1], np.linalg.norm(state[:-1])
        unit = state[:-1] / length
        gradient = sign * slope(radius * unit)
        outward = gradient @ unit
        turning = radius * (gradient - outward * unit) / length + 2 * PENALTY * (length - 1) * unit
        value = sign * psi(radius * unit).sum() + PENALTY * (length - 1) ** 2
        return value, np.append(turning, outward)

    # The state is a direction and then a radius, so that the annulus is a bound on one number.
    bounds = [(None, None)] * len(start) + [(R, R + eta)]
    end = minimize(loss, np.append(start, R + eta / 2), jac=True, bounds=bounds, tol=1e-15).x
    return np.asarray(end[-1] * end[:-1] / np.linalg.norm(end[:-1]))


def curvatures(slope: Elementwise, x: Floats) -> Floats:
    """The curvatures of Σ ψ(x_i) along the sphere at a stationary point, in rising order.

    They are the eigenvalues of the Lagrangian's Hessian, by finite differences of ψ' = ``slope``.
    """
    second = (slope(x + 1e-5) - slope(x - 1e-5)) / 2e-5
    multiplier = -slope(x) @ x / (x @ x)
    along = null_space(x[None])
    return np.asarray(np.linalg.eigvalsh(along.T @ np.diag(second + multiplier) @ along))
