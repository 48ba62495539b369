"""Three kinds of pair on which PMI and the scalar product part: Tables 5 to 7, in Chapter 10.

Each kind's rule is ours, chosen so that all the paper's printed examples meet it.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers.claims import intervals
from helpers.claims.laws import observed_pairs
from helpers.text.counts import Counts
from helpers.vectors.table import Vectors


class Kind(NamedTuple):
    """The ranges in which a pair's PMI and cosine must lie."""

    table: int  #: the paper's table of examples
    pmi: tuple[float, float]
    cosine: tuple[float, float]
    least_count: int  #: one chance meeting of rare words would give a high PMI
    best_by: str  #: the column by which examples are ranked

    def includes(self, pmi: Any, cosine: Any) -> Any:
        """Whether pairs with this PMI and cosine are of the kind."""
        pmi_fits = (pmi >= self.pmi[0]) & (pmi < self.pmi[1])
        return pmi_fits & (cosine >= self.cosine[0]) & (cosine < self.cosine[1])


#: The kinds of pair that are told apart.
KINDS = {
    "partners": Kind(5, pmi=(5, np.inf), cosine=(0.5, np.inf), least_count=5, best_by="PMI"),
    "substitutes": Kind(6, pmi=(-np.inf, 1), cosine=(0.5, np.inf), least_count=1, best_by="cosine"),
    "acquaintances": Kind(7, pmi=(2, np.inf), cosine=(-0.1, 0.1), least_count=5, best_by="count"),
}


def count_kinds(counts: Counts, vectors: Vectors, examples: int = 3) -> pd.DataFrame:
    """How many of the observed pairs are of each kind in ``KINDS``.

    Returns
    -------
    DataFrame
        A row for each ``kind``: its rate ``per 10,000`` observed pairs, that rate's ``low`` and
        ``high``, the number ``found``, and the clearest ``examples`` as one string.
    """
    lengths = np.linalg.norm(vectors.array, axis=1, keepdims=True)
    directions = Vectors(vectors.words, vectors.array / np.where(lengths > 0, lengths, 1))
    pairs = observed_pairs(counts, directions, scale="raw")
    scores = {"PMI": pairs.pmi, "cosine": pairs.dot, "count": pairs.x}
    rows = {}
    for name, kind in KINDS.items():
        found = kind.includes(pairs.pmi, pairs.dot)
        found &= (pairs.i != pairs.j) & (pairs.x >= kind.least_count)
        rate = 10_000 * np.array(intervals.share(pairs.i, pairs.j, found))
        ranking = np.argsort(-scores[kind.best_by][found], kind="stable")
        best = np.flatnonzero(found)[ranking[:examples]]
        spelt = [f"{counts.words[pairs.j[k]]} + {counts.words[pairs.i[k]]}" for k in best]
        rows[name] = *rate, int(found.sum()), ", ".join(spelt) or "none"
    columns = ["per 10,000", "low", "high", "found", "examples"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("kind")


def retest_pairs(counts: Counts, vectors: Vectors, printed: list[dict[str, Any]]) -> pd.DataFrame:
    """Measure pairs that the paper prints, such as those of ``paper()["table5"]``.

    Returns
    -------
    DataFrame
        For each ``pair``, the count that is ``due`` if the printed PMI is right, then its real
        ``count``, ``PMI``, ``scalar product`` and ``cosine``. All are NaN if a word is missing.
    """
    rows = {}
    for entry in printed:
        word, other = entry["word1"], entry["word2"]
        row: list[Any] = [np.nan] * 5
        if all(each in counts and each in vectors for each in (word, other)):
            u, v = vectors[word], vectors[other]
            pmi_if_once = counts.pmi_of(counts.index[word], counts.index[other], 1)
            due = np.exp(entry["pmi"] - pmi_if_once)
            cosine = u @ v / np.sqrt((u @ u) * (v @ v))
            row = [due, counts[word, other], counts.pmi(word, other), u @ v, cosine]
        rows[f"{word}, {other}"] = row
    columns = ["due", "count", "PMI", "scalar product", "cosine"]
    frame = pd.DataFrame.from_dict(rows, orient="index", columns=columns, dtype=float)
    return frame.rename_axis("pair")
