"""Which of several sets of vectors fits best, between near words and between distant ones."""

from contextlib import suppress
from typing import Any

import numpy as np

from helpers.claims.frequency import beyond_frequency, scores_without_words
from helpers.claims.intervals import Estimate, jackknife
from helpers.errors import InputError
from helpers.text.cooccurrence import count_pairs
from helpers.text.corpus import Corpus
from helpers.text.counts import Counts
from helpers.vectors.table import Vectors

USUAL = {"near": (2, 1, "sentence"), "far": (41, 33, "document")}  # window, nearest and within
WORDS = 3000  # as many as the score looks at


def near_and_far(
    text: Corpus | Counts, counts: Counts, sets: dict[str, Vectors]
) -> dict[str, dict[str, Any]]:
    """``paired`` for the audit's own pairs, and for the usual ones at the other extreme."""
    own = "near" if counts.nearest == 1 else "far"
    found = {}
    for reach, band in USUAL.items():
        if reach == own:
            found[reach] = paired(counts, sets)
        elif isinstance(text, Corpus):
            with suppress(InputError):  # no two words are that far apart
                found[reach] = paired(count_pairs(text.top(WORDS), *band), sets)
    return found


def paired(counts: Counts, sets: dict[str, Vectors]) -> dict[str, Any]:
    """Each set's score beyond frequency, best first, and how far it is behind the best.

    Two scores on the same words rise and fall together, so their difference is much surer than
    their own intervals suggest. Its interval comes from leaving the same words out of both.
    """
    scores = {name: beyond_frequency(counts, vectors) for name, vectors in sets.items()}
    ranked = sorted(scores, key=lambda name: -np.nan_to_num(scores[name]["pearson"], nan=-1))
    without = {name: scores_without_words(counts, sets[name]) for name in ranked}
    best, *others = ranked
    behind = {
        name: jackknife(
            scores[best]["pearson"] - scores[name]["pearson"], without[best] - without[name]
        )
        for name in others
    }
    return {
        "nearest": counts.nearest,
        "farthest": counts.window - 1,
        "scores": {name: Estimate(*scores[name].iloc[:3])._asdict() for name in ranked},
        "behind_best": {name: Estimate(*gap)._asdict() for name, gap in behind.items()},
    }
