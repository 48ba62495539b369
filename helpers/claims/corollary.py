"""Corollary 6: whether a window of length q adds Γ to PMI depends on what p(w, w') means."""

from itertools import combinations

import numpy as np

from helpers.errors import InputError, check_dense, whole
from helpers.text.corpus import STOP, Corpus
from helpers.vectors.table import Vectors


def window_intercepts(corpus: Corpus, vectors: Vectors, window: int) -> dict[str, float]:
    """The intercept of PMI on ⟨v, v'⟩, with each sentence cut into windows that do not overlap.

    The same counts are divided in two ways: ``"per window"``, which is the corollary's rate, and
    as a ``"share of all pairs"``, which is Eq. 30. It is meant for a few hundred words.
    """
    n = len(corpus.words)
    check_dense("The table of pairs", 4 * n * n, "Take fewer words.")
    windows = _separate_windows(corpus, whole("window", window, 2))
    ordered = np.zeros(n * n)
    for earlier, later in combinations(range(window), 2):
        ordered += np.bincount(windows[:, earlier] * n + windows[:, later], minlength=n * n)
    table = ordered.reshape(n, n)
    i, j = np.nonzero(np.triu(table + table.T, 1))
    p = corpus.word_counts / corpus.word_counts.sum()
    log_ratios = np.log((table[i, j] + table[j, i]) / 2 / (p[i] * p[j]))
    array = np.array([vectors[word] for word in corpus.words])
    intercept = np.polyfit((array @ array.T)[i, j], log_ratios, 1)[1]
    return {
        "per window": float(intercept - np.log(len(windows))),
        "share of all pairs": float(intercept - np.log(table.sum())),
    }


def _separate_windows(corpus: Corpus, window: int) -> np.ndarray:
    """The word ids of each whole window, a row each."""
    ids = corpus.ids()
    places = np.arange(len(ids))
    last_stop = np.maximum.accumulate(np.where(ids == STOP, places, -1))
    starts = places[((places - last_stop - 1) % window == 0) & (places + window <= len(ids))]
    windows = ids[starts[:, None] + np.arange(window)].astype(np.int64)
    windows = windows[(windows >= 0).all(axis=1)]
    if not len(windows):
        raise InputError(f"No sentence has {window} words of the vocabulary in a row.")
    return np.asfortranarray(windows)
