"""Eqs. 43 and 44, which hold if shifted PMI is a table of scalar products. See Chapter 12."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse, special

from helpers.errors import real
from helpers.text.counts import Counts, Floats, Pairs, require_counts

ONCE = 2  # what one meeting of a word with itself adds to the diagonal of X
SURE = 5  # a violation whose z is above this is beyond counting noise
POOL = 200  # the pairs with the widest gaps, whose words the search for a certificate may use
STARTS = 20  # the pairs from which it starts
STEPS = 200  # from each start


class Certificate(NamedTuple):
    """Words whose PMI no vectors can reproduce, and the weights y of Eq. 43 that prove it."""

    error: float  #: some entry among the words is missed by at least this much
    words: list[str]
    weights: Floats  #: y, falling, with sum 0 and ‖y‖₁ = 1


def psd_violations(counts: Counts) -> pd.DataFrame:
    """The unordered pairs that break Eq. 44, p(w, w')² <= p(w, w) p(w', w'), surest first.

    A word never seen with itself would make every gap infinite. It is treated as seen with itself
    once (X = 2), which understates the gap. A pair is listed only if it breaks Eq. 44 even so.

    Returns
    -------
    DataFrame
        ``word`` (the commoner) and ``other``; ``gap``, 2 log X(w, w') − log X(w, w) −
        log X(w', w'); ``z``, the gap over its rough standard error for Poisson counts,
        √(4/X(w, w') + 2/X(w, w) + 2/X(w', w')); and ``zero_diagonal``, true where a zero was
        replaced.

    Examples
    --------
    >>> import helpers as h
    >>> text = [["new", "york"]] * 20 + [["new", "new"], ["york", "york"]]
    >>> h.psd_violations(h.count_pairs(h.read_corpus(text, min_count=1))).round(2)
      word other   gap    z  zero_diagonal
    0  new  york  4.61  3.1          False
    """
    i, j, gap, z = _violations(counts)
    seen = _diagonal(counts)
    words = pd.Index(counts.words)
    columns = {"word": words[j], "other": words[i], "gap": gap, "z": z}
    frame = pd.DataFrame(columns | {"zero_diagonal": (seen[i] == 0) | (seen[j] == 0)})
    return frame.iloc[np.lexsort((i, j, -z))].reset_index(drop=True)


def count_sure(counts: Counts) -> int:
    """The number of ``psd_violations`` with z > 5, which counting noise cannot explain."""
    *_, z = _violations(counts)
    return int(np.sum(z > SURE))


def certified_error(counts: Counts, confidence: float | None = None) -> Certificate:
    """A lower bound on the worst error of Eq. 42, for any vectors, dimension and shift.

    If y sums to 0, some entry among its words is missed by at least −yᵀMy / ‖y‖₁². The search for
    y starts at the pairs with the widest gaps, where that is gap/4, and climbs. It may miss the
    best y, but the bound that it returns is proved. With no proof, the error is 0 with no words.

    Parameters
    ----------
    confidence
        Without it, the bound concerns the measured PMI, and uses only words that were all seen
        with each other and with themselves. With it, the bound concerns the probabilities behind
        the counts: each count, zeros too, moves to the less favourable end of its Poisson
        interval, and the intervals of all n(n + 1)/2 cells hold at once with this probability.

    Examples
    --------
    >>> import helpers as h
    >>> from helpers.claims.psd import certified_error
    >>> text = [["new", "york"]] * 200 + [["new", "new"], ["york", "york"]]
    >>> counts = h.count_pairs(h.read_corpus(text, min_count=1))
    >>> round(certified_error(counts).error, 2), round(certified_error(counts, 0.95).error, 2)
    (2.3, 1.25)
    """
    diagonal = _diagonal(counts)
    n = len(counts.words)
    tail = None  # the chance that one count's mean lies beyond one end of its interval
    if confidence is not None:
        tail = (1 - real("confidence", confidence, most=1 - 1e-12, positive=True)) / (n * (n + 1))
    own = _log_range(diagonal / ONCE, tail)[1] + np.log(ONCE)  # the most that log X(w, w) can be

    def widest(i: np.ndarray, j: np.ndarray, x: np.ndarray) -> np.ndarray:
        gap = np.where(i != j, 2 * _log_range(x, tail)[0] - own[i] - own[j], -np.inf)
        usable = np.flatnonzero(np.isfinite(gap))
        if len(usable) > POOL:  # to sort them all would take most of the search's time
            usable = usable[gap[usable] >= np.partition(gap[usable], -POOL)[-POOL]]
        return usable[np.argsort(-gap[usable], kind="stable")[:POOL]]

    i, j, x = _chosen(counts, widest)
    pool = widest(i, j, x)
    ids, places = np.unique(np.append(j[pool], i[pool]), return_inverse=True)

    # On y ⟂ 1 the terms log p(w) cancel, so log X can stand for M.
    block = counts.lower[ids][:, ids]
    low, high = _log_range((block + sparse.tril(block, -1).T).toarray(), tail)
    np.fill_diagonal(low, -np.inf)  # no word takes both signs
    np.fill_diagonal(high, own[ids])
    gain = np.block([[-high, low], [low, -high]])
    best = Certificate(0.0, [], np.empty(0))
    for plus, minus in places.reshape(2, -1).T[:STARTS]:
        error, y = _climb(gain, plus, minus)
        if error > best.error + 1e-12:
            used = [k for k in np.argsort(-y, kind="stable") if y[k]]
            best = Certificate(error, [counts.words[k] for k in ids[used]], y[used])
    return best


def _violations(counts: Counts) -> tuple[np.ndarray, np.ndarray, Floats, Floats]:
    """The ids, the gap and the z of each pair that breaks Eq. 44."""
    seen = _diagonal(counts)
    own = np.where(seen > 0, seen, ONCE)
    i, j, x = _chosen(counts, lambda i, j, x: np.square(x, dtype=float) > own[i] * own[j])
    gap = np.log(x**2 / (own[i] * own[j]))
    return i, j, gap, gap / np.sqrt(4 / x + 2 / own[i] + 2 / own[j])


def _diagonal(counts: Counts) -> Floats:
    return np.asarray(require_counts(counts).lower.diagonal(), dtype=float)


def _chosen(counts: Counts, choose: Callable[..., np.ndarray]) -> Pairs:
    """The pairs that ``choose`` picks from each piece of the table, which keeps memory small."""
    parts = [(np.empty(0, int), np.empty(0, int), np.empty(0))]
    for i, j, x in counts.chunks():
        picked = choose(i, j, x)
        parts.append((i[picked], j[picked], x[picked]))
    i, j, x = map(np.concatenate, zip(*parts, strict=True))
    return i, j, x


def _log_range(x: np.ndarray, tail: float | None) -> tuple[Floats, Floats]:
    """Bounds on the log of each count's mean: Garwood's, or the count itself if it is not 0."""
    values = np.unique(x)
    if tail is None:
        low, high = values, np.where(values > 0, values, np.inf)
    else:
        low = np.where(values > 0, special.gammaincinv(values, tail), 0)
        high = special.gammainccinv(values + 1, tail)
    places = np.searchsorted(values, x)
    with np.errstate(divide="ignore"):
        return np.log(low)[places], np.log(high)[places]


def _climb(gain: Floats, plus: int, minus: int) -> tuple[float, Floats]:
    """Raise uᵀ gain u, where u holds y's positive part and then its negative part.

    Each step moves weight between two words of one sign. Entries of −inf are never touched.
    """
    n_words = len(gain) // 2
    side = np.arange(2 * n_words) // n_words  # 0 for the positive part, 1 for the negative
    u = np.zeros(2 * n_words)
    u[[plus, n_words + minus]] = 0.5
    for _ in range(STEPS):
        held = np.flatnonzero(u)
        slope = (gain[:, held] * u[held]).sum(axis=1)
        # rise[target, k] is the gain's slope as weight moves from held[k] to target.
        rise = np.where(side[:, None] == side[held], slope[:, None], -np.inf) - slope[held]
        target, k = np.unravel_index(rise.argmax(), rise.shape)
        if rise[target, k] < 1e-10:
            break
        # Along that move the gain is a parabola. Go to its top, or until the source is empty.
        source = held[k]
        bend = 2 * gain[target, source] - gain[target, target] - gain[source, source]
        step = min(u[source], rise[target, k] / bend) if bend > 0 else u[source]
        u[target] += step
        u[source] -= step
    held = np.flatnonzero(u)
    return float(u[held] @ gain[np.ix_(held, held)] @ u[held]), u[:n_words] - u[n_words:]
