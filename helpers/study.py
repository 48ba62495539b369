"""What a chapter starts from: its parameters, turned into cached corpora, counts and vectors."""

import copy
import functools
import json
import os
import tomllib
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

import yaml

from helpers._cache import store
from helpers._cache.values import Codecs
from helpers._io.files import DATA, StrPath
from helpers._io.sources import without_vectors
from helpers.claims.laws import coverage
from helpers.errors import InputError, explained, flag, one_of, real, whole
from helpers.model.controls import model_text, with_diagonal
from helpers.model.fitting import Model
from helpers.model.grammar import Chain
from helpers.model.topics import Topics
from helpers.model.walk import simulate
from helpers.text.cooccurrence import count_pairs
from helpers.text.corpus import Corpus, from_ids
from helpers.text.counts import Counts, is_counts_file
from helpers.text.reading import read_corpus, words_to_drop
from helpers.vectors.factoring import train_pmi
from helpers.vectors.hub import is_model
from helpers.vectors.loading import read_vectors
from helpers.vectors.table import Vectors
from helpers.vectors.training import train_glove, train_sn

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

SIMULATED = 1000, 25, 2_000_000  # words, dimensions and tokens
TITLES = {"wikitext-2": "WikiText-2", "wikitext-103": "WikiText-103"}
TRAINERS: dict[str, Any] = {"sn": train_sn, "glove": train_glove, "pmi": train_pmi}

CODECS: Codecs = store.CODECS | {
    Corpus: (
        lambda c: [c.words, c.word_counts, c.n_tokens, c.min_count, c.ids(), c.document_starts],
        lambda p: Corpus(p[0], p[1], p[2], p[3], lambda: iter([p[4]]), p[5]),
    ),
    Counts: (
        lambda c: [c.words, c.word_counts, c.n_tokens, c.window, c.lower, *c.options.values()],
        lambda parts: Counts(*parts),
    ),
    Vectors: (lambda v: [v.words, v.array, v.losses, v.has_origin], lambda parts: Vectors(*parts)),
    Model: (list, Model._make),
    Topics: (list, Topics._make),
    Chain: (list, Chain._make),
}


def parameter(name: str, value: Any, kind: type[T]) -> T:
    """A notebook's parameter as a ``bool`` or a ``dict``, also if ``papermill -p`` gave it as text.

    Examples
    --------
    >>> import helpers as h
    >>> h.parameter("full_size", "false", bool), h.parameter("reading", "{column: body}", dict)
    (False, {'column': 'body'})
    """
    with explained(f"{name} cannot be read", "Check its brackets and quotes.", yaml.YAMLError):
        parsed = yaml.safe_load(value) if isinstance(value, str) else value
    if kind is bool:
        parsed = flag(name, parsed)
    if not isinstance(parsed, kind):
        raise InputError(f"{name} must be a {kind.__name__}, not {value!r:.60}.")
    return parsed


def cached(function: F) -> F:
    """Wrap a function so that a repeated call reads its result, and its warnings, from the cache.

    It runs again after any change to its arguments, its code, the variables, functions, classes
    and modules of your own that it uses, the files that it reads, or this package's source.
    What cannot be compared, such as a generator, is refused. It does not see the clock, the
    network or environment variables. Results may hold numbers, strings, arrays, frames, corpora,
    counts and vectors; any other is computed each time.

    Examples
    --------
    >>> import helpers as h
    >>> h.cached(sum)([1, 2, 3])
    6
    """

    @functools.wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        return store.recall(function, args, kwargs, CODECS)

    return cast(F, wrapper)


