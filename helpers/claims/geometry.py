"""Fit a table of PMI with several losses and in several geometries. ``contest`` scores the fits."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from helpers.errors import InputError, one_of, whole
from helpers.text.counts import Counts, Floats, by_chance, smoothed_pmi
from helpers.vectors.training import Descent

STEPS = 150  # of L-BFGS, at most
EPOCHS = 50  # of the fast optimiser
FLAT = 1e-4  # the least curvature: nearer to 0, rounding spoils the distances


def centred(table: Floats, diagonal: bool = True) -> Floats:
    """What the best biases a_w + a_w' leave of a symmetric table. Rows and columns sum to 0.

    With ``diagonal=False`` the diagonal has no say in the biases, and is set to 0.
    """
    n = len(table)
    if diagonal:
        means = table.mean(axis=1)
        bias = means - means.mean() / 2
    else:
        sums = table.sum(axis=1) - table.diagonal()
        bias = (sums - sums.sum() / (2 * n - 2)) / (n - 2)
    rest: Floats = table - bias
    rest -= bias[:, None]
    if not diagonal:
        np.fill_diagonal(rest, 0)
    return rest


def predictions(counts: Counts, dim: int, m: int, seed: int = 0) -> dict[str, Floats]:
    """Every fit's estimate of ``smoothed_pmi``, from ``dim`` numbers a word. ``dim`` is even.

    Examples
    --------
    >>> import helpers as h
    >>> from helpers.claims.geometry import predictions
    >>> fits = predictions(h.count_pairs(h.simulate(30, 3, 10_000)[0]), dim=4, m=10)
    >>> len(fits), fits["hyperbolic"].shape
    (8, (30, 30))
    """
    if whole("dim", dim, 4) % 2:
        raise InputError(f"dim must be even, to be shared between two vectors a word, not {dim}.")
    table, chance = smoothed_pmi(counts), np.log(by_chance(counts) + 0.5)
    return {
        "SN": trained("sn", counts, dim, seed) - chance,
        "GloVe": trained("glove", counts, dim // 2 - 1, seed) - chance,
        "direct": direct(table, dim, len(table), seed),
        "direct, top m": direct(table, dim, m, seed),
        "flat": products(table, dim - 1, "positive"),
        "negative axes": products(table, dim - 1, "either"),
        # The singular vectors of a symmetric table are its eigenvectors, up to sign.
        "word and context": products(table, dim // 2 - 1, "either"),
        "hyperbolic": hyperbolic(table, dim - 1),
    }


def trained(objective: str, counts: Counts, dim: int, seed: int) -> Floats:
    """log(X + ½) as Eq. 28 (``"sn"``) or Eq. 29 (``"glove"``) fits it, unseen pairs included."""
    lower = sparse.csr_array(np.tril(counts.to_dense() + 0.5))
    descent = Descent(objective, counts.with_table(lower), dim, seed, "fast", None, "paper")
    fit, _ = descent.run(EPOCHS)
    dots = fit.word.astype(float) @ fit.context.T
    if objective == "sn":
        return np.asarray(2 * dots + dots.diagonal() + dots.diagonal()[:, None] + fit.constant)
    dots += fit.word_bias[:, None] + fit.context_bias + fit.constant
    return np.asarray((dots + dots.T) / 2)


def direct(table: Floats, dim: int, m: int, seed: int) -> Floats:
    """⟨v, v'⟩ + β by least squares (Eq. 27), on the pairs that have one of the first m words."""
    rows = table[: whole("m", m)]
    weights = np.where(np.arange(len(table)) < m, 1.0, 2.0)  # 2 stands for the mirrored cell too

    def loss(v: Floats, beta: float) -> tuple[float, Floats, float]:
        error = v[:m] @ v.T + beta - rows
        pull = error * weights
        gradient = pull.T @ v[:m]
        gradient[:m] += pull @ v
        return np.vdot(pull, error) / 2, gradient, pull.sum()

    start = np.random.default_rng(seed).normal(0, 0.01, (len(table), dim))
    v, beta = _descend(loss, start, 0, STEPS)
    return v @ v.T + beta


