"""Fit SN (Eq. 28) and GloVe (Eq. 29) vectors to counts. Chapter 8 explains both."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from helpers._jit import THREADS, aligned, progress
from helpers.errors import MAX_DIMENSION, InputError, check_dense, one_of, real, whole
from helpers.text.counts import Counts, require_pairs
from helpers.vectors.descent import Entries, sweep_for
from helpers.vectors.schedule import Weight, rounds_of, rows_of
from helpers.vectors.table import Matrix, Vectors

WEIGHTS: dict[str, dict[str, Weight]] = {
    "paper": {"sn": lambda x: np.minimum(x, 100), "glove": lambda x: np.minimum(x**0.75, 100)},
    "glove": dict.fromkeys(("sn", "glove"), lambda x: np.minimum(x / 100, 1) ** 0.75),
}


class Tuning(NamedTuple):
    """An optimiser's constants. The fast ones were chosen on ten million tokens of Wikipedia."""

    rate: float
    start: float  # the sum of squared gradients before the first step
    length: float  # of a starting vector
    momentum: float  # the share of an epoch's movement that is repeated before the next


TUNINGS = {
    "adagrad": dict.fromkeys(("sn", "glove"), Tuning(0.05, 1e-8, 0.1, 0)),
    "fast": {"sn": Tuning(0.6, 10, 2.3, 0.7), "glove": Tuning(1.1, 5, 0.8, 0.65)},
    "cited": {"sn": Tuning(0.05, 1, 0, 0)},
}


class Fit(NamedTuple):
    """Every parameter of an objective. SN uses one vector a word, and no biases."""

    word: Matrix
    context: Matrix
    word_bias: Matrix
    context_bias: Matrix
    constant: float


def train_sn(
    counts: Counts,
    dim: int = 50,
    epochs: int = 25,
    seed: int = 0,
    optimizer: str = "adagrad",
    *,
    rate: float | None = None,
    weight: str | Weight = "paper",
) -> Vectors:
    """Minimise Σ f(X) (log X - ‖v + v'‖² - C)² over the observed pairs (Eq. 28).

    Parameters
    ----------
    counts
        The table X.
    dim, epochs
        The dimension d, and the number of passes over the pairs.
    seed
        Fixes the starting vectors and the order of the pairs. Threads change nothing.
    optimizer
        ``"adagrad"`` is the textbook rule, with a step size for each coordinate. ``"fast"`` has
        one for each word, adds momentum between epochs, and is tuned to need few of them.
        ``"cited"`` follows a description of the code that the paper cites, on one thread: AdaGrad
        whose sums start at 1, vectors that start uniform in ±1/2d, and plain gradient steps for C.
        It takes ``weight="glove"``, as that code does.
    rate
        The learning rate. For ``"adagrad"`` the default is the paper's 0.05.
    weight
        f: ``"paper"`` for min(X, 100), ``"glove"`` for min(X/100, 1)^¾, or a function on arrays.

    Returns
    -------
    Vectors
        Unscaled, with one loss for each epoch.

    Examples
    --------
    >>> import helpers as h
    >>> counts = h.count_pairs(h.read_corpus([list("abracadabra")] * 10))
    >>> vectors = h.train_sn(counts, dim=4)
    >>> vectors.array.shape, vectors.losses[-1] < vectors.losses[0]
    ((5, 4), True)
    """
    fit, losses = Descent("sn", counts, dim, seed, optimizer, rate, weight).run(epochs)
    return Vectors(counts.words, fit.word, losses)


def train_glove(
    counts: Counts,
    dim: int = 50,
    epochs: int = 25,
    seed: int = 0,
    optimizer: str = "adagrad",
    *,
    rate: float | None = None,
    weight: str | Weight = "paper",
) -> Vectors:
    """Minimise Σ f(X) (log X - ⟨v, v'⟩ - s - s' - C)² over the observed pairs (Eq. 29).

    The parameters are those of ``train_sn``, but here ``weight="paper"`` is min(X^¾, 100).
    Each word has a word vector and a context vector, and gets their sum, as in GloVe's releases.

    Examples
    --------
    >>> import helpers as h
    >>> h.train_glove(h.count_pairs(h.read_corpus([list("abracadabra")])), dim=4)
    <Vectors of 5 words in 4 dimensions>
    """
    fit, losses = Descent("glove", counts, dim, seed, optimizer, rate, weight).run(epochs)
    return Vectors(counts.words, fit.word + fit.context, losses)


def sn_epochs(counts: Counts, dim: int = 50, seed: int = 0) -> Iterator[Vectors]:
    """The vectors of ``train_sn`` at their random start, and then after each epoch, without end."""
    descent = Descent("sn", counts, dim, seed, "adagrad", None, "paper")
    yield Vectors(counts.words, descent.fit().word)
    for _ in descent.epochs():
        yield Vectors(counts.words, descent.fit().word)


