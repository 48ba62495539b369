"""The ordered tables of pairs that a model is fitted to. Their last symbol is "any other word"."""

import numpy as np
from numpy.typing import NDArray

from helpers._jit import kernel
from helpers.text.corpus import GAP, STOP, Corpus, Ids, Places
from helpers.text.counts import Floats


class Symbols:
    """A text without its stops, in which a gap is one more symbol, after the last word."""

    def __init__(self, corpus: Corpus) -> None:
        ids = corpus.ids()
        is_token = ids != STOP
        self.size = len(corpus.words) + 1
        self.tokens = np.where(ids == GAP, self.size - 1, ids)[is_token].astype(np.int32)
        self.ends_sentence = np.append(~is_token[1:], True)[is_token]
        self.edges = np.append(corpus.document_starts, len(self.tokens))

    def pairs(self, nearest: int, farthest: int) -> Floats:
        """The pairs at these distances within a document. The row is the earlier symbol."""
        table = np.zeros((self.size, self.size), np.int64)
        _tally(table, self.tokens, self.edges, nearest, farthest)
        return table.astype(float)

    def pairs_across_stops(self) -> Floats:
        """The neighbours in one document that have the end of a sentence between them."""
        places = np.setdiff1d(np.flatnonzero(self.ends_sentence), self.edges - 1)
        table = np.zeros((self.size, self.size))
        np.add.at(table, (self.tokens[places], self.tokens[places + 1]), 1)
        return table


def with_margins(ratios: Floats, table: Floats) -> Floats:
    """``ratios``, with rows and columns rescaled until they sum to those of ``table``."""
    rows, columns = table.sum(axis=1), table.sum(axis=0)
    across = columns / max(columns.sum(), 1e-300)
    for _ in range(30):  # Sinkhorn's scaling
        down = rows / (ratios @ across).clip(1e-300)
        across = columns / (down @ ratios).clip(1e-300)
    return np.asarray(down[:, None] * ratios * across)


def by_chance(table: Floats) -> Floats:
    """The table with the same margins in which the two symbols are independent."""
    return np.asarray(np.outer(table.sum(axis=1), table.sum(axis=0)) / max(table.sum(), 1e-300))


@kernel
def _tally(
    table: NDArray[np.int64], tokens: Ids, edges: Places, nearest: int, farthest: int
) -> None:
    for document in range(len(edges) - 1):
        end = edges[document + 1]
        for here in range(edges[document], end):
            row = table[tokens[here]]
            for there in range(here + nearest, min(here + farthest + 1, end)):
                row[tokens[there]] += 1