def products(
    table: Floats, axes: int, signs: str, diagonal: bool = True, steps: int = STEPS
) -> Floats:
    """The closest a_w + a_w' + Σ ±v_k v'_k to a symmetric table.

    Parameters
    ----------
    axes
        The number of terms in the sum.
    signs
        ``"positive"`` for a scalar product, or ``"either"`` to allow negative axes.
    diagonal, steps
        With the diagonal, eigenvectors give the best fit exactly. Without it they are the start
        of a search of at most ``steps`` steps, and the result's diagonal means nothing.

    Examples
    --------
    >>> import numpy as np
    >>> from helpers.claims.geometry import products
    >>> opposites = np.array([[-1.0, 1.0], [1.0, -1.0]])
    >>> [np.allclose(products(opposites, 1, signs), opposites) for signs in ("positive", "either")]
    [False, True]
    """
    v, sign = _leading_axes(centred(table, diagonal), axes, signs)

    def miss(v: Floats) -> Floats:
        return centred(v * sign @ v.T - table, diagonal)

    def loss(v: Floats, _: float) -> tuple[float, Floats, float]:
        error = miss(v)
        return np.vdot(error, error) / 2, 2 * (error @ v) * sign, 0

    if not diagonal:
        v, _ = _descend(loss, v, 0, steps)
    return table + miss(v)


def hyperbolic(table: Floats, dim: int, diagonal: bool = True, steps: int = STEPS) -> Floats:
    """a_w + a_w' - ½ distance², in a hyperbolic space whose curvature -k is fitted too.

    A word is the point (h, √k v) of the hyperboloid h² - k‖v‖² = 1. As k goes to 0 the distance
    becomes ‖v - v'‖, so the search starts from the best flat fit. ``diagonal=False`` leaves the
    diagonal out, as in ``products``.
    """

    def measure(v: Floats, k: float) -> tuple[Floats, Floats, Floats]:
        height = np.sqrt(1 + k * (v**2).sum(axis=1))
        cosh = np.column_stack([height, -k * v]) @ np.column_stack([height, v]).T
        # This is most of the contest's time, so each table is overwritten in place.
        sinh = np.square(cosh.clip(1 + 1e-12, out=cosh))
        sinh -= 1
        np.sqrt(sinh, out=sinh)
        cosh += sinh
        return height, np.log(cosh, out=cosh), sinh  # the logarithm is √k times the distance

    def loss(v: Floats, root: float) -> tuple[float, Floats, float]:
        k = FLAT + root**2  # a search over the root keeps k positive
        height, angle, sinh = measure(v, k)
        fall = np.square(angle)
        fall *= 0.5 / k
        error = centred(table + fall, diagonal)
        pull = np.divide(angle, sinh, out=angle)
        pull *= error
        gradient = 2 * (v * (pull @ height / height)[:, None] - pull @ v)
        by_k = (np.vdot(gradient, v) / 2 - np.vdot(error, fall)) / k
        return np.vdot(error, error) / 2, gradient, 2 * root * by_k

    start, _ = _leading_axes(centred(table, diagonal), dim, "positive")
    v, root = _descend(loss, start, 1, steps)
    k = FLAT + root**2
    _, angle, _ = measure(v, k)
    return table - centred(table + angle**2 / (2 * k), diagonal)


def _leading_axes(rest: Floats, axes: int, signs: str) -> tuple[Floats, Floats]:
    """The words' coordinates on the strongest axes that are allowed, and each axis's sign."""
    values, vectors = np.linalg.eigh(rest)
    if one_of("signs", signs, ("positive", "either")) == "positive":
        values = values.clip(0)
    kept = np.argsort(-np.abs(values))[:axes]
    return vectors[:, kept] * np.sqrt(np.abs(values[kept])), np.sign(values[kept])


def _descend(
    loss: Callable[[Floats, float], tuple[float, Floats, float]],
    start: Floats,
    number: float,
    steps: int,
) -> tuple[Floats, float]:
    """Minimise over vectors and one number. ``loss`` also returns its derivative in each."""
    unit = len(start) ** -0.5  # the number touches every cell, so it takes shorter steps

    def flat(x: Floats) -> tuple[float, Floats]:
        value, by_vectors, by_number = loss(x[:-1].reshape(start.shape), x[-1] * unit)
        return value, np.append(by_vectors, by_number * unit)

    options = {"maxiter": steps, "maxcor": 5}
    x = np.append(start, number / unit)
    # Each step is many small products, which BLAS's threads make about three times slower.
    with threadpool_limits(1, "blas"):
        x = minimize(flat, x, jac=True, method="L-BFGS-B", options=options).x
    return x[:-1].reshape(start.shape), x[-1] * unit
