"""The table of pair counts, and the probabilities that Eqs. 30 and 31 make of it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from helpers._io.files import StrPath, as_path, replacing
from helpers._io.streams import are_counts, reading
from helpers.errors import InputError, UnknownWord, check_dense, explained, whole

Floats = NDArray[np.float64]
Pairs = tuple[NDArray[Any], NDArray[Any], NDArray[Any]]

FORMAT = "latent-discourse counts"
VERSION = 2
WITHIN = ("sentence", "document")


@dataclass(eq=False, repr=False)
class Counts:
    """How often each two words share a window: the symmetric table X of Eq. 30.

    ``counts["a", "b"]`` is one entry. ``count_pairs`` and ``load_counts`` make a table.

    Attributes
    ----------
    words : list of str
        The corpus's vocabulary. Its ``word_counts`` and ``n_tokens`` are here too.
    window : int
        The window's length q.
    lower : scipy.sparse.csr_array
        The entries of X on and below the diagonal.
    nearest, within, close_gaps, weighting, diagonal
        The other options of ``count_pairs``. ``options`` holds them as a dict.
    index : dict
        The id of each word.
    """

    words: list[str]
    word_counts: NDArray[np.int64]
    n_tokens: int
    window: int
    lower: sparse.csr_array
    nearest: int = 1
    within: str = "sentence"
    close_gaps: bool = False
    weighting: str = "flat"
    diagonal: str = "twice"

    def __post_init__(self) -> None:
        self.index = {word: i for i, word in enumerate(self.words)}

    def __repr__(self) -> str:
        size = f"{self.lower.nnz:,} distinct pairs of {len(self.words):,} words"
        band = f", nearest {self.nearest}" * (self.nearest > 1)
        band += ", within documents" * (self.within == "document")
        return f"<Counts of {size}, window {self.window}{band}>"

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and word in self.index

    def __getitem__(self, pair: tuple[str, str]) -> Any:
        if not (isinstance(pair, tuple) and len(pair) == 2):
            raise InputError(f'Counts are of pairs, as in counts["a", "b"], not of {pair!r}.')
        for word in pair:
            if word not in self:
                raise UnknownWord(word)
        i, j = (self.index[word] for word in pair)
        return self.lower[max(i, j), min(i, j)].item()

    @property
    def options(self) -> dict[str, Any]:
        """To count likewise, call ``count_pairs(corpus, counts.window, **counts.options)``."""
        names = "nearest", "within", "close_gaps", "weighting", "diagonal"
        return {name: getattr(self, name) for name in names}

    @cached_property
    def total(self) -> float:
        """The sum of X over all ordered pairs, by which Eq. 30 divides."""
        total: float = (2 * self.lower.data.sum() - self.lower.diagonal().sum()).item()
        return total

    @cached_property
    def log_p(self) -> Floats:
        """log p(w) for every word (Eq. 30)."""
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(self.word_counts / self.word_counts.sum()))

    @property
    def tokens_per_cell(self) -> float:
        """The text's length over n², which says how well it can fill the table."""
        return self.n_tokens / len(self.words) ** 2

    def pmi(self, word: str, other: str) -> float:
        """The pointwise mutual information of Eq. 31; -inf for a pair that was never seen."""
        x = self[word, other]
        return float(self.pmi_of(self.index[word], self.index[other], x)) if x else -np.inf

    def pmi_of(self, i: Any, j: Any, x: Any) -> Floats:
        """Eq. 31 over arrays: the PMI of the words with ids ``i`` and ``j``, seen ``x`` times."""
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(x / self.total) - self.log_p[i] - self.log_p[j])

    def pairs(self) -> Pairs:
        """The observed unordered pairs, as three arrays: ids i >= j, and their count."""
        table = self.lower.tocoo(copy=False)
        return table.row, table.col, table.data

    def chunks(self, size: int = 1 << 20) -> Iterator[Pairs]:
        """``pairs`` in pieces of about ``size``, for passes that keep memory small."""
        offsets, size = self.lower.indptr, whole("size", size)
        cuts = np.searchsorted(offsets, np.arange(0, offsets[-1], size), side="right") - 1
        for first, last in pairwise(np.unique(np.append(cuts, len(self.words)))):
            i = np.arange(first, last, dtype=np.int32).repeat(np.diff(offsets[first : last + 1]))
            part = slice(offsets[first], offsets[last])
            yield i, self.lower.indices[part], self.lower.data[part]

    def top(self, n: int) -> "Counts":
        """The table of the ``n`` commonest words alone, or of all if there are fewer."""
        n = min(whole("n", n), len(self.words))
        lower = self.lower[:n, :n]
        return replace(self, words=self.words[:n], word_counts=self.word_counts[:n], lower=lower)

    def with_table(self, lower: sparse.csr_array) -> "Counts":
        """The same words and options, with other entries on and below the diagonal."""
        return replace(self, lower=lower)

    def to_sparse(self) -> sparse.csr_array:
        """The full symmetric table."""
        return sparse.csr_array(self.lower + sparse.tril(self.lower, -1, format="csr").T)

    def to_dense(self) -> NDArray[Any]:
        """The full table as an n × n array, meant for a few words: ``top(500).to_dense()``."""
        check_dense("A dense table", len(self.words) ** 2, "Take fewer words with top(n).")
        return np.asarray(self.to_sparse().toarray())

    def save(self, path: StrPath) -> None:
        """Write a file that ``load_counts`` reads: a versioned NumPy archive with no pickle.

        It replaces earlier counts or an empty file, and no other.
        """
        check_replaceable(path)
        header = {"format": FORMAT, "version": VERSION, "words": self.words}
        header |= {"n_tokens": self.n_tokens, "window": self.window, "options": self.options}
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez(
                file,
                counts_header=np.frombuffer(json.dumps(header).encode(), np.uint8),
                word_counts=self.word_counts,
                indptr=self.lower.indptr,
                indices=self.lower.indices,
                data=self.lower.data,
            )


