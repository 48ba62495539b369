"""Proposition 8's set M: pairs whose PMI is too high for the model. Chapter 11 explores it."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.claims.intervals import Estimate, PairSums, share
from helpers.errors import real
from helpers.text.counts import Counts, Floats, require_pairs

ALPHA_BELOW_SHIFT = 3.8  # the paper takes alpha = 10 in a corpus with s = 13.8


class Surprises(NamedTuple):
    """The observed ordered pairs (w, w'), as arrays of one length. Surprise is f = -log p."""

    word: NDArray[Any]  #: the id of w
    other: NDArray[Any]  #: the id of w'
    seen: NDArray[Any]  #: their count
    alone: Floats  #: f(w)
    given: Floats  #: f(w | w')

    @property
    def pmi(self) -> Floats:
        """The surprise that w' takes away from w."""
        return self.alone - self.given

    def in_m(self, alpha: float, epsilon: float) -> NDArray[np.bool_]:
        """Which of the pairs are in M."""
        return (self.alone > alpha + epsilon + 1) & (self.given < alpha)


def surprises(counts: Counts) -> Surprises:
    """Both surprises of every observed pair, in both orders."""
    table = require_pairs(counts).to_sparse().tocoo()
    of_word, of_pair = -counts.log_p, -np.log(table.data / counts.total)
    given = of_pair - of_word[table.col]
    return Surprises(table.row, table.col, table.data, of_word[table.row], given)


def attested_shares(
    counts: Counts, alpha: float, ceiling: float, epsilon: float = 1
) -> pd.DataFrame:
    """The share of M among the ordered pairs that were seen at least 1, 2, 5 or 10 times.

    Luck can bring two rare words together once, but seldom five times.

    Returns
    -------
    DataFrame
        By ``set`` and ``seen at least``: the ``share``, its interval's ``low`` and ``high``, and
        the number of ``members``. The sets are ``M``, and ``M above the ceiling``, whose PMI also
        exceeds ``ceiling``.
    """
    pairs = surprises(counts)
    inside = pairs.in_m(alpha, epsilon)
    sets = {"M": inside, "M above the ceiling": inside & (pairs.pmi > ceiling)}
    rows = {}
    for name, members in sets.items():
        for times in (1, 2, 5, 10):
            often = pairs.seen >= times
            estimate = share(pairs.word[often], pairs.other[often], members[often])
            rows[name, times] = *estimate, members[often].sum()
    index = pd.MultiIndex.from_tuples(rows, names=["set", "seen at least"])
    return pd.DataFrame(list(rows.values()), index, ["share", "low", "high", "members"])


def set_m(counts: Counts, alpha: float, epsilon: float) -> pd.DataFrame:
    """The observed ordered pairs (w, w') with f(w | w') < alpha and f(w) > alpha + epsilon + 1.

    Here f is -log p, with the probabilities of Eq. 30. So w is rare, but not rare beside w', and
    every member has a PMI above 1 + epsilon (Eq. 37).

    Returns
    -------
    DataFrame
        Columns ``word`` (the rare w), ``other`` (w') and ``pmi``, highest PMI first.

    Examples
    --------
    >>> import helpers as h
    >>> counts = h.count_pairs(h.read_corpus([["notre", "dame"], ["la"] * 98], min_count=1))
    >>> h.set_m(counts, alpha=1, epsilon=1).round(2)
        word  other   pmi
    0   dame  notre  3.93
    1  notre   dame  3.93
    """
    members = []
    for i, j, x in require_pairs(counts).chunks():
        forward, backward = _inside(counts, real("alpha", alpha, 0), epsilon, i, j, x)
        members.append((i[forward], j[forward], x[forward]))
        members.append((j[backward], i[backward], x[backward]))
    i, j, x = map(np.concatenate, zip(*members, strict=True))
    pmi = counts.pmi_of(np.maximum(i, j), np.minimum(i, j), x)  # the same bits in either order
    order = np.lexsort((j, i, -pmi))
    words = np.array(counts.words, dtype=object)
    return pd.DataFrame({"word": words[i[order]], "other": words[j[order]], "pmi": pmi[order]})


def share_in_m(counts: Counts, alpha: float | None = None, epsilon: float = 1.0) -> float:
    """The share of the observed ordered pairs that ``set_m`` lists (Eq. 37), without the list.

    By default alpha is ``shift(counts) - 3.8``: the paper's choice, carried to this corpus.

    Examples
    --------
    >>> import helpers as h
    >>> from helpers.claims.set_m import share_in_m
    >>> counts = h.count_pairs(h.read_corpus([["notre", "dame"], ["la"] * 98], min_count=1))
    >>> round(share_in_m(counts), 2)
    0.67
    """
    return estimated_share_in_m(counts, alpha, epsilon).value


def estimated_share_in_m(
    counts: Counts, alpha: float | None = None, epsilon: float = 1
) -> Estimate:
    """``share_in_m``, with an interval that allows for pairs sharing words."""
    alpha = shift(counts) - ALPHA_BELOW_SHIFT if alpha is None else real("alpha", alpha, 0)
    sums = PairSums(len(require_pairs(counts).words), 2)
    for i, j, x in counts.chunks():
        forward, backward = _inside(counts, alpha, epsilon, i, j, x)
        sums.add(i, j, forward * 1 + backward, 1 + (i != j))
    return Estimate(*np.clip(sums.estimate(np.divide), 0, 1).tolist())


def shift(counts: Counts) -> float:
    """The s of Assumption 4: the largest -log p(w), that of the rarest word (Eq. 30).

    Examples
    --------
    >>> import helpers as h
    >>> from helpers.claims.set_m import shift
    >>> counts = h.count_pairs(h.read_corpus([["notre", "dame"], ["la"] * 98], min_count=1))
    >>> round(shift(counts), 3)  # log 100
    4.605
    """
    require_pairs(counts)
    return float(-counts.log_p[counts.word_counts > 0].min())


def _inside(counts: Counts, alpha: float, epsilon: float, i: Any, j: Any, x: Any) -> list[Any]:
    """Which stored pairs are members as (i, j), and which others as (j, i)."""
    f, f_pair = -counts.log_p, -np.log(x / counts.total)
    rare = f > alpha + real("epsilon", epsilon, 0) + 1
    return [(f_pair - f[j] < alpha) & rare[i], (f_pair - f[i] < alpha) & rare[j] & (i != j)]
