"""The topical part of the mended model: Eq. 1, with a discourse that has a home."""

from typing import NamedTuple

import numpy as np
from scipy import optimize

from helpers.model.pairs import Symbols, by_chance, with_margins
from helpers.text.counts import Floats

BAND = 9, 72  # the distances that the vectors are fitted to: grammar has faded by then
MEMORY_BANDS = [(k + 1, k + 8) for k in (8, 16, 32, 64, 128, 256, 512)]
RIDGE = 1.0  # the penalty on squared lengths, in pairs at one distance
ROUNDS = 40


class Topics(NamedTuple):
    """Word vectors, and a Gaussian discourse with variance 1 in each coordinate.

    The discourse is the sum of a home, drawn once for each document, and a reversible walk.
    """

    vectors: Floats  #: a row for each symbol
    kept: float  #: the share of the discourse's variance that is its home
    persistence: float  #: the walk's correlation from one word to the next

    def memory(self, distance: float) -> float:
        """The correlation of two discourses this many words apart in one document."""
        return float(self.kept + (1 - self.kept) * self.persistence**distance)

    def pmi(self, distance: float) -> Floats:
        """The PMI that the topic gives at this distance, if the partition function is constant."""
        return self.memory(distance) * self.vectors @ self.vectors.T


def fit_topics(text: Symbols, dim: int) -> Topics:
    """Fit the vectors to distant pairs, and the discourse to how their attraction fades."""
    table = text.pairs(*BAND)
    vectors = _fit_vectors((table + table.T) / (2 * (BAND[1] - BAND[0] + 1)), dim)
    products = vectors @ vectors.T
    tables = [text.pairs(*band) for band in MEMORY_BANDS]
    strengths = np.array([best_multiple(products, table) for table in tables])
    weights = np.sqrt([table.sum() for table in tables])

    # Strength is home + walk · persistence^distance. Try each time scale, and keep the best.
    distances, fits = np.mean(MEMORY_BANDS, axis=1), []
    for persistence in np.exp(-1 / np.geomspace(16, 512, 21)):
        design = np.column_stack([weights, weights * persistence**distances])
        (home, walk), misfit = optimize.nnls(design, weights * strengths)
        fits.append((misfit, home, walk, persistence))
    _, home, walk, persistence = min(fits)
    kept = home / (home + walk) if home + walk else 1
    return Topics(vectors * np.sqrt(home + walk), float(kept), float(persistence))


def _fit_vectors(table: Floats, dim: int) -> Floats:
    """Ridge Poisson regression of a symmetric table on exp(⟨v, v'⟩ + a term for each symbol)."""
    chance, totals = by_chance(table), table.sum(axis=1)
    # In these units every symbol's vector is about equally well determined.
    units = 1 / np.sqrt(totals + RIDGE)[:, None]

    # To first order in the scalar products, the answer is the leading axes of the excess.
    values, axes = np.linalg.eigh(units * (table - chance) * units.T)
    start = np.zeros((len(table), dim + 1))
    leading = (axes * np.sqrt(values.clip(0) * table.sum()))[:, ::-1][:, :dim]
    start[:, 1 : 1 + leading.shape[1]] = leading / 2
    seen, expected = table.astype(np.float32), chance.astype(np.float32)

    def loss(flat: Floats) -> tuple[float, Floats]:
        scaled = (flat.reshape(start.shape) * units).astype(np.float32)
        terms, vectors = scaled[:, :1], scaled[:, 1:]
        logs = (vectors @ vectors.T + terms + terms.T).clip(-30, 30)
        growth = expected * np.expm1(logs)
        errors = growth + expected - seen
        value = (growth - seen * logs).sum(dtype=float) / 2 + RIDGE * np.sum(vectors**2) / 2
        slope = np.column_stack([errors.sum(axis=1), errors @ vectors + RIDGE * vectors])
        return float(value), (slope * units).ravel()

    options = {"maxiter": ROUNDS, "maxcor": 5}
    best = optimize.minimize(loss, start.ravel(), jac=True, method="L-BFGS-B", options=options)
    vectors = (best.x.reshape(start.shape) * units)[:, 1:]
    # A shift of all vectors changes no chance in Eq. 1. This one steadies the partition function.
    return np.asarray(vectors - totals @ vectors / max(totals.sum(), 1e-300))


def best_multiple(
    products: Floats, table: Floats, baseline: Floats | float = 1.0, steps: int = 3
) -> float:
    """The multiple of the scalar products, from 0 to 2, that best fits a table's PMI.

    This is Poisson regression, by ``steps`` of Newton's method from 1. ``baseline`` holds what is
    already predicted, as ratios to chance.
    """
    strength = 1.0
    for _ in range(steps):
        expected = with_margins(baseline * np.exp(strength * products), table)
        curvature = np.vdot(expected, products**2)
        if curvature <= 0:
            return 0.0
        strength = np.clip(strength + np.vdot(table - expected, products) / curvature, 0, 2)
    return float(strength)
