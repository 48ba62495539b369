"""Texts whose truth we know, made to match a real one. A finding must tell the real from these.

``Corpus.shuffled`` gives the simplest: every true PMI in it is 0. Chapter 9 explains them.
"""

import numpy as np
from scipy import sparse

from helpers.errors import InputError, real, whole
from helpers.model.priors import draw_vectors, on_sphere
from helpers.model.walk import emitted
from helpers.text.corpus import STOP, Corpus
from helpers.text.counts import Counts, Floats
from helpers.vectors.table import Vectors

POOL, CELLS = 5000, 25_000_000  # discourses, and discourses × words, at most
LONGEST = 1000  # tokens that one discourse writes, in a text that lacks stops


def with_diagonal(counts: Counts, other: Counts) -> Counts:
    """``counts`` with the diagonal of ``other``, which shows what rests on repeated words alone."""
    if counts.words != other.words:
        raise InputError("The two tables must have the same words, in the same order.")
    diagonal = sparse.diags_array(other.lower.diagonal(), dtype=other.lower.dtype, format="csr")
    return counts.with_table(sparse.tril(counts.lower, -1, format="csr") + diagonal)


def model_text(
    corpus: Corpus,
    seed: int = 0,
    *,
    dim: int = 10,
    scale: float = 1.5,
    step: float | None = None,
    chain_length: int = 50,
) -> tuple[Corpus, Vectors]:
    """The corpus's sentences and gaps, filled by Eq. 1 with a frequency term: exp(⟨v, c⟩ + b_w).

    Each b_w is set so that w has its real frequency. PMI is then near ⟨v, v'⟩ / d.

    Parameters
    ----------
    dim, scale
        The vectors are Gaussian, with this standard deviation.
    step, chain_length
        By default each sentence has one discourse. With a step, the discourse walks on through
        gaps and stops, a step at each word, and starts afresh after ``chain_length`` words. That
        costs tokens × words, so cut the vocabulary with ``corpus.top`` first.

    Returns
    -------
    text, true_vectors
        Both in the corpus's ids.

    Examples
    --------
    >>> import helpers as h
    >>> from helpers.model.controls import model_text
    >>> model_text(h.read_corpus([list("abracadabra")] * 10))
    (<Corpus of 110 tokens and 5 words>, <Vectors of 5 words in 10 dimensions>)
    """
    rng = np.random.default_rng(whole("seed", seed, 0))
    array, bias, chances = matched_model(corpus, dim, scale, rng)
    truth = Vectors(corpus.words, array)
    if step is None:
        return written(corpus, chances, rng), truth
    ids = corpus.ids()
    places = np.flatnonzero(ids != STOP)
    text = emitted(array, step, len(places), chain_length, np.random.default_rng(seed + 1), bias)
    ids[places] = np.where(ids[places] >= 0, text[text != STOP], ids[places])
    return corpus.rewritten(ids), truth


def matched_model(
    corpus: Corpus, dim: int, scale: float, rng: np.random.Generator
) -> tuple[Floats, Floats, Floats]:
    """Vectors, their terms b_w, and p(w | c) with a row for each of a pool of discourses."""
    n = len(corpus.words)
    array = draw_vectors(n, dim, scale=scale, seed=rng)
    discourses = on_sphere(min(POOL, CELLS // n + 1), dim, rng)
    chances = np.exp(discourses @ array.T)
    factors = np.ones(n)
    for _ in range(10):  # Sinkhorn's scaling: columns to the words' counts, then rows to 1
        change = corpus.word_counts / chances.sum(axis=0).clip(1e-300)
        factors *= change
        chances *= change
        chances /= chances.sum(axis=1, keepdims=True)
    return array, np.log(factors.clip(1e-300)), chances


def written(corpus: Corpus, chances: Floats, rng: np.random.Generator) -> Corpus:
    """The corpus with each sentence's words drawn from one row of ``chances``."""
    ids = corpus.ids()
    places = np.arange(len(ids))
    since_stop = places - np.maximum.accumulate(np.where(ids == STOP, places, -1))
    sentence = np.cumsum(since_stop % LONGEST == 0)[ids >= 0]
    row = rng.integers(len(chances), size=sentence.max(initial=0) + 1)[sentence]
    # Each row sums to 1, so the running sum passes from r to r + 1 along row r.
    luck = row + rng.random(len(row))
    order = luck.argsort()  # searches in rising order find the sums in the processor's cache
    cells = chances.cumsum().searchsorted(luck[order])
    word_places = places[ids >= 0]
    ids[word_places[order]] = cells % len(corpus.words)
    return corpus.rewritten(ids)


def with_phrases(corpus: Corpus, share: float, seed: int = 0, distance: int = 1) -> Corpus:
    """Plant set phrases, which no scalar product can fit, to see whether a test notices them.

    Word 0 is the partner of word 1, 2 of 3, and so on. With chance ``share``, a word is replaced
    by the partner of the word ``distance`` places before it. Gaps stay, and start no phrase.

    Examples
    --------
    >>> import helpers as h
    >>> from helpers.model.controls import with_phrases
    >>> with_phrases(h.read_corpus([list("aaab")]), share=1).ids().tolist()
    [0, 1, 1, 1, -2]
    """
    ids, distance = corpus.ids(), whole("distance", distance)
    tokens = ids[ids != STOP]
    first, second = tokens[:-distance], tokens[distance:]
    luck = np.random.default_rng([whole("seed", seed, 0), distance]).random(len(first))
    chosen = (luck < real("share", share, 0, 1)) & (first >= 0) & (second >= 0)
    partners = first[chosen] ^ 1  # flipping the last bit swaps 0 with 1, 2 with 3, and so on
    second[chosen] = np.minimum(partners, len(corpus.words) - 1)
    ids[ids != STOP] = tokens
    return corpus.rewritten(ids)
