"""Both sides of Theorem 5's laws for known vectors, by Eq. 5 and with no text to count."""

from typing import NamedTuple

import numpy as np

from helpers.errors import whole
from helpers.model.priors import Floats, discourse_generator, on_sphere, stepped

BATCH = 2000  # discourses at a time


class Sides(NamedTuple):
    """What a law says that some quantities are, and what they are under the model."""

    predicted: Floats
    true: Floats

    @property
    def slope(self) -> float:
        """Of the least-squares line of the truth on the prediction."""
        return float(np.polyfit(self.predicted, self.true, 1)[0])

    @property
    def pearson(self) -> float:
        """The correlation of the two sides."""
        return float(np.corrcoef(self.predicted, self.true)[0, 1])

    @property
    def error(self) -> float:
        """The root mean square of their difference."""
        return float(np.sqrt(np.mean((self.true - self.predicted) ** 2)))


def laws_without_counting(
    array: Floats, step: float, kept: int = 60, draws: int = 40_000, seed: int = 0
) -> dict[str, Sides]:
    """Eqs. 23, 24 and 25 (``"pair"``, ``"word"``, ``"pmi"``) against the model's probabilities.

    Those are means over ``draws`` random discourses, each moved by one ``step``, with none of
    the theorem's approximations. Every word enters Z_c. The results are for the first ``kept``
    words, and for their distinct pairs in the order of ``np.triu_indices``.
    """
    rng = discourse_generator(seed)
    now = on_sphere(whole("draws", draws), array.shape[1], rng)
    first, log_z = _chances(array, now, whole("kept", kept, 2))
    second, _ = _chances(array, stepped(now, step, rng), kept)
    p_word = (first + second).mean(axis=0) / 2
    together = first.T @ second / draws
    p_pair = (together + together.T) / 2

    dots = array[:kept] @ array[:kept].T / array.shape[1]
    log_constant = np.logaddexp.reduce(log_z) - np.log(draws)
    word = dots.diagonal() / 2 - log_constant
    i, j = np.triu_indices(len(dots), 1)
    return {
        "pair": Sides(word[i] + word[j] + dots[i, j], np.log(p_pair[i, j])),
        "word": Sides(word, np.log(p_word)),
        "pmi": Sides(dots[i, j], np.log(p_pair[i, j] / (p_word[i] * p_word[j]))),
    }


def _chances(array: Floats, discourses: Floats, kept: int) -> tuple[Floats, Floats]:
    """Eq. 1 for the first words, and log Z_c, with a row for each discourse."""
    table = array.T.astype(np.float32)
    chances, logs = [], []
    for start in range(0, len(discourses), BATCH):
        scores = discourses[start : start + BATCH].astype(np.float32) @ table
        top = scores.max(axis=1, keepdims=True)
        weights = np.exp(scores - top)
        totals = weights.sum(axis=1, keepdims=True).astype(float)
        chances.append(weights[:, :kept] / totals)
        logs.append(top + np.log(totals))
    return np.vstack(chances), np.vstack(logs).ravel()
