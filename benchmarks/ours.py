"""Our side of each measurement. A tiny run goes first, so that compiling is left out."""

from pathlib import Path

import numpy as np
from scipy.special import logsumexp

import helpers as h
from benchmarks.judge import WEIGHT, loss
from benchmarks.measure import Cost, apart
from helpers.vectors.training import Descent

MOST_EPOCHS = 100


def count(text: Path, min_count: int, window: int, out: Path) -> Cost:
    """Text to counts in memory, by the peers' conventions. They are then saved, for checking."""
    h.count_pairs(_tiny(out.parent), window, close_gaps=True)
    with (cost := Cost()).counted():
        corpus = h.read_corpus(text, min_count, "whitespace", unwrap=False)
        counts = h.count_pairs(corpus, window, close_gaps=True)
    counts.save(out)
    return cost


def epochs_to(target: float, objective: str, path: Path, dim: int) -> int | None:
    """How many epochs of ``"fast"`` reach a loss. Runs repeat exactly, so ``train`` can time it."""
    counts = h.load_counts(path)
    descent = Descent(objective, counts, dim, 0, "fast", None, WEIGHT[objective])
    for epoch, _ in zip(range(1, MOST_EPOCHS + 1), descent.epochs(), strict=False):
        if loss(objective, counts, descent.fit()) <= target:
            return epoch
    return None


def train(objective: str, path: Path, dim: int, epochs: int, optimizer: str) -> Cost:
    """A file of counts to vectors, with the shuffling and all other preparation."""
    trainer = h.train_sn if objective == "sn" else h.train_glove
    trainer(h.count_pairs(_tiny(path.parent).top(100)), dim, 1, optimizer=optimizer)
    with (cost := Cost()).counted():
        trainer(h.load_counts(path), dim, epochs, optimizer=optimizer, weight=WEIGHT[objective])
    return cost


def partition(dim: int, kind: str) -> dict[str, Cost]:
    """The best of 20 runs of ``log_partition``, of blocked NumPy, and of its products alone.

    They take four turns, so that a slow spell of the machine does not fall on one alone. Each turn
    has a process of its own, since BLAS's threads spin on after a call.
    """
    names = "ours", "numpy", "product"
    turns = [{name: apart(_partition, name, dim, kind) for name in names} for _ in range(4)]
    return {name: min(turn[name] for turn in turns) for name in names}


def _partition(name: str, dim: int, kind: str) -> Cost:
    rng = np.random.default_rng(0)
    words = rng.standard_normal((60_000, dim)).astype(kind)
    topics = (rng.standard_normal((1000, dim)) / dim**0.5).astype(kind)
    costs = [Cost() for _ in range(6)]
    for cost in costs:
        with cost.counted():
            log_z = h.log_partition(words, topics) if name == "ours" else np.full(1000, -np.inf)
            for first in range(0, 0 if name == "ours" else len(words), 2048):
                logits = words[first : first + 2048] @ topics.T
                if name == "numpy":
                    top = logits.max(axis=0)
                    logits -= top
                    total = np.exp(logits, out=logits).sum(axis=0)
                    log_z = np.logaddexp(log_z, top + np.log(total))
    if name != "product":
        np.testing.assert_allclose(log_z[:5], logsumexp(words @ topics[:5].T, axis=0), rtol=1e-5)
    return min(costs[1:])


def _tiny(folder: Path) -> h.Corpus:
    """A text with enough rare words that every kernel gets compiled."""
    (folder / "warm.txt").write_text("to be or not to be\n" + " ".join(map(str, range(30_000))))
    return h.read_corpus(folder / "warm.txt", 1, "whitespace")
