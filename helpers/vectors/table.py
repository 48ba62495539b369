"""Word vectors in memory."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from helpers._io.files import StrPath
from helpers._io.vector_rows import write_word2vec
from helpers.errors import InputError, UnknownWord, explained, one_of, whole

if TYPE_CHECKING:  # slow to import, and not needed for Z_c
    import pandas as pd

    from helpers.text.corpus import Corpus
    from helpers.text.counts import Counts

Matrix = NDArray[np.floating[Any]]

SCALES = ("dimension", "footnote", "raw")


class _Index(Mapping[str, int]):
    """The row of each word: its own, or else the first that differs only in case or form."""

    def __init__(self, words: list[str]) -> None:
        self._exact = {word: row for row, word in enumerate(words)}

    @cached_property
    def _folded(self) -> dict[str, int]:
        return {_fold(word): row for word, row in reversed(self._exact.items())}

    def __getitem__(self, word: str) -> int:
        if word in self._exact or not isinstance(word, str):
            return self._exact[word]
        row = self._folded.get(_fold(word))
        if row is None:
            raise UnknownWord(word)
        return row

    def __iter__(self) -> Iterator[str]:
        return iter(self._exact)

    def __len__(self) -> int:
        return len(self._exact)


def _fold(word: str) -> str:
    """A word as the tokeniser would spell it."""
    if word.isascii():
        return word.lower()
    from helpers.text.tokens import normalise  # loads numba

    return normalise(word)


class Vectors:
    """One vector v_w for each word (Eq. 1). ``vectors["a"]``, ``in`` and ``len`` work.

    A word with no row of its own gets the first row that differs from it only in case or in Unicode
    form. So ``Paris`` serves a corpus in lower case, and ``the`` serves ``The``.

    Attributes
    ----------
    words : list of str
    array : ndarray
        n × d, a row for each word.
    losses : list of float
        For trained vectors, the weighted mean squared error met during each epoch.
    has_origin : bool
        False for a language model's vectors, to which any one vector could be added.
    index : mapping
        The row of each word.

    Examples
    --------
    >>> import helpers as h
    >>> vectors = h.Vectors(["up", "right"], [[0, 2], [2, 0]])
    >>> vectors["up"]
    array([0., 2.])
    >>> vectors.scaled("footnote")["up"]
    array([0., 4.])
    """

    def __init__(
        self,
        words: Iterable[str],
        array: ArrayLike,
        losses: Iterable[float] = (),
        has_origin: bool = True,
    ) -> None:
        self.has_origin = has_origin
        self.words = list(words)
        self.array = as_matrix("array", array)
        self.losses = list(losses)
        if not all(isinstance(word, str) for word in self.words):
            raise InputError("The words of Vectors must be strings.")
        self.index: Mapping[str, int] = _Index(self.words)
        if len(self.words) != len(self.array):
            raise InputError(f"{len(self):,} words but {len(self.array):,} rows. Give one a word.")
        if len(self.index) != len(self.words):
            repeated = Counter(self.words).most_common(1)[0][0]
            raise InputError(f"The word {repeated!r} is listed twice. Give one row a word.")

    def __repr__(self) -> str:
        return f"<Vectors of {len(self):,} words in {self.dim} dimensions>"

    def __getitem__(self, word: str) -> Matrix:
        if word not in self:
            raise UnknownWord(word)
        return np.asarray(self.array[self.index[word]])

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and word in self.index

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __len__(self) -> int:
        return len(self.words)

    @property
    def dim(self) -> int:
        """The dimension d."""
        return int(self.array.shape[1])

    def select(self, words: Iterable[str]) -> "Vectors":
        """The vectors of those of ``words`` that have one, in the order given."""
        if isinstance(words, str) or not isinstance(words, Iterable):
            raise InputError(f"Give a list of words, such as [{words!r:.60}].")
        found = [word for word in words if word in self]
        rows = [self.index[word] for word in found]
        return Vectors(found, self.array[rows], self.losses, self.has_origin)

    def scaled(self, scale: str = "dimension") -> "Vectors":
        """All vectors times one number, in float64.

        ``"dimension"`` makes the mean of ‖v‖² equal d, as the paper's tables imply;
        ``"footnote"`` multiplies by √(2d), as its footnote 4 says; ``"raw"`` changes nothing.
        """
        array = self.array.astype(np.float64)
        if one_of("scale", scale, SCALES) == "footnote":
            array *= math.sqrt(2 * self.dim)
        elif scale == "dimension":
            if not array.any():
                raise InputError("Every vector is zero, so none can be scaled. Check their source.")
            array /= np.abs(array).max()  # so that no square overflows or vanishes
            array /= math.sqrt(np.mean(array**2))
        return Vectors(self.words, array, self.losses, self.has_origin)

    def centred(self, by: "Corpus | Counts | None" = None) -> "Vectors":
        """The vectors less their mean, in which each word weighs as its frequency in ``by``.

        Without ``by``, all weigh the same. No such shift changes the chances of Eq. 1.
        """
        return Vectors(self.words, self.array - self._weights(by) @ self.array)

    def whitened(self, by: "Corpus | Counts | None" = None) -> "Vectors":
        """``centred``, and stretched to variance 1 in every direction that has any."""
        array = self.centred(by).array
        values, axes = np.linalg.eigh(array.T * self._weights(by) @ array)
        kept = values > 1e-10 * values[-1]
        return Vectors(self.words, array @ (axes[:, kept] / values[kept] ** 0.5 @ axes[:, kept].T))

    def nearest(self, word: str, n: int = 10) -> "pd.Series":
        """The cosines of the ``n`` other words nearest to ``word``, largest first."""
        return self._around([word], [1], n)

    def analogy(self, a: str, b: str, c: str, n: int = 10) -> "pd.Series":
        """Like ``nearest``, for b - a + c at unit lengths: a is to b as c is to which other?"""
        return self._around([a, b, c], [-1, 1, 1], n)

    def save(self, path: StrPath) -> None:
        """Write word2vec's text format, which ``read_vectors`` and most other tools read."""
        write_word2vec(path, self.words, self.array)

    def _around(self, words: list[str], signs: list[int], n: int) -> "pd.Series":
        import pandas as pd

        target = _unit(np.array(signs) @ _unit(np.array([self[word] for word in words])))
        if not target.any():
            raise InputError(f"The vector for {words} is zero, so it has no neighbours.")
        cosines = pd.Series(_unit(self.array) @ target, self.words, name="cosine")
        return cosines.drop([self.words[self.index[w]] for w in words]).nlargest(whole("n", n))

    def _weights(self, by: "Corpus | Counts | None") -> Matrix:
        if by is None:
            weights = np.ones(len(self))
        else:
            with explained("by must be a Corpus or Counts", "Or leave it out.", AttributeError):
                counts = zip(by.words, by.word_counts, strict=True)
            weights = np.zeros(len(self))
            for word, count in counts:
                if word in self:
                    weights[self.index[word]] += count
        if not weights.any():
            raise InputError("No word has both a vector and a count, so there is no mean.")
        return np.asarray(weights / weights.sum())


def _unit(array: Matrix) -> Matrix:
    return np.asarray(array / np.linalg.norm(array, axis=-1, keepdims=True).clip(1e-30))


def as_matrix(name: str, values: ArrayLike) -> Matrix:
    """Finite floats with one vector a row. float32 stays float32."""
    failure = f"{name} must be a table of numbers"
    with explained(failure, "Give a vector a row.", TypeError, ValueError):
        array = np.asarray(values)
        array = array.astype(np.float32 if array.dtype == np.float32 else np.float64, copy=False)
    if array.ndim != 2 or not array.shape[1]:
        raise InputError(f"{name} must have the shape (rows, dimension), not {array.shape}.")
    if not np.isfinite(array).all():
        row = np.argmin(np.isfinite(array).all(axis=1))
        raise InputError(f"Row {row} of {name} holds NaN or infinity. Remove or mend it.")
    return array