class Descent:
    """A training run that advances one epoch at a time."""

    def __init__(
        self,
        objective: str,
        counts: Counts,
        dim: int,
        seed: int,
        optimizer: str,
        rate: float | None,
        weight: str | Weight,
    ) -> None:
        require_pairs(counts)
        self.dim = whole("dim", dim, 1, MAX_DIMENSION)
        offered = [name for name in TUNINGS if objective in TUNINGS[name]]
        tuning = TUNINGS[one_of("optimizer", optimizer, offered)][objective]
        self.cited = optimizer == "cited"
        if self.cited and weight == "paper":
            raise InputError(
                'optimizer="cited" needs weight="glove": larger weights make C diverge.'
            )
        self.rate = tuning.rate if rate is None else real("rate", rate, positive=True)
        if not callable(weight):
            weight = WEIGHTS[one_of("weight", weight, WEIGHTS)][objective]
        self.rows, n_rows = rows_of(len(counts.words))
        self.contexts = n_rows if objective == "glove" else 0
        n_rows += self.contexts
        width = 16 * math.ceil(self.dim / 16)  # rows are padded to whole cache lines
        by_row = optimizer == "fast"
        check_dense("Training", n_rows * width, "Lower dim, or raise the min count.")

        self.rng = np.random.default_rng(whole("seed", seed, 0))
        self.rounds = rounds_of(counts, weight, objective == "glove", self.rng)
        self.weights = np.array(
            [sum(block["f"].sum(dtype=float) for block in blocks) for blocks in self.rounds]
        )
        if not self.weights.any():
            raise InputError("weight is 0 for every count, which leaves nothing to fit.")
        start = tuning.start
        if by_row:  # start in proportion to the weights, so that their scale does not matter
            start *= max(block["f"].max() for blocks in self.rounds for block in blocks) ** 2

        self.table = aligned((n_rows, width), np.float32)
        uniform = self.rng.random((n_rows, self.dim), np.float32) - np.float32(0.5)
        # In few dimensions, long starting vectors lead SN into poor local minima.
        spread = min(tuning.length / math.sqrt(self.dim), self.dim / 150)
        span = 1 / self.dim if self.cited else spread * math.sqrt(12)
        self.table[:, : self.dim] = uniform * np.float32(span)
        self.squares = aligned((n_rows, 1 if by_row else width), np.float32, start)
        self.bias = aligned((n_rows, 2), np.float32, (0, start))
        # Were C to start far below every log X, all vectors would grow one way to make it up.
        self.constant = 0 if self.cited else math.log(counts.lower.data.min())
        self.momentum = np.float32(tuning.momentum)
        self.sweep = sweep_for(objective, width, by_row, self.cited)

    def epochs(self) -> Iterator[float]:
        """Run epoch after epoch, and yield the weighted mean squared error met in each."""
        # C stays fixed within a round. Then it becomes the weighted mean of log X less the rest
        # of the prediction, over the latest visit to every pair.
        offsets, visited = np.zeros((2, len(self.rounds)))
        now = self.table
        with ThreadPoolExecutor(1 if self.cited else THREADS) as pool:
            for epoch in count(1):
                if self.momentum and epoch > 1:
                    before, now = now, self.table.copy()
                    if epoch > 2:  # the first only undoes the random start, so it is not repeated
                        self.table += self.momentum * (now - before)
                loss = 0.0
                for r in self.rng.permutation(len(self.rounds)):
                    errors, squares = zip(*pool.map(self._sweep, self.rounds[r]), strict=True)
                    loss += sum(squares)
                    self._check(loss, epoch)
                    visited[r] = self.weights[r]
                    offsets[r] = self.constant * visited[r] - sum(errors)
                    if self.cited:
                        self.constant += float(self.bias[0, 0])  # the kernel's steps for C
                        self.bias[0, 0] = 0
                    else:
                        self.constant = offsets.sum() / (visited.sum() or 1)
                self._check(max(self.table.max(), -self.table.min()), epoch)
                yield float(loss / self.weights.sum())

    def run(self, epochs: int) -> tuple[Fit, list[float]]:
        """Run so many epochs, and return the parameters and each epoch's loss."""
        steps = islice(self.epochs(), whole("epochs", epochs))
        losses = list(progress("training", epochs, " epochs", steps))
        return self.fit(), losses

    def fit(self) -> Fit:
        """The parameters as they stand, in the order of the words."""
        word, context = self.rows, self.rows + self.contexts
        vectors, bias = self.table[:, : self.dim], self.bias[:, 0]
        return Fit(vectors[word], vectors[context], bias[word], bias[context], self.constant)

    def _sweep(self, block: Entries) -> tuple[float, float]:
        with np.errstate(over="ignore"):
            numbers = np.float32(self.constant), np.float32(self.rate)
        return self.sweep(block, self.table, self.squares, self.bias, *numbers)

    def _check(self, size: float, epoch: int) -> None:
        if not size < 1e18:  # also true of NaN; the square of a larger float32 overflows
            raise InputError(
                f"Training diverged in epoch {epoch} at learning rate {self.rate:g}. Lower rate."
            )
