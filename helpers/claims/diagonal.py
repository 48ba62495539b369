"""How much of the case against Eq. 42 says only that writers avoid repeats. See Chapter 12.

Real text repeats itself in bursts, so its counts are not Poisson. The intervals here come from a
jackknife over blocks of running text. All pairs are of neighbours: the window's length is 2.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from helpers.claims.intervals import Estimate, jackknife
from helpers.claims.psd import SURE, certified_error, count_sure, psd_violations
from helpers.claims.spectrum import zero_sum_axes
from helpers.model.controls import with_diagonal
from helpers.text.cooccurrence import count_pairs
from helpers.text.corpus import Corpus
from helpers.text.counts import Counts, Floats, half_count_pmi

PARTS = 10  # that the jackknife leaves out in turn


def diagonal_account(real: Corpus, shuffled: Corpus) -> pd.DataFrame:
    """What a text has against Eq. 42, beside what its diagonal alone would give.

    Returns
    -------
    DataFrame
        A ``value``, ``low`` and ``high`` by ``measure`` and ``text``. The measures are ``sure
        violations`` and ``certified error``, at 95% confidence. The texts are ``real``,
        ``shuffled, real diagonal`` and their difference, ``net``. Violations are also counted for
        ``shuffled``, and for ``real, on a zero``: those in which a word never repeats.
    """
    whole = count_pairs(real), count_pairs(shuffled)
    value = _account(*whole)
    parts = zip(_in_blocks(real, PARTS), _in_blocks(shuffled, PARTS), strict=True)
    without_each = [_account(*map(_without, whole, part)) for part in parts]
    return pd.DataFrame(jackknife(value, without_each), value.index, list(Estimate._fields))


def most_repeats_pmi(counts: Counts) -> Floats:
    """The dense half-count PMI of a few words, each given as many repeats as any text could have.

    A token has two neighbours, so X(w, w) is at most twice the count of w. The real diagonal is
    never read. If this table has a negative axis, then so has the table with any possible diagonal.
    """
    return _blind_pmi(counts.to_dense(), counts.word_counts, "most repeats")


def held_out_axis(corpus: Corpus, sizes: Sequence[int] = (10, 20, 35, 50, 75, 100)) -> pd.DataFrame:
    """Find PMI's most negative axis y in one half of a text, and measure yᵀMy on the other half.

    The halves are the even and the odd ones of 20 blocks. Luck in one does not repeat in the other.

    Parameters
    ----------
    sizes
        How many of the commonest words to use.

    Returns
    -------
    DataFrame
        A ``value``, ``low`` and ``high`` by ``diagonal`` and ``words``. With the diagonal of
        ``most repeats``, an interval below 0 refutes Eq. 42. With ``zero`` it does not: that table
        has negative axes even where the law is exact.
    """
    blocks = _in_blocks(corpus.top(max(sizes)), 2 * PARTS)
    tables = np.array([block.to_dense() for block in blocks])
    tokens = np.array([block.word_counts for block in blocks])
    rows = {
        (diagonal, n): _score_worst_axis(tables[:, :n, :n], tokens[:, :n], diagonal)
        for diagonal in ("most repeats", "zero")
        for n in sizes
    }
    index = pd.MultiIndex.from_tuples(rows, names=["diagonal", "words"])
    return pd.DataFrame(list(rows.values()), index, list(Estimate._fields))


def _account(real: Counts, shuffled: Counts) -> pd.Series:
    mixed = with_diagonal(shuffled, real)
    sure = psd_violations(real).query(f"z > {SURE}")
    violations = {
        "real": len(sure),
        "real, on a zero": sure["zero_diagonal"].sum(),
        "shuffled": count_sure(shuffled),
        "shuffled, real diagonal": count_sure(mixed),
    }
    errors = {
        "real": certified_error(real, 0.95).error,
        "shuffled, real diagonal": certified_error(mixed, 0.95).error,
    }
    for row in violations, errors:
        row["net"] = row["real"] - row["shuffled, real diagonal"]
    measures = {"sure violations": pd.Series(violations), "certified error": pd.Series(errors)}
    return pd.concat(measures, names=["measure", "text"])


def _in_blocks(corpus: Corpus, n_blocks: int) -> list[Counts]:
    return [count_pairs(corpus.rewritten(ids)) for ids in np.array_split(corpus.ids(), n_blocks)]


def _without(whole: Counts, part: Counts) -> Counts:
    word_counts = whole.word_counts - part.word_counts
    n_tokens = whole.n_tokens - part.n_tokens
    return Counts(whole.words, word_counts, n_tokens, whole.window, whole.lower - part.lower)


def _blind_pmi(table: np.ndarray, word_counts: np.ndarray, diagonal: str) -> Floats:
    seen = table.astype(float)
    np.fill_diagonal(seen, 0)
    p = word_counts / max(word_counts.sum(), 1)
    expected = seen.sum() * np.outer(p, p)
    np.fill_diagonal(seen, 2 * word_counts)
    pmi = half_count_pmi(seen, expected)
    if diagonal == "zero":
        np.fill_diagonal(pmi, 0)
    return pmi


def _score_worst_axis(tables: np.ndarray, tokens: np.ndarray, diagonal: str) -> Floats:
    """``tables`` and ``tokens`` have the pair counts and the word counts of each block."""

    def pmi_of(blocks: np.ndarray) -> Floats:
        return _blind_pmi(tables[blocks].sum(axis=0), tokens[blocks].sum(axis=0), diagonal)

    finding = np.arange(0, len(tables), 2)
    judging = finding + 1
    _, axes = zero_sum_axes(pmi_of(finding))
    y = axes[:, 0]
    without_each = [y @ pmi_of(np.delete(judging, k)) @ y for k in range(len(judging))]
    return jackknife(y @ pmi_of(judging) @ y, without_each)
