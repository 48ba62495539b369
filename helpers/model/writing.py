"""How the mended model writes: the chain proposes the next word, and the topic tilts the choice."""

import numpy as np
from numpy.typing import NDArray

from helpers._jit import inlined, kernel
from helpers.model.grammar import Chain
from helpers.model.topics import Topics
from helpers.text.corpus import Ids
from helpers.text.counts import Floats

Singles = NDArray[np.float32]

STRIDE = 8  # words between two moves of the discourse, which is slow beside this
PASSAGE = 512 * STRIDE  # words written at a time, so that a long document needs little memory


class Writer:
    """Writes documents, with the tables that they all share."""

    def __init__(self, topics: Topics, chain: Chain) -> None:
        self.topics, self.shares = topics, chain.shares
        self.vectors = topics.vectors.astype(np.float32)
        # With this term, each word's tilt averages 1 over all discourses.
        self.terms = -np.sum(self.vectors**2, axis=1) / 2
        self.moves = chain.moves.astype(np.float32)
        self.said_by = np.ascontiguousarray(chain.says.T, np.float32)
        self.proposals = (chain.moves @ chain.says).astype(np.float32)

    def document(self, length: int, rng: np.random.Generator) -> tuple[Ids, Ids]:
        """The symbols of one document, and the class that said each."""
        symbols, classes = np.empty((2, length), np.int32)
        home, walk = rng.standard_normal((2, 1, self.vectors.shape[1]))
        kept, rho = self.topics.kept, self.topics.persistence**STRIDE
        state = rng.choice(len(self.shares), p=self.shares)
        for start in range(0, length, PASSAGE):
            part = slice(start, start + PASSAGE)
            size = len(symbols[part])
            steps = rng.standard_normal((-(-size // STRIDE), home.size))
            walk = _walked(walk[-1], steps, rho)
            discourses = (np.sqrt(kept) * home + np.sqrt(1 - kept) * walk).astype(np.float32)
            tilts = np.exp(discourses @ self.vectors.T + self.terms)
            tables = self.proposals, self.moves, self.said_by
            _write(symbols[part], classes[part], state, *tables, tilts, rng.random((size, 2)))
            state = int(classes[part][-1])
        return symbols, classes


@kernel
def _walked(start: Floats, steps: Floats, rho: float) -> Floats:
    """A walk that keeps ``rho`` of its place at each step, and has variance 1 throughout."""
    path = np.empty_like(steps)
    for axis in range(len(start)):
        place = start[axis]
        for time in range(len(steps)):
            place = rho * place + np.sqrt(1 - rho**2) * steps[time, axis]
            path[time, axis] = place
    return path


@kernel
def _write(
    symbols: Ids,
    classes: Ids,
    state: int,
    proposals: Singles,
    moves: Singles,
    said_by: Singles,
    tilts: Singles,
    luck: Floats,
) -> None:
    """Draw each class and symbol together, by moves × says × tilt: the symbol, then its class."""
    for place in range(len(symbols)):
        symbol = _draw(proposals[state], tilts[place // STRIDE], luck[place, 0])
        state = _draw(moves[state], said_by[symbol], luck[place, 1])
        symbols[place], classes[place] = symbol, state


@inlined
def _draw(first: Singles, second: Singles, luck: float) -> int:
    """An index, with chances in proportion to the product of two rows."""
    total = np.float32(0)
    for k in range(len(first)):
        total += first[k] * second[k]
    # The last symbol is the gap, which is often the likeliest, so it is tried first.
    left = luck * total - first[-1] * second[-1]
    if left >= 0:
        for k in range(len(first) - 1):
            left -= first[k] * second[k]
            if left < 0:
                return k
    return len(first) - 1
