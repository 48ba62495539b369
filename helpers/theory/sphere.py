"""The average over the sphere that Theorem 5 replaces by a Gaussian one."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.errors import reals, whole


def log_mean_exp(squared_norm: ArrayLike, d: int) -> Any:
    """log E exp⟨x, c⟩ for c uniform on the unit sphere, which Eq. 47 takes to be ‖x‖² / 2d.

    Parameters
    ----------
    squared_norm
        ‖x‖², or an array of them, up to 1e9.
    d
        The dimension of x and c.

    Returns
    -------
    float or ndarray
        log ₀F₁(; d/2; ‖x‖²/4), good to 1e-9 relative.

    Examples
    --------
    >>> from helpers.theory.sphere import log_mean_exp
    >>> log_mean_exp([0, 50, 200, 1250], d=50).round(3).tolist()
    [0.0, 0.495, 1.93, 10.541]
    """
    squares, d = reals("squared_norm", squared_norm, 0, 1e9), whole("d", d)
    with np.errstate(divide="ignore"):
        log_squares = np.log(squares)
    # The series is summed in logs, since SciPy's hyp0f1 overflows for long x and its Bessel form
    # underflows for large d. Beyond k = ‖x‖ each term is under half of the one before.
    term = total = np.zeros(squares.shape)
    for k in range(1, int(np.sqrt(squares.max(initial=0))) + 30):
        term = term + log_squares - np.log(2.0 * k * (d + 2 * k - 2))
        total = np.logaddexp(total, term)
    return total if total.ndim else float(total)
