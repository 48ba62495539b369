"""Distributions for word vectors: Assumption 2's, Proposition 4's, and some that break both."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from helpers.errors import InputError, check_dense, one_of, real, reals, whole

Floats = NDArray[np.float64]
Scale = float | tuple[float, float]


def on_sphere(n: int, dim: int, seed: int | np.random.Generator = 0) -> Floats:
    """``n`` points drawn uniformly from the unit sphere: discourses, by Assumption 1.

    Examples
    --------
    >>> import numpy as np
    >>> from helpers.model.priors import on_sphere
    >>> np.linalg.norm(on_sphere(2, 5), axis=1).round(12).tolist()
    [1.0, 1.0]
    """
    points = _generator(n, dim, seed).standard_normal((n, dim))
    return np.asarray(points / np.linalg.norm(points, axis=1, keepdims=True))


def stepped(points: Floats, step: float, rng: np.random.Generator) -> Floats:
    """Each unit vector, moved along the sphere in a random direction, by a chord of ``step``."""
    push = rng.standard_normal(points.shape)
    push -= (push * points).sum(axis=-1, keepdims=True) * points
    push /= np.linalg.norm(push, axis=-1, keepdims=True)
    angle = 2 * np.arcsin(real("step", step, 0, 2) / 2)
    return np.asarray(np.cos(angle) * points + np.sin(angle) * push)


def discourse_generator(seed: int) -> np.random.Generator:
    """A stream apart from that of ``draw_vectors``, or discourses would point straight at words."""
    return np.random.default_rng([whole("seed", seed, 0), 1])


PRIORS: dict[str, Callable[[np.random.Generator, int, int], Floats]] = {
    "gaussian": lambda rng, n, d: rng.standard_normal((n, d)),
    "cube": lambda rng, n, d: rng.uniform(-1, 1, (n, d)),
    "sphere": lambda rng, n, d: on_sphere(n, d, rng) * np.sqrt(d),
    "heavy-tailed": lambda rng, n, d: rng.normal(size=(n, d)) / np.sqrt(rng.chisquare(3, (n, 1))),
    "off-centre": lambda rng, n, d: rng.standard_normal((n, d)) + 0.5,
}


def draw_vectors(
    n: int,
    dim: int,
    prior: str = "gaussian",
    scale: Scale = 1.0,
    seed: int | np.random.Generator = 0,
) -> Floats:
    """``n`` independent word vectors v = s·v̂, as in Assumption 2.

    Parameters
    ----------
    prior
        The law of v̂. ``"gaussian"``: N(0, I). ``"cube"``: uniform in [-1, 1]^d, so s is the
        paper's L. ``"sphere"``: uniform at length √d. ``"heavy-tailed"``: Student's t with 3
        degrees of freedom, at unit variance. ``"off-centre"``: N(½·1, I).
    scale
        s, or the range (low, high) from which each word draws its own, uniformly.

    Examples
    --------
    >>> from helpers.model.priors import draw_vectors
    >>> bool(abs(draw_vectors(100, 3, "cube", scale=2)).max() <= 2)
    True
    """
    rng = _generator(n, dim, seed)
    low, high = scale_range(scale)
    return PRIORS[one_of("prior", prior, PRIORS)](rng, n, dim) * rng.uniform(low, high, (n, 1))


def scale_range(scale: Scale) -> tuple[float, float]:
    """The least s, and the greatest, which is Assumption 2's κ."""
    ends = reals("scale", scale, 0).ravel()
    if len(ends) not in (1, 2) or ends[0] > ends[-1] or not ends[-1]:
        raise InputError(f"scale must be a number above 0 or a range (low, high), not {scale!r}.")
    return float(ends[0]), float(ends[-1])


def _generator(n: int, dim: int, seed: int | np.random.Generator) -> np.random.Generator:
    size = 2 * whole("n", n) * whole("dim", dim)  # the draws, and their scaled copy
    check_dense("Drawing vectors", size, "Draw fewer or shorter.")
    if isinstance(seed, np.random.Generator):
        return seed
    return np.random.default_rng(whole("seed", seed, 0))
