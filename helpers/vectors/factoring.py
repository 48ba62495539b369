"""Vectors from one factorisation of positive PMI. Chapter 6 derives the method."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh
from threadpoolctl import threadpool_limits

from helpers.errors import MAX_DIMENSION, InputError, check_dense, whole
from helpers.text.counts import Counts, require_pairs
from helpers.vectors.table import Vectors


def train_pmi(counts: Counts, dim: int = 50, seed: int = 0) -> Vectors:
    """The vectors whose ⟨v, v'⟩/d comes closest to max(PMI, 0), with unseen pairs at 0.

    Take this trainer for good vectors. Coordinate k is the sparse table's k-th eigenvector times
    √(dλ), or 0 if λ is not positive. ``seed`` starts the search, so it hardly matters.

    Examples
    --------
    >>> import helpers as h
    >>> h.train_pmi(h.count_pairs(h.read_corpus([list("abracadabra")])), dim=2)
    <Vectors of 5 words in 2 dimensions>
    """
    i, j, x = require_pairs(counts).pairs()
    dim = whole("dim", dim, 1, MAX_DIMENSION)
    n = max(len(counts.words), 2 * dim + 2)  # empty rows give the search room in a small table
    check_dense("Factoring", 2 * n * dim, "Lower dim, or raise the min count.")
    pmi = counts.pmi_of(i, j, x).astype(np.float32)
    kept = pmi > 0
    if not kept.any():
        raise InputError("No pair has a positive PMI, so nothing can be factored. Give more text.")
    lower = sparse.csr_array((pmi[kept], (i[kept], j[kept])), shape=(n, n))
    start = np.random.default_rng(whole("seed", seed, 0)).standard_normal(n, np.float32)
    with threadpool_limits(1, "blas"):  # so that threads change no bit
        values, axes = eigsh(lower + sparse.tril(lower, -1).T, dim, which="LA", v0=start, tol=1e-4)
    array = axes * np.sqrt(dim * values.clip(0))
    return Vectors(counts.words, array[: len(counts.words), ::-1])  # the strongest axis first
