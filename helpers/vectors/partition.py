"""The partition function Z_c of Eq. 3."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import ThreadpoolController

from helpers._jit import in_threads, inlined, kernel
from helpers.errors import InputError
from helpers.vectors.table import Matrix, Vectors, as_matrix

SLAB, WORDS, TOPICS = 2048, 512, 512  # words in a thread's task; the block that stays in cache
BLAS = ThreadpoolController()


def _series(degree: int) -> NDArray[np.float64]:
    """The polynomial nearest to 2^r for |r| ≤ ½, highest power first."""
    taylor = np.polynomial.Polynomial([math.log(2) ** k / math.factorial(k) for k in range(20)])
    short = taylor.convert([-0.5, 0.5], np.polynomial.Chebyshev).cutdeg(degree)
    return np.asarray(short.convert(kind=np.polynomial.Polynomial).coef[::-1])


SINGLE, DOUBLE = tuple(_series(5).astype(np.float32)), tuple(_series(11))


def log_partition(array: ArrayLike | Vectors, discourses: ArrayLike) -> NDArray[np.float64]:
    """log Z_c = log Σ exp⟨v, c⟩ for each discourse c (Eq. 3), without overflow.

    Parameters
    ----------
    array
        n × d word vectors, as an array or as ``Vectors``.
    discourses
        m × d discourse vectors. If both are float32, so is the arithmetic within a block.

    Examples
    --------
    >>> import helpers as h
    >>> h.log_partition([[1000.0], [1000.0]], [[1.0], [0.0]]).round(3).tolist()
    [1000.693, 0.693]
    """
    words = array.array if isinstance(array, Vectors) else as_matrix("array", array)
    topics = as_matrix("discourses", discourses)
    if not len(words) or words.shape[1] != topics.shape[1]:
        raise InputError(
            f"Word vectors of shape {words.shape} and discourses of shape {topics.shape}: "
            "give at least one word, and the same dimension for both."
        )
    kind = np.result_type(words, topics)
    log_z = _blocked(words.astype(kind, copy=False), topics.astype(kind, copy=False))
    if not np.isfinite(log_z).all() and kind == np.float32:
        return log_partition(words, topics.astype(np.float64))
    if not np.isfinite(log_z).all():
        raise InputError("A scalar product exceeds 1e308, the largest float. Scale the vectors.")
    return log_z


def log_mean_partition(array: ArrayLike, discourses: ArrayLike) -> float:
    """log Z, the constant of Eq. 4 and Theorem 5: the log of Z_c's mean over the discourses.

    Examples
    --------
    >>> from helpers.vectors.partition import log_mean_partition
    >>> round(log_mean_partition([[1.0]], [[1.0], [-1.0]]), 4)  # log cosh 1
    0.4338
    """
    log_z = log_partition(array, discourses)
    return float(np.logaddexp.reduce(log_z) - np.log(len(log_z)))


@np.errstate(all="ignore")
def _blocked(words: Matrix, topics: Matrix) -> NDArray[np.float64]:
    topics = topics * math.log2(math.e)  # powers of 2 are cheaper than those of e
    longest = np.einsum("ij,ij->i", topics, topics).max(initial=0)
    step = TOPICS if words.shape[1] <= 128 else 2 * TOPICS  # BLAS repacks the words for each block

    @np.errstate(all="ignore")
    def slab(first: int) -> NDArray[np.float64]:
        rows = words[first : first + SLAB]
        # By Cauchy–Schwarz, such logits need no pass to find and subtract the largest.
        small = np.einsum("ij,ij->i", rows, rows).max() * longest < 100**2
        logs = np.empty((math.ceil(len(rows) / WORDS), len(topics)))
        for k, t in np.ndindex(len(logs), math.ceil(len(topics) / step)):
            part = slice(t * step, (t + 1) * step)
            logits = topics[part] @ rows[k * WORDS : (k + 1) * WORDS].T
            top = 0
            if not small:
                top = logits.max(axis=1)
                logits -= top[:, None]
                logits.clip(-100, out=logits)
            logs[k, part] = top + np.log2(_sums(logits))
        return np.asarray(np.logaddexp2.reduce(logs))

    # Each thread multiplies and sums its own block. BLAS's threads would idle during the sums.
    with BLAS.limit(limits=1, user_api="blas"):
        slabs = list(in_threads(slab, range(0, len(words), SLAB)))
    return np.asarray(np.logaddexp2.reduce(slabs) * math.log(2))


@inlined
def exp2(x: Any) -> Any:
    """2^x for |x| < 126, to the precision of x. Unlike numba's own, this one vectorises.

    With k the nearest whole number, it is a polynomial in x − k, times a 2^k written bit by bit.
    """
    k = np.rint(x)
    if isinstance(x, np.float32):
        series, power = SINGLE, np.int32(np.int32(k) + 127 << 23).view(np.float32)
    else:
        bits = np.float64(k + (2.0**52 + 1023)).view(np.int64)  # its last bits hold k + 1023
        series, power = DOUBLE, np.int64(bits << 52).view(np.float64)
    value = series[0]
    for term in series[1:]:
        value = value * (x - k) + term
    return value * power


@kernel
def _sums(logits: Any) -> NDArray[np.float64]:
    """The sum of 2^x along each row."""
    sums = np.empty(len(logits))
    for c in range(len(logits)):
        total = logits.dtype.type(0)
        for word in range(logits.shape[1]):
            total += exp2(logits[c, word])
        sums[c] = total
    return sums
