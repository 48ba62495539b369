"""Whether an offset solves analogies, against the baseline that ignores it. See Chapter 6."""

import tomllib
from collections.abc import Mapping, Sequence
from itertools import permutations

import numpy as np
import pandas as pd

from helpers._io.files import DATA
from helpers.claims.intervals import ratio
from helpers.errors import InputError
from helpers.vectors.table import Vectors

Pairs = Sequence[tuple[str, str]]
WAYS = ["with the offset", "baseline"]


def english_relations(vectors: Vectors) -> dict[str, Pairs]:
    """Those of five model-labelled English relations in which three pairs or more have vectors."""
    relations: dict[str, Pairs] = {}
    for name, listed in tomllib.loads((DATA / "relations.toml").read_text("utf-8")).items():
        pairs = [entry.split(":") for entry in listed.split()]
        known = [(a, b) for a, b in pairs if a in vectors and b in vectors]
        if len(known) >= 3:
            relations[name] = known
    return relations


def mark_analogies(vectors: Vectors, relations: Mapping[str, Pairs]) -> pd.DataFrame:
    """Ask "a is to b as e is to what?" for every two pairs of a relation, in both orders.

    ``"with the offset"`` says whether ``Vectors.analogy`` is right, and ``"baseline"`` whether
    the word nearest to e is. Neither may answer a, b or e. ``"given"`` and ``"asked"`` number the
    question's two pairs. Pairs with a word that has no vector are left out.
    """
    units = vectors.array / np.linalg.norm(vectors.array, axis=1, keepdims=True).clip(1e-30)
    marks, pairs_so_far = [], 0
    for name, pairs in relations.items():
        known = [pair for pair in pairs if all(word in vectors for word in pair)]
        if len(known) < 2:
            continue
        rows = np.array([[vectors.index[word] for word in pair] for pair in known])
        given, asked = np.array(list(permutations(range(len(rows)), 2))).T
        (a, b), (e, wanted) = rows[given].T, rows[asked].T
        columns = {"relation": name, "given": pairs_so_far + given, "asked": pairs_so_far + asked}
        for way, targets in zip(WAYS, [units[b] - units[a] + units[e], units[e]], strict=True):
            nearness = targets @ units.T
            nearness[np.arange(len(a)), [a, b, e]] = -np.inf
            columns[way] = nearness.argmax(axis=1) == wanted
        marks.append(pd.DataFrame(columns))
        pairs_so_far += len(rows)
    if not marks:
        raise InputError("No relation has two pairs whose words all have vectors.")
    return pd.concat(marks, ignore_index=True)


def analogy_gain(marks: pd.DataFrame) -> dict[str, float]:
    """The two accuracies of ``mark_analogies``, their difference, and its 95% interval.

    The interval allows for questions that share a pair, since one awkward pair spoils them all.
    """
    gains = marks["with the offset"].astype(int) - marks["baseline"].astype(int)
    both_pairs = marks[["given", "asked"]]
    both_orders = gains.groupby([both_pairs.max(axis=1), both_pairs.min(axis=1)])
    first, second = both_orders.size().index.to_frame().to_numpy().T
    gain, low, high = ratio(first, second, both_orders.sum(), both_orders.size())
    accuracies = {way: float(marks[way].mean()) for way in WAYS}
    return {"questions": len(marks), **accuracies, "gain": gain, "low": low, "high": high}
