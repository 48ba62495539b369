"""The random walk of Assumptions 1 to 3, and the text that it emits. Chapter 1 explains it."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from helpers._jit import in_threads, kernel, progress
from helpers.errors import InputError, check_dense, real, whole
from helpers.model.priors import Scale, draw_vectors, on_sphere, scale_range
from helpers.text.corpus import STOP, Corpus, Ids, from_ids
from helpers.vectors.partition import exp2
from helpers.vectors.table import Vectors, as_matrix

Singles = NDArray[np.float32]


def step_for(epsilon1: float, dim: int, kappa: float = 1.0) -> float:
    """The step at which Eq. 2 holds with equality: log(1 + ε₁) / (κ√d).

    Examples
    --------
    >>> from helpers.model.walk import step_for
    >>> round(step_for(0.1, 25), 4)
    0.0191
    """
    reach = real("kappa", kappa, positive=True) * math.sqrt(whole("dim", dim))
    return math.log1p(real("epsilon1", epsilon1, 0)) / reach


def walk(
    array: Any, step: float, length: int, chains: int = 1, seed: int = 0
) -> tuple[Singles, Ids]:
    """Follow chains of the model (Eq. 1), and keep the discourses as well as the words.

    Returns the discourses, chains × length × d, and the row of ``array`` that each one emitted.

    Examples
    --------
    >>> import numpy as np
    >>> from helpers.model.walk import walk
    >>> path, words = walk(np.eye(3), step=0.1, length=20)
    >>> path.shape, words.shape, round(float(np.linalg.norm(path[0, 1] - path[0, 0])), 4)
    ((1, 20, 3), (1, 20), 0.1)
    """
    table = _checked(array, step)
    size = whole("chains", chains) * whole("length", length) * table.shape[1]
    check_dense("The path", size, "Take fewer steps, or use simulate.")
    rng = np.random.default_rng(whole("seed", seed, 0))
    path, words = zip(*_steps(table, step, length, chains, rng), strict=True)
    return np.stack(path, axis=1), np.stack(words, axis=1)


def simulate(
    n_words: int,
    dim: int,
    n_tokens: int,
    seed: int = 0,
    *,
    prior: str | Vectors = "gaussian",
    scale: Scale = 1.0,
    epsilon1: float = 0.1,
    step: float | None = None,
    chain_length: int = 50,
) -> tuple[Corpus, Vectors]:
    """Write text by Eq. 1, and return it with the vectors that wrote it.

    Parameters
    ----------
    n_words, dim, n_tokens
        The sizes of the vocabulary, the space and the text.
    prior, scale
        How word vectors are drawn, as in ``draw_vectors``. Or ``prior`` is the vectors to use as
        they are, and ``scale`` then only stands for κ in Eq. 2.
    epsilon1, step
        Each step has one length and a random direction. Give the length, or the ε₁ of Eq. 2.
    chain_length
        The text is many independent chains, each a sentence, as small steps explore slowly.

    Returns
    -------
    corpus, true_vectors
        The vectors are in the corpus's order, followed by those of any word never emitted.

    Examples
    --------
    >>> import helpers as h
    >>> h.simulate(20, 5, 10_000)
    (<Corpus of 10,000 tokens and 20 words>, <Vectors of 20 words in 5 dimensions>)
    """
    shape = whole("n_words", n_words, 2), whole("dim", dim, 2)
    rng = np.random.default_rng(whole("seed", seed, 0))
    if isinstance(prior, Vectors):
        truth = prior
    else:
        array = draw_vectors(n_words, dim, prior, scale, rng)
        truth = Vectors([f"w{i:0{len(str(n_words - 1))}}" for i in range(n_words)], array)
    if truth.array.shape != shape:
        raise InputError(f"prior has the shape {truth.array.shape}; n_words and dim say {shape}.")
    if step is None:
        step = step_for(epsilon1, dim, scale_range(scale)[1])
    ids = emitted(truth.array, step, n_tokens, chain_length, rng, bias=0)
    corpus = from_ids(truth.words, lambda: iter([ids]), 1)
    return corpus, truth.select(dict.fromkeys(corpus.words + truth.words))


def emitted(
    array: Any, step: float, n_tokens: int, chain_length: int, rng: np.random.Generator, bias: Any
) -> Ids:
    """The words of chain after chain, with stops between. ``bias`` adds to Eq. 1's exponents."""
    check_dense("The text", whole("n_tokens", n_tokens), "Simulate fewer tokens.")
    length = min(whole("chain_length", chain_length), n_tokens)
    table = _checked(array, step)
    text = np.full((-(-n_tokens // length), length + 1), STOP, np.int32)
    size = min(2048, max(64, (1 << 19) // len(table)))  # chains whose logits fit in the cache
    batches = [text[first : first + size] for first in range(0, len(text), size)]

    def write(job: tuple[Ids, np.random.Generator]) -> None:
        batch, own = job
        for t, (_, words) in enumerate(_steps(table, step, length, len(batch), own, bias)):
            batch[:, t] = words

    jobs = zip(batches, rng.spawn(len(batches)), strict=True)
    with threadpool_limits(1, "blas"):
        list(progress("simulating", len(batches), " batches", in_threads(write, jobs)))
    return text.ravel()[: n_tokens + len(text) - 1]


def _checked(array: Any, step: float) -> Singles:
    real("step", step, 0, 2)  # a chord of the unit sphere
    table = as_matrix("array", array)
    if min(table.shape) < 2 or np.abs(table).max() > 1e30:
        raise InputError("The walk needs at least 2 words and 2 dimensions, in numbers below 1e30.")
    return np.ascontiguousarray(table, np.float32)


def _steps(
    table: Singles, step: float, length: int, chains: int, rng: np.random.Generator, bias: Any = 0
) -> Iterator[tuple[Singles, Ids]]:
    """All chains advance together, so that their logits are one matrix product."""
    discourses = on_sphere(chains, table.shape[1], rng).astype(np.float32)
    bias = np.full(len(table), bias, np.float32)
    for _ in range(length):
        yield discourses, _emit(table @ discourses.T, bias, rng.random(chains))
        noise = rng.standard_normal(discourses.shape, np.float32)
        discourses = _moved(discourses, noise, float(step))


@kernel
def _emit(weights: Singles, bias: Singles, luck: NDArray[np.float64]) -> Ids:
    """Turn logits into weights. Each chain emits the word at which their sum passes its luck."""
    targets, words = np.zeros(len(luck)), np.zeros(len(luck), np.int32)
    top = weights[0] + bias[0]
    for word in range(len(weights)):
        row, extra = weights[word], bias[word]
        for chain in range(len(top)):
            row[chain] = logit = row[chain] + extra
            top[chain] = logit if logit > top[chain] else top[chain]
    for word in range(len(weights)):
        for chain in range(len(top)):
            power = (weights[word, chain] - top[chain]) * np.float32(math.log2(math.e))
            weights[word, chain] = exp2(power if power > np.float32(-100) else np.float32(-100))
            targets[chain] += weights[word, chain]
    targets *= luck
    for word in range(len(weights) - 1):
        for chain in range(len(targets)):
            targets[chain] -= weights[word, chain]
            words[chain] += targets[chain] >= 0
    return words


@kernel
def _moved(points: Singles, noise: Singles, step: float) -> Singles:
    """Each point, moved by a chord of length ``step`` towards the tangent part of its noise."""
    cos = 1 - step**2 / 2
    sin = step * math.sqrt(1 - step**2 / 4)
    moved = np.empty_like(points)
    for chain in range(len(points)):
        c, z = points[chain], noise[chain]
        norm = along = across = 0.0
        for k in range(len(c)):
            norm += np.float64(c[k]) ** 2
            along += np.float64(c[k]) * z[k]
        along /= norm
        for k in range(len(c)):
            across += (z[k] - along * c[k]) ** 2
        keep, turn = cos / math.sqrt(norm), sin / math.sqrt(across + 1e-300)
        for k in range(len(c)):
            moved[chain, k] = keep * c[k] + turn * (z[k] - along * c[k])
    return moved
