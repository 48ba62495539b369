"""The mended model, in which a word is chosen for its topic and for its class. See Chapter 14."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from helpers._jit import progress
from helpers.errors import InputError, check_dense, whole
from helpers.model.grammar import Chain, fit_chain, stop_chances
from helpers.model.pairs import Symbols
from helpers.model.topics import BAND, Topics, fit_topics
from helpers.model.writing import Writer
from helpers.text.corpus import GAP, STOP, Corpus, Places, from_ids
from helpers.text.counts import Floats

OTHER = "…"  # how a word outside the vocabulary is shown
MOST_WORDS, MOST_CLASSES = 3000, 1024  # the fit holds some twenty dense tables


class Model(NamedTuple):
    """A walk among topics and a chain of classes, which write together. ``fit_model`` makes one.

    After the class z, and under the discourse c, the next class z' and its word w have a chance
    in proportion to ``moves[z, z'] · says[z', w] · exp(⟨v_w, c⟩ − ‖v_w‖²/2)``. The arrays have
    one more symbol than ``words``: the last stands for any other word.
    """

    words: list[str]
    topics: Topics  #: ``vectors``, and the discourse's ``kept`` share and ``persistence``
    chain: Chain  #: the classes' ``shares`` and ``moves``, and what each ``says``
    stops: Floats  #: the chance that a sentence ends between two classes
    lengths: Places  #: of the documents that it was fitted to

    def __repr__(self) -> str:
        size = f"{len(self.stops):,} classes and {self.topics.vectors.shape[1]:,} dimensions"
        return f"<Model of {len(self.words):,} words, {size}>"

    def sample(self, n_tokens: int, seed: int = 0) -> Corpus:
        """Write new text, in documents whose lengths are drawn from the fitted text's.

        Words outside the vocabulary are gaps. Ids follow the new text's own frequencies.
        """
        check_dense("The text", whole("n_tokens", n_tokens), "Sample fewer tokens.")
        rng = np.random.default_rng(whole("seed", seed, 0))
        writer = Writer(self.topics, self.chain)
        documents, starts = [], [0]
        with threadpool_limits(1, "blas"), progress("writing", n_tokens, " tokens") as bar:
            while starts[-1] < n_tokens:
                length = min(int(rng.choice(self.lengths)), n_tokens - starts[-1])
                symbols, classes = writer.document(length, rng)
                symbols[symbols == len(self.words)] = GAP
                ends = rng.random(length - 1) < self.stops[classes[:-1], classes[1:]]
                documents.append(np.insert(symbols, [*np.flatnonzero(ends) + 1, length], STOP))
                starts.append(starts[-1] + length)
                bar.update(length)
        return from_ids(self.words, documents.__iter__, 1, starts[:-1])

    def either_way(self) -> "Model":
        """A control: the same model, but with a reversible chain, which has no direction."""
        return self._replace(chain=self.chain.either_way())

    def class_words(self, n: int = 6) -> pd.DataFrame:
        """Each class's ``share`` of the text, its ``n`` likeliest ``words`` and the ``next`` class.

        Classes are numbered from 0, commonest first. "…" is any word outside the vocabulary.
        """
        names = np.array([*self.words, OTHER], object)
        likeliest = np.argsort(-self.chain.says, axis=1, kind="stable")[:, : whole("n", n)]
        columns = {
            "share": self.chain.shares,
            "words": [", ".join(names[row]) for row in likeliest],
            "next": self.chain.moves.argmax(axis=1),
        }
        return pd.DataFrame(columns).rename_axis("class")


def fit_model(
    corpus: Corpus, classes: int = 256, dim: int = 50, words: int = 500, seed: int = 0
) -> Model:
    """Fit a model of text with topics, as in Eq. 1, and with a chain of grammatical classes.

    The word vectors are fitted to pairs 9 to 72 words apart. The chain is then fitted to what
    they leave unexplained 1 to 4 apart. Both steps take the partition function to be constant.

    Parameters
    ----------
    classes
        How many hidden classes. 1 gives the topic model alone. The default suits half a million
        tokens or more: a shorter text needs fewer, so judge the fit on text that it has not seen.
    dim
        The dimension of the word vectors.
    words
        How many of the commonest words to model. Time and memory grow with its square.
    seed
        Chooses the first guess at the classes.

    Returns
    -------
    Model
        Its ``sample(n_tokens, seed=0)`` writes a ``Corpus``. ``class_words()`` shows its classes.

    Examples
    --------
    >>> import helpers as h
    >>> text = h.read_corpus(["the cat saw".split() * 500], min_count=1)
    >>> model = h.fit_model(text, classes=3, dim=2)
    >>> sorted(model.class_words(1)["words"])
    ['cat', 'saw', 'the']
    >>> model.sample(1000)
    <Corpus of 1,000 tokens and 3 words>
    """
    if not isinstance(corpus, Corpus):
        raise InputError(
            f"A model is fitted to the text itself, as read_corpus returns it, not {corpus!r:.50}."
        )
    classes = whole("classes", classes, 1, MOST_CLASSES)
    dim, seed = whole("dim", dim, 1, MOST_WORDS), whole("seed", seed, 0)
    corpus = corpus.top(whole("words", words, 2, MOST_WORDS))
    text = Symbols(corpus)
    if np.diff(text.edges).max() <= BAND[0]:
        raise InputError(
            f"No document has more than {BAND[0]} tokens, and topics are fitted to words at least "
            "that far apart. Give longer documents."
        )
    with threadpool_limits(1, "blas"):  # the same bits on any number of cores
        topics = fit_topics(text, dim)
    return with_classes(corpus, topics, classes, seed)


def with_classes(corpus: Corpus, topics: Topics, classes: int, seed: int = 0) -> Model:
    """The second step of ``fit_model``, for given topics with a vector for each of these words."""
    text = Symbols(corpus)
    with threadpool_limits(1, "blas"):
        chain = fit_chain(text, topics, classes, np.random.default_rng(seed))
        order = np.argsort(-chain.shares, kind="stable")
        chain = Chain(chain.shares[order], chain.moves[np.ix_(order, order)], chain.says[order])
        stops = stop_chances(text, chain)
    return Model(corpus.words, topics, chain, stops, np.diff(text.edges))
