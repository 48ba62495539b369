"""Two invented languages whose geometry is known: the globe of Chapter 1, and Chapter 6's stems."""

from typing import NamedTuple

import numpy as np

from helpers.errors import real, whole
from helpers.model.priors import Floats, discourse_generator, on_sphere, stepped
from helpers.vectors.table import Vectors

# Six words lie at the ends of the axes, and each other word is halfway between two of them.
PLACES = {
    "soup": (1, 0, 0),
    "sea": (0, 1, 0),
    "tree": (0, 0, 1),
    "star": (-1, 0, 0),
    "song": (0, -1, 0),
    "coin": (0, 0, -1),
    "fish": (1, 1, 0),
    "feast": (1, -1, 0),
    "apple": (1, 0, 1),
    "market": (1, 0, -1),
    "tide": (-1, 1, 0),
    "lullaby": (-1, -1, 0),
    "owl": (-1, 0, 1),
    "fortune": (-1, 0, -1),
    "raft": (0, 1, 1),
    "cargo": (0, 1, -1),
    "robin": (0, -1, 1),
    "ticket": (0, -1, -1),
}
STEMS, FORMS, DIMENSION = 75, "ABCD", 25


class Talk(NamedTuple):
    """At each time: the discourse, every word's chance under it, and the word emitted."""

    path: Floats
    chances: Floats
    words: list[str]


def globe_words(length: float = 1.0) -> Vectors:
    """18 English words in three dimensions, placed by their meanings, all at one length."""
    places = np.array(list(PLACES.values()), float)
    directions = places / np.linalg.norm(places, axis=1, keepdims=True)
    return Vectors(PLACES, real("length", length, 0) * directions)


def talk(vectors: Vectors, step: float, n_tokens: int, seed: int = 0) -> Talk:
    """One short walk by Eq. 1, in plain NumPy so that a first figure waits for no compiler."""
    rng = discourse_generator(seed)
    path = [on_sphere(1, vectors.dim, rng)[0]]
    for _ in range(whole("n_tokens", n_tokens) - 1):
        path.append(stepped(path[-1], step, rng))
    scores = np.array(path) @ vectors.array.T
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances = weights / weights.sum(axis=1, keepdims=True)
    words = [vectors.words[rng.choice(len(vectors), p=row)] for row in chances]
    return Talk(np.array(path), chances, words)


def inflected_words(irregularity: float, seed: int = 0) -> tuple[Vectors, list[tuple[str, str]]]:
    """75 stems in the forms A to D, in 25 dimensions, and each stem's pair of forms A and B.

    The vector of ``"7B"`` is a part for stem 7, a part for form B, and a random part of its own
    whose size is ``irregularity``. The mean squared length stays near the dimension.
    """
    rng = np.random.default_rng(whole("seed", seed, 0))
    stems = rng.normal(size=(STEMS, 1, DIMENSION))
    own = rng.normal(size=(STEMS, len(FORMS), DIMENSION))
    axes = np.eye(len(FORMS), DIMENSION)
    forms = np.sqrt(DIMENSION) * (axes - axes.mean(axis=0))
    array = 0.85 * stems + 0.6 * forms + real("irregularity", irregularity, 0) * own
    array /= np.hypot(1, irregularity)
    words = [f"{stem}{form}" for stem in range(STEMS) for form in FORMS]
    pairs = [(f"{stem}A", f"{stem}B") for stem in range(STEMS)]
    return Vectors(words, array.reshape(-1, DIMENSION)), pairs