class Study:
    """A text and its vectors, computed once and shared between chapters through the cache.

    Parameters
    ----------
    source
        What ``read_corpus`` takes, as names or paths, or ``"simulated"`` for the model's own text.
    vectors_file
        Vectors to examine beside the trained ones: a file, a catalogue name or a model.
    min_count, seed
        The vocabulary's threshold, and the seed of every random choice.
    vectors_encoding
        The encoding of the words in ``vectors_file``, if it is not UTF-8.
    reading, **options
        Further options of ``read_corpus``: as the notebooks' parameter, or one by one.

    Examples
    --------
    >>> import helpers as h
    >>> study = h.Study("simulated")
    >>> study.counts(window=2).words[0] in study.truth
    True
    """

    def __init__(
        self,
        source: StrPath | Iterable[StrPath] = "wikitext-2",
        vectors_file: StrPath | None = None,
        min_count: int | None = None,
        seed: int = 0,
        vectors_encoding: str | None = None,
        reading: dict[str, Any] | str | None = None,
        **options: Any,
    ) -> None:
        items = (
            [source] if isinstance(source, str) or not isinstance(source, Iterable) else [*source]
        )
        if odd := [item for item in items if not isinstance(item, str | os.PathLike)]:
            raise InputError(f"A Study takes names and paths, not {odd[0]!r:.60}. Save the text.")
        self.sources = list(map(str, items))
        self.vectors_file = str(vectors_file) if vectors_file else None
        self.seed = whole("seed", seed, 0)
        self.simulated = self.sources == ["simulated"]
        self._min_count = None if min_count is None else whole("min_count", min_count)
        self._reading: dict[str, Any] = parameter("reading", reading or {}, dict) | options
        self.vectors_encoding = self._reading.pop("vectors_encoding", vectors_encoding)
        self._reading["drop"] = words_to_drop(self._reading.get("drop", ()))
        self._share = 1.0

    def __repr__(self) -> str:
        size = f"{self.corpus.n_tokens:,} tokens, {len(self.corpus.words):,} words"
        return f"<Study of {self.name}: {size} at min count {self.corpus.min_count:,}>"

    @property
    def name(self) -> str:
        """The corpus's name, for prose."""
        if self.simulated:
            return "the model's own text"
        names = [TITLES.get(source, Path(source).resolve().name) for source in self.sources]
        return names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1} more"

    @cached_property
    def corpus(self) -> Corpus:
        """The text."""
        if self.simulated:
            text = self._simulation[0]
            corpus = from_ids(text.words, text.blocks, self._min_count or 1)
        else:
            paths = self._files()
            if is_counts_file(paths[0]):
                raise InputError(f"{paths[0]}: holds counts, and the book needs the text itself.")
            corpus = cached(read_corpus)(paths, self._min_count, **self._reading)
        return corpus if self._share == 1 else corpus.first(self._share)

    @property
    def english(self) -> bool:
        """Whether the commonest words are English ones."""
        return {"the", "and", "a"} <= set(self.corpus.words[:50])

    @property
    def truth(self) -> Vectors | None:
        """The vectors that wrote the text, if it is simulated."""
        return self._simulation[1] if self.simulated else None

    @cached_property
    def given(self) -> Vectors | None:
        """The vectors in ``vectors_file``, if one is given. They may lack some of our words."""
        if self.vectors_file is None:
            return None
        # The cache cannot see a model's files change.
        read = read_vectors if is_model(self.vectors_file) else cached(read_vectors)
        vectors = read(self.vectors_file, encoding=self.vectors_encoding)
        if sum(word in vectors for word in self.corpus.words) < 2:
            raise InputError(f"{self.vectors_file}: {coverage(self.corpus.words, vectors)}")
        return vectors

    def counts(self, window: int = 2) -> Counts:
        """The table X, for a window of length q."""
        return cached(count_pairs)(self.corpus, window)

    @cached_property
    def texts(self) -> dict[str, Corpus]:
        """The ``"real"`` text, and the ``"model"`` and ``"shuffled"`` ones that match it."""
        model, _ = cached(model_text)(self.corpus, self.seed)
        shuffled = cached(Corpus.shuffled)(self.corpus, self.seed)
        return {"real": self.corpus, "model": model, "shuffled": shuffled}

    def controls(self, window: int = 2) -> dict[str, Counts]:
        """The counts of each of the ``texts``, and of ``"shuffled, real diagonal"``."""
        tables = {name: cached(count_pairs)(text, window) for name, text in self.texts.items()}
        mixed = with_diagonal(tables["shuffled"], tables["real"])
        return tables | {"shuffled, real diagonal": mixed}

    def vectors(
        self, dim: int = 50, window: int = 2, method: str = "sn", seed: int | None = None
    ) -> Vectors:
        """``"sn"`` or ``"glove"`` vectors by the paper's recipe, or those of factored ``"pmi"``."""
        train: Callable[..., Vectors] = cached(TRAINERS[one_of("method", method, TRAINERS)])
        return train(self.counts(window), dim, seed=self.seed if seed is None else seed)

    def variant(
        self, *, drop: Iterable[str] = (), share: float = 1.0, min_count: int | None = None
    ) -> "Study":
        """The same source, cut to its opening share, at another min count, or without some words.

        Simulated text keeps all its words.
        """
        other = copy.copy(self)
        for name in "corpus", "texts":
            vars(other).pop(name, None)
        other._min_count = whole("min_count", min_count or self.corpus.min_count)
        other._share = self._share * real("share", share, most=1, positive=True)
        dropped = sorted({*words_to_drop(drop), *self._reading["drop"]})
        other._reading = self._reading | {"drop": dropped}
        return other

    def paper_corpus(self, number: int) -> "Study":
        """Our counterpart of corpus 1, 2 or 3 of Table 1.

        1 lacks prepositions and pronouns, if the text is English. 2 is the first half. 3 is all.
        """
        if whole("number", number, 1, 3) == 1 and self.english:
            lists = tomllib.loads((DATA / "function_words.toml").read_text("utf-8"))
            return self.variant(drop=" ".join(lists.values()).split())
        return self.variant(share=0.5) if number == 2 else self

    def cache_key(self) -> Any:
        """What a cached function that reads this study depends on."""
        files = [] if self.simulated else self._files()  # a variant reads them again
        given = self.given and self.given.select(self.corpus.words)
        return [self.corpus, self.seed, given, self.sources, files, self._reading, self._share]

    def _files(self) -> list[Path]:
        """The text's files. The vectors are not text, even if they lie in its folder."""
        return without_vectors(self.sources, [self.vectors_file] if self.vectors_file else [])

    @cached_property
    def _simulation(self) -> tuple[Corpus, Vectors]:
        return cached(simulate)(*SIMULATED, self.seed)


def paper() -> dict[str, Any]:
    """The figures that the paper prints, uncorrected: its tables, examples and numbers in prose.

    Examples
    --------
    >>> import helpers as h
    >>> h.paper()["table1"][0]
    {'corpus': 1, 'vocabulary': 16927, 'tokens': 266561061}
    """
    return dict(json.loads((DATA / "paper.json").read_text("utf-8")))
