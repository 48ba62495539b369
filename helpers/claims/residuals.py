"""The pairs of words that a set of vectors fits worst, and what is peculiar about them."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.claims.laws import aligned
from helpers.errors import InputError, whole
from helpers.text.corpus import GAP, STOP, Corpus
from helpers.text.counts import Counts, half_count_pmi, require_pairs
from helpers.vectors.table import Vectors

WELL_SEEN = 5  # a pair that chance would give this often has half the weight in the line
NOISE = 2  # standard errors that are taken off a miss before pairs are ranked


def residuals(
    counts: Counts,
    vectors: Vectors,
    corpus: Corpus | None = None,
    *,
    n: int = 10,
    top_words: int = 1000,
) -> pd.DataFrame:
    """The ``n`` pairs whose PMI lies furthest from what their scalar product predicts.

    A line of PMI on ⟨v, v'⟩ is fitted to all pairs of two different words, seen or not. Pairs are
    ranked by their miss, less what counting noise could account for.

    Parameters
    ----------
    corpus
        The text that was counted, which tells in what order the two words came.
    top_words
        Use this many of the commonest words that have a vector.

    Returns
    -------
    DataFrame
        ``word`` and ``other``; the count ``seen``, and the one ``expected`` by chance; ``pmi``,
        as log((seen + ½) / (expected + ½)); the scalar product ``dot``, at mean ‖v‖² = d; the PMI
        ``fitted`` by the line; the ``miss``; and how often ``word`` comes before ``other``
        (``forward``) and after it (``backward``). Without ``corpus`` those two are NaN.

    Examples
    --------
    >>> import helpers as h
    >>> text = h.read_corpus("wikitext-2", min_count=500)
    >>> counts = h.count_pairs(text)
    >>> worst = h.residuals(counts, h.train_pmi(counts), text, n=3)
    >>> bool((worst["miss"].abs() > 3).all())
    True
    """
    return worst_of(fitted_pairs(counts, vectors, top_words), counts, corpus, n)


def worst_of(
    pairs: pd.DataFrame, counts: Counts, corpus: Corpus | None, n: int = 10
) -> pd.DataFrame:
    """The frame of ``residuals``, from that of ``fitted_pairs``."""
    beyond_noise = pairs["miss"].abs() - NOISE / np.sqrt(pairs["seen"] + 0.5)
    worst = pairs.loc[beyond_noise.nlargest(whole("n", n)).index].reset_index(drop=True)
    worst["forward"] = worst["backward"] = np.nan
    if corpus is not None:
        named = list(zip(worst["word"], worst["other"], strict=True))
        worst["forward"], worst["backward"] = _in_each_order(corpus, counts, named).T
        turned = worst["backward"] > worst["forward"]  # name a pair as it is mostly written
        for sides in ["word", "other"], ["forward", "backward"]:
            worst.loc[turned, sides] = worst.loc[turned, sides[::-1]].to_numpy()
    return worst


def fitted_pairs(counts: Counts, vectors: Vectors, top_words: int = 1000) -> pd.DataFrame:
    """Every pair of the commonest words, with the columns of ``residuals`` as far as ``miss``."""
    array, known = aligned(counts, vectors)
    ids = np.argsort(-require_pairs(counts).word_counts, kind="stable")
    ids = ids[known[ids] & (counts.word_counts[ids] > 0)][: whole("top_words", top_words, 2, 3000)]
    first, second = np.triu_indices(len(ids), 1)
    triangle = counts.lower[ids][:, ids].toarray()
    seen = triangle[first, second] + triangle[second, first]
    expected = counts.total * np.exp(counts.log_p[ids[first]] + counts.log_p[ids[second]])
    pmi = half_count_pmi(seen, expected)
    dot = (array[ids] @ array[ids].T)[first, second]

    weights = np.sqrt(expected / (expected + WELL_SEEN))
    design = np.column_stack([np.ones(len(dot)), dot])
    fitted = design @ np.linalg.lstsq(design * weights[:, None], pmi * weights)[0]
    words = np.array(counts.words, object)[ids]
    return pd.DataFrame(
        {
            "word": words[first],
            "other": words[second],
            "seen": seen,
            "expected": expected,
            "pmi": pmi,
            "dot": dot,
            "fitted": fitted,
            "miss": half_count_pmi(seen, expected * np.exp(fitted)),
        }
    )


def _in_each_order(corpus: Corpus, counts: Counts, pairs: list[tuple[str, str]]) -> Any:
    """For each pair, how often its first word comes before its second, and how often after."""
    if not isinstance(corpus, Corpus) or corpus.n_tokens != counts.n_tokens:
        raise InputError(f"Give the text that these counts were made from, not {corpus!r:.60}.")
    text = corpus.select([word for pair in pairs for word in pair])
    numbered = [[text.words.index(word) for word in pair] for pair in pairs]
    found = np.zeros((len(pairs), 2), np.int64)

    # A word's place counts tokens, and leaps by a window at each end that no pair may cross.
    recent = [np.zeros(0, np.int64)] * len(text.words)
    passed = 0
    for (block, opening), original in zip(text.openings(), corpus.blocks(), strict=True):
        steps = (block != STOP).astype(np.int64)
        if counts.close_gaps:
            steps[original == GAP] = 0
        steps[opening] += counts.window
        if counts.within == "sentence":
            steps[block == STOP] += counts.window
        places = passed + steps.cumsum()
        passed += int(steps.sum())

        new = [places[block == word] for word in range(len(text.words))]
        recent = [np.concatenate(both) for both in zip(recent, new, strict=True)]
        for row, pair in enumerate(numbered):
            for column, (earlier, later) in enumerate([pair, pair[::-1]]):
                last = recent[earlier].searchsorted(new[later] - counts.nearest, "right")
                first = recent[earlier].searchsorted(new[later] - counts.window, "right")
                found[row, column] += np.sum(last - first)
        recent = [each[each > passed - counts.window] for each in recent]
    return found
