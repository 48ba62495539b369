"""The share of well-counted pairs that break Eq. 44, which tells long steps from set phrases."""

import numpy as np
import pandas as pd

from helpers.claims import intervals
from helpers.claims.psd import psd_violations
from helpers.text.cooccurrence import count_pairs
from helpers.text.corpus import GAP, Corpus

SURE = 5  # standard errors
# The least count at which a pair can surely break Eq. 44: that of two words that never repeat.
TESTABLE = min(x for x in range(2, 999) if 2 * np.log(x / 2) / np.sqrt(4 / x + 2) > SURE)


def broken_share(text: Corpus, distance: int = 1) -> pd.Series:
    """Among the pairs of words so far apart that are seen often enough, how many break Eq. 44.

    The text should have few words: give it ``corpus.top(100)``.

    Returns
    -------
    Series
        The share as ``value``, with ``low`` and ``high``; the number of ``testable`` pairs; and
        the number that are ``broken`` by more than five standard errors.
    """
    counts = count_pairs(text, distance + 1, nearest=distance)
    i, j = np.nonzero(np.tril(counts.to_dense(), -1) >= TESTABLE)
    violations = psd_violations(counts)
    sure = violations[violations["z"] > SURE]
    sure_pairs = set(zip(sure["word"], sure["other"], strict=True))
    pairs = ((counts.words[common], counts.words[rare]) for rare, common in zip(i, j, strict=True))
    broken = np.array([pair in sure_pairs for pair in pairs], bool)
    share = intervals.share(i, j, broken)
    return pd.Series(share._asdict() | {"testable": len(i), "broken": broken.sum()})


def repeats_as_gaps(text: Corpus) -> Corpus:
    """The text with a gap in place of each word that repeats the one before it."""
    ids = text.ids()
    repeats = (ids[1:] == ids[:-1]) & (ids[1:] >= 0)
    ids[1:][repeats] = GAP
    return text.rewritten(ids)
