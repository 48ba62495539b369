"""Mended models whose truth we know, as controls for ``fit_model``."""

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from helpers.model.fitting import Model, with_classes
from helpers.model.grammar import Chain
from helpers.model.topics import Topics
from helpers.text.corpus import Corpus

PEERS = 10  # words of about the same frequency, which swap their vectors


def planted_model(words: int = 120, classes: int = 6, dim: int = 4, seed: int = 0) -> Model:
    """A random model whose classes tend to go round in a circle. Each word has one main class.

    The discourse keeps half its variance in a document, and its walk forgets in about 50 words.
    """
    rng = np.random.default_rng(seed)
    onward = np.roll(np.eye(classes), 1, axis=1)
    moves = 0.6 * onward + 0.4 * rng.dirichlet(np.ones(classes), classes)
    shares = np.linalg.matrix_power(moves, 1000)[0]
    is_main = np.arange(words + 1) % classes == np.arange(classes)[:, None]
    says = (is_main + 0.01) / (np.arange(words + 1) + 10)
    says /= says.sum(axis=1, keepdims=True)
    vectors = rng.normal(scale=np.sqrt(0.3 / dim), size=(words + 1, dim))
    vectors -= shares @ says @ vectors
    return Model(
        [f"w{number}" for number in range(words)],
        Topics(vectors, kept=0.5, persistence=0.98),
        Chain(shares, moves, says),
        stops=np.full((classes, classes), 0.05),
        lengths=np.array([1000]),
    )


def recovery(truth: Model, fitted: Model) -> pd.Series:
    """How near a fit has come to the model that wrote its text, with the same number of classes.

    Classes are matched by what they say. Vectors may be rotated, so their products are compared.
    """
    ids = [truth.words.index(word) for word in fitted.words]
    says = truth.chain.says[:, ids], fitted.chain.says[:, :-1]
    _, match = linear_sum_assignment(np.sqrt(says[0]) @ np.sqrt(says[1]).T, maximize=True)
    moves = fitted.chain.moves[np.ix_(match, match)]
    true_products = truth.topics.pmi(0)[np.ix_(ids, ids)].ravel()
    products = fitted.topics.pmi(0)[:-1, :-1].ravel()
    figures = {
        "words in the right class": np.mean(says[0].argmax(0) == says[1][match].argmax(0)),
        "worst error of a move's chance": np.abs(moves - truth.chain.moves).max(),
        "correlation of the scalar products": np.corrcoef(true_products, products)[0, 1],
        "slope of the scalar products": np.polyfit(true_products, products, 1)[0],
        "error of the share kept": abs(fitted.topics.kept - truth.topics.kept),
        "error of the persistence": abs(fitted.topics.persistence - truth.topics.persistence),
    }
    return pd.Series(figures, name="value").rename_axis("measure")


def with_false_topics(model: Model, training: Corpus, seed: int = 0) -> Model:
    """The model with its vectors dealt to the wrong words, and its chain fitted again around them.

    A chain is fitted to what the vectors leave, so taking it away hands back some of their pattern,
    true or not. This control shows how much. Vectors move among words of like frequency.
    """
    rng = np.random.default_rng(seed)
    order = np.arange(len(model.words) + 1)
    for start in range(0, len(model.words), PEERS):
        peers = rng.permutation(order[:-1][start : start + PEERS])
        order[peers] = np.roll(peers, 1)  # so that no word keeps its own
    topics = model.topics._replace(vectors=model.topics.vectors[order])
    return with_classes(training.select(model.words), topics, len(model.stops), seed)
