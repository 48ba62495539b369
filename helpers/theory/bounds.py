"""How far Z_c can stray from its mean, for words uniform in a cube. Chapter 4 compares bounds."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.errors import InputError, real, reals
from helpers.theory.sinh import g


def relative_variance(c: ArrayLike, L: float = 1.0) -> Any:
    """Var / mean² of one word's exp⟨v, c⟩, for v uniform in [-L, L]^d. Eq. 14 only bounds it.

    Examples
    --------
    >>> from helpers.theory.bounds import relative_variance
    >>> round(relative_variance([50**-0.5] * 50), 3)
    0.393
    """
    t = _halves(c, L)
    with np.errstate(over="ignore"):
        variance = np.expm1(np.sum(g(2 * t) - 2 * g(t)))
    return float(variance) if isinstance(variance, float) else variance


def tail_bounds(n: ArrayLike, epsilon: float, c: ArrayLike, L: float = 1.0) -> dict[str, Any]:
    """Four limits on the chance that Z_c misses its mean by over a share ε, as in Eq. 16.

    Parameters
    ----------
    n
        The number of words, or an array of such numbers.
    epsilon
        The relative error allowed.
    c
        One discourse, of norm at most 3.
    L
        Word vectors are uniform in the cube [-L, L]^d.

    Returns
    -------
    dict
        ``"stated"``: exp(-ε²n²/2), as Proposition 4 prints it, which is not a true bound.
        ``"proved"``: Eq. 16, doubled to cover both tails. ``"Bernstein"``: the same inequality
        with the exact variance and range. ``"Chebyshev"``: from the exact variance alone.
        None exceeds 1.

    Examples
    --------
    >>> from helpers.theory.bounds import tail_bounds
    >>> bounds = tail_bounds(1000, 0.1, [50**-0.5] * 50)
    >>> {name: round(float(value), 3) for name, value in bounds.items()}
    {'stated': 0.0, 'proved': 1.0, 'Bernstein': 1.0, 'Chebyshev': 0.039}
    """
    words = reals("n", n, 1)
    proved, bernstein, chebyshev = _scales(epsilon, c, L)
    with np.errstate(over="ignore"):
        bounds = {
            "stated": np.exp(-((epsilon * words) ** 2) / 2),
            "proved": 2 * np.exp(-words / proved),
            "Bernstein": 2 * np.exp(-words / bernstein),
            "Chebyshev": chebyshev / words,
        }
    return {name: np.minimum(bound, 1) for name, bound in bounds.items()}


def words_needed(alpha: float, epsilon: float, c: ArrayLike, L: float = 1.0) -> dict[str, float]:
    """The n, unrounded, at which each of ``tail_bounds`` falls to the α of Eq. 9.

    Examples
    --------
    >>> from helpers.theory.bounds import words_needed
    >>> {name: f"{n:.2g}" for name, n in words_needed(0.05, 0.1, [50**-0.5] * 50).items()}
    {'stated': '24', 'proved': '2e+21', 'Bernstein': '2.5e+04', 'Chebyshev': '7.9e+02'}
    """
    alpha = real("alpha", alpha, most=1, positive=True)
    proved, bernstein, chebyshev = _scales(epsilon, c, L)
    return {
        "stated": math.sqrt(2 * math.log(1 / alpha)) / epsilon,
        "proved": proved * math.log(2 / alpha),
        "Bernstein": bernstein * math.log(2 / alpha),
        "Chebyshev": chebyshev / alpha,
    }


def _scales(epsilon: Any, c: Any, L: float) -> list[Any]:
    """The number of words by which each true bound divides n."""
    epsilon = epsilon if hasattr(epsilon, "steps") else real("epsilon", epsilon, positive=True)
    variance, t = relative_variance(c, L), _halves(c, L)
    with np.errstate(over="ignore"):
        largest = np.exp(3 * L * np.sqrt(t.shape[0]))  # √Λ, as the corners force κ = L√d
        reach = np.maximum(np.expm1(np.sum(t - g(t))), 1)  # of one term from its mean, in means
        spreads = [
            2 * largest**2 + 4 / 3 * epsilon * largest,
            2 * variance + 2 / 3 * epsilon * reach,
            variance,
        ]
    return [(float(s) if isinstance(s, float) else s) / epsilon / epsilon for s in spreads]


def _halves(c: Any, L: float) -> Any:
    """L·|c_i|: each term of ⟨v, c⟩ is uniform within that of 0."""
    if not hasattr(c, "steps"):  # as an exact slider's value has, which is no number yet
        c = reals("c", c, -3, 3)
        if c.ndim != 1 or not c.size or np.linalg.norm(c) > 3 + 1e-9:
            raise InputError("c must be one vector of norm at most 3, as Eq. 12 assumes.")
    return real("L", L, positive=True) * np.abs(c)
