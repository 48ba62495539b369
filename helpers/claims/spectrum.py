"""The axes of PMI among weights that sum to 0: Eq. 43 and Figure 12. See Chapter 12."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg import null_space
from scipy.sparse.linalg import LinearOperator, eigsh

from helpers.errors import check_dense, one_of, whole
from helpers.text.counts import Counts, Floats, require_counts

# From the PMI and count of each seen pair, its entry less what an unseen pair would get there.
# What is taken away has the form f(w) + f(w'), which vanishes on the complement of 1.
UNSEEN: dict[str, Callable[[Floats, Floats], Floats]] = {
    "zero": lambda pmi, x: pmi,
    "positive": lambda pmi, x: np.maximum(pmi, 0),
    "minimum": lambda pmi, x: pmi - pmi.min(initial=np.inf),
    "smooth": lambda pmi, x: np.log1p(2 * x),
}


class Spectrum(NamedTuple):
    """Eigenvalues, each array from the most extreme inwards."""

    smallest: Floats
    largest: Floats


def zero_sum_axes(table: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues of a small symmetric table on weights that sum to 0, and their axes.

    The eigenvalues rise. Each axis is a column of length 1, with a weight for each word.

    Examples
    --------
    >>> import numpy as np
    >>> from helpers.claims.spectrum import zero_sum_axes
    >>> values, axes = zero_sum_axes(np.array([[0.0, 3.0], [3.0, 0.0]]))
    >>> values.round(2), abs(axes).round(2).tolist()
    (array([-3.]), [[0.71], [0.71]])
    """
    basis = null_space(np.ones((1, len(table))))
    values, axes = np.linalg.eigh(basis.T @ table @ basis)
    return values, basis @ axes


def spectrum(counts: Counts, k: int = 100, unseen: str = "zero") -> Spectrum:
    """The k smallest and largest eigenvalues of PMI on the complement of 1 (Eq. 43).

    That space has n − 1 dimensions, so fewer may come back, and the two ends may overlap.

    Parameters
    ----------
    unseen
        What replaces a PMI of −inf. ``"zero"``: 0. ``"positive"``: 0, and so is every negative
        PMI. ``"minimum"``: the lowest PMI seen. ``"smooth"``: every count gains a half.

    Examples
    --------
    >>> import helpers as h
    >>> from helpers.claims.spectrum import spectrum
    >>> counts = h.count_pairs(h.read_corpus([["a", "b"]], min_count=1))
    >>> spectrum(counts).smallest.round(3)  # −PMI(a, b)
    array([-0.693])
    """
    require_counts(counts)
    n, entries = len(counts.words), UNSEEN[one_of("unseen", unseen, UNSEEN)]
    k = min(whole("k", k), n - 1)
    check_dense(f"Finding {k:,} eigenvalues", 8 * k * n, "Lower k.")
    lower = counts.lower.astype(float)
    lower.data = entries(counts.pmi_of(*counts.pairs()), lower.data)
    if not (k and lower.data.any()):
        return Spectrum(np.zeros(k), np.zeros(k))
    table = counts.with_table(lower).to_sparse()

    # This mirror swaps 1/√n with the last axis, so the other axes span the complement of 1.
    normal = np.full(n, n**-0.5)
    normal[-1] -= 1
    normal /= np.linalg.norm(normal)

    def reflect(y: Floats) -> Floats:
        return np.asarray(y - 2 * normal * (normal * y).sum())

    def restricted(y: Floats) -> Floats:
        return reflect(table @ reflect(np.append(y, 0)))[:-1]

    if n <= max(4 * k + 1, 200):  # Lanczos would hold as many vectors, or save no time
        values = np.linalg.eigvalsh([restricted(axis) for axis in np.eye(n - 1)])
    else:
        operator = LinearOperator((n - 1, n - 1), restricted, dtype=float)
        start = np.random.default_rng(0).standard_normal(n - 1)
        values = eigsh(operator, 2 * k, which="BE", v0=start, tol=1e-5, return_eigenvectors=False)
    ranked = np.sort(values).astype(float)
    return Spectrum(ranked[:k], ranked[::-1][:k])
