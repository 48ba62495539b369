"""The grammatical part of the mended model: a hidden Markov chain of classes, with a direction."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from helpers._jit import progress
from helpers.model.pairs import Symbols, by_chance, with_margins
from helpers.model.topics import Topics
from helpers.text.counts import Floats

# These were chosen on one quarter of WikiText-2 and judged on another, both in the training half.
WEIGHTS = {1: 1.0, 2: 1.0, 3: 2.0, 4: 2.0}  # of each distance: the fainter ones count double
ROUNDS = 160
MOMENTUM = 0.93
SMOOTHING = 0.01  # the share of independent pairs that is added to each table
DOUBT = 0.1  # how much of each symbol the first guess spreads over all classes

LEAST = 1e-9  # no chance is smaller, so that none is stuck at 0 and no product underflows
FASTEST = 5.0  # the most by which momentum multiplies or divides a chance in one round


class Chain(NamedTuple):
    """Hidden classes. Any class may say any symbol, so a word may belong to several."""

    shares: Floats  #: how often each class occurs
    moves: Floats  #: the chance that the row's class is followed by the column's
    says: Floats  #: the chance that the row's class says the column's symbol

    def pairs(self, distance: int) -> Floats:
        """The chance of each ordered pair of symbols at this distance."""
        classes = self.shares[:, None] * np.linalg.matrix_power(self.moves, distance)
        return np.asarray(self.says.T @ classes @ self.says)

    def either_way(self) -> "Chain":
        """The reversible chain in which the same classes meet as often, in either order alike."""
        meetings = self.shares[:, None] * self.moves
        meetings = (meetings + meetings.T) / 2
        shares = meetings.sum(axis=1)
        return Chain(shares, meetings / shares[:, None], self.says)


def fit_chain(text: Symbols, topics: Topics, classes: int, rng: np.random.Generator) -> Chain:
    """Fit a chain to what the topics leave unexplained in the pairs 1 to 4 words apart.

    The method is expectation-maximisation, with momentum in the logarithms. It reads tables of
    pairs and not whole sequences, so a round takes the same time however long the text is.
    Neighbours alone would not do: a chain fitted to them explains half as much at distance 2.
    """
    frequencies = np.bincount(text.tokens, minlength=text.size) / len(text.tokens)
    if classes == 1:
        return _normalised([np.ones(1), np.ones((1, 1)), frequencies[None]], float)

    tables: list[NDArray[Any]] = []  # in single precision, which halves the time
    for distance, weight in WEIGHTS.items():
        table = text.pairs(distance, distance)
        rest = with_margins(table * np.exp(-topics.pmi(distance)), table)
        tables.append((weight * rest + SMOOTHING * by_chance(table)).astype(np.float32))

    says = _first_guess(tables[0], frequencies, classes, rng)
    chain = best = _normalised([np.ones(classes), np.ones((classes, classes)), says])
    for _ in progress("fitting classes", ROUNDS, " rounds", range(ROUNDS)):
        previous, best = best, _normalised(_expected_counts(chain, tables))
        changes = [new / old for new, old in zip(best, previous, strict=True)]
        pushes = [change.clip(1 / FASTEST, FASTEST) ** MOMENTUM for change in changes]
        chain = _normalised([new * push for new, push in zip(best, pushes, strict=True)])
    return _normalised([part.astype(float) for part in best], float)


def stop_chances(text: Symbols, chain: Chain) -> Floats:
    """The chance that a sentence ends between the row's class and the column's."""
    chances = chain.pairs(1)
    across, every = (
        chain.says @ (table / chances) @ chain.says.T
        for table in (text.pairs_across_stops(), text.pairs(1, 1))
    )
    return np.asarray(across / every)


def _first_guess(
    neighbours: Floats, frequencies: Floats, classes: int, rng: np.random.Generator
) -> Floats:
    """What each class says at first: the symbols whose neighbours are most like its founder's."""
    company = np.hstack([neighbours, neighbours.T])
    profiles = np.sqrt(company / (company.sum(axis=1, keepdims=True) + 1))
    likeness = profiles @ profiles.T
    apart = likeness.diagonal()[:, None] + likeness.diagonal() - 2 * likeness

    # Each founder in turn is the symbol that brings the others closest to some founder.
    founders, nearest = [], np.full(len(apart), 2.0, np.float32)
    for _ in range(classes):
        founder = np.argmax((nearest - apart).clip(0) @ np.sqrt(frequencies))
        founders.append(founder)
        nearest = np.minimum(nearest, apart[founder])
    members = apart[founders] <= nearest
    doubt = DOUBT / classes * rng.exponential(size=members.shape)
    return np.asarray((members + doubt) * frequencies)


def _expected_counts(chain: Chain, tables: list[Floats]) -> list[Floats]:
    """How often each class, move and saying lay behind the pairs at distances 1, 2, and so on."""
    shares, moves, says = chain
    earlier = shares[:, None] * says
    ahead = [says]  # ahead[k][class, symbol] is the symbol's chance, k words after the class
    for _ in tables:
        ahead.append(moves @ ahead[-1])

    # A chance's expected count is the chance times the likelihood's slope in it. Work backwards.
    by_earlier, by_ahead, by_moves = np.zeros_like(says), np.zeros_like(says), np.zeros_like(moves)
    for distance in range(len(tables), 0, -1):
        surprise = tables[distance - 1] / (earlier.T @ ahead[distance])
        by_earlier += ahead[distance] @ surprise.T
        by_ahead += earlier @ surprise
        by_moves += by_ahead @ ahead[distance - 1].T
        by_ahead = moves.T @ by_ahead
    said = earlier * by_earlier + says * by_ahead
    return [said.sum(axis=1), moves * by_moves, said]


def _normalised(parts: list[Floats], kind: type = np.float32) -> Chain:
    """Shares, moves and sayings, scaled so that each row sums to 1."""
    chances = []
    for part in parts:
        rows = (part / part.sum(axis=-1, keepdims=True).clip(1e-30)).clip(LEAST)
        chances.append((rows / rows.sum(axis=-1, keepdims=True)).astype(kind, copy=False))
    return Chain(*chances)