def by_chance(counts: Counts) -> Floats:
    """E, the dense table X that independent words would give, so that Eq. 31 reads log(X / E)."""
    p = np.exp(counts.log_p)
    return np.asarray(counts.total * np.outer(p, p))


def half_count_pmi(seen: Any, expected: Any) -> Floats:
    """log((X + ½) / (E + ½)): Eq. 31, kept finite and drawn towards 0 where counts are small."""
    return np.asarray(np.log((seen + 0.5) / (expected + 0.5)))


def smoothed_pmi(counts: Counts) -> Floats:
    """The dense table of ``half_count_pmi``, meant for a few words: give it ``counts.top(500)``."""
    check_dense("A table of PMI", 5 * len(counts.words) ** 2, "Take fewer words with top(n).")
    return half_count_pmi(counts.to_dense(), by_chance(counts))


def require_counts(counts: Counts) -> Counts:
    """Return ``counts``, if that is what it is."""
    if not isinstance(counts, Counts):
        raise InputError(f"Give the Counts that count_pairs returns, not {counts!r:.50}.")
    return counts


def require_pairs(counts: Counts) -> Counts:
    """Return ``counts``, if it is a table of counts with a pair in it."""
    if not require_counts(counts).lower.nnz:
        raise InputError(
            f"No pairs: no pair of the vocabulary's words is {counts.nearest:,} to "
            f"{counts.window - 1:,} apart within a {counts.within}. A sentence stops at a line "
            "end, so give running text, a wider window, --within document or a lower min count."
        )
    return counts


def is_counts_file(path: StrPath) -> bool:
    """Whether a file starts as ``Counts.save`` starts one, even if the rest is damaged."""
    if not as_path(path).is_file():  # a pipe would lose what is read here
        return False
    with reading(path) as file:
        return are_counts(file.read(47))


def check_replaceable(path: StrPath) -> None:
    """Refuse to save counts over a file that holds something else."""
    target = as_path(path)
    if target.is_file() and target.stat().st_size and not is_counts_file(target):
        raise InputError(f"{target}: exists and holds no counts, so it is kept. Use another name.")


def load_counts(path: StrPath) -> Counts:
    """Read the counts X of Eq. 30 that ``Counts.save`` or ``latent-discourse count`` wrote.

    Examples
    --------
    >>> import helpers as h, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     h.count_pairs(h.read_corpus([["a", "b", "a"]])).save(f"{folder}/ab.counts")
    ...     h.load_counts(f"{folder}/ab.counts")["a", "b"]
    2
    """
    remedy = "Make it with `latent-discourse count`."
    damage = ValueError, KeyError, TypeError, RuntimeError
    with reading(path) as file, explained(f"{path}: damaged or cut off", remedy, *damage):
        if not is_counts_file(path):
            raise InputError(f"{path}: not a file of counts. {remedy}")
        with explained(f"{path}: an array is larger than the file or memory", remedy, MemoryError):
            return _parse(file, path)


def _parse(file: BinaryIO, path: StrPath) -> Counts:
    with np.load(file, allow_pickle=False) as archive:
        if broken := archive.zip.testzip():  # NumPy may stop reading before the checksum
            raise ValueError(f"{broken} fails its checksum")
        header = json.loads(archive["counts_header"].tobytes())
        if header["version"] not in range(1, VERSION + 1):
            raise InputError(
                f"{path}: counts of format version {header['version']}, and this release "
                f"reads versions 1 to {VERSION}. Upgrade latent-discourse."
            )
        words, word_counts = header["words"], archive["word_counts"]
        parts = archive["data"], archive["indices"], archive["indptr"]
    lower = sparse.csr_array(parts, shape=(len(words), len(word_counts)))
    lower.check_format()
    if len(set(words)) != len(word_counts) or not (lower.data > 0).all():
        raise ValueError("its words and counts disagree")
    options = header.get("options") or {"weighting": "distance" if lower.dtype == float else "flat"}
    return Counts(words, word_counts, header["n_tokens"], header["window"], lower, **options)
