"""Score the fits of ``geometry`` on held-out text, with intervals and controls (Chapter 16).

An error is the root mean square of a fit's difference from the held-out half's smoothed PMI.
Errors and gains come as frames of *draws*: row 0 is for all the words, and each other row for a
resample of them. ``summary`` turns draws into intervals.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.spatial.distance import pdist, squareform

from helpers.claims import geometry
from helpers.errors import InputError, one_of, whole
from helpers.model.controls import model_text
from helpers.text.cooccurrence import count_pairs
from helpers.text.corpus import Corpus, ranking
from helpers.text.counts import Counts, Floats, by_chance, half_count_pmi, smoothed_pmi

Key = tuple[str, int]  # a text and a window

WINDOWS = (2, 10)  #: the windows q in which the fits are compared
CONTROLS = ("model", "shuffled")  #: the texts in which a richer fit has nothing to gain
RESAMPLES = 400
NOISE = "counting noise"
#: Ways to make a finite PMI of a count and the one that chance would give, by name.
SMOOTHINGS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "½ on X and E": half_count_pmi,
    "½ on X": lambda X, E: np.log((X + 0.5) / np.where(E > 0, E, 0.5)),
    "PMI = 0": lambda X, E: np.log(np.divide(X, E, np.ones(X.shape), where=X > 0)),
}


def halves(corpus: Corpus, n: int, seed: int = 0) -> list[Corpus]:
    """A training half and a held-out half, both in the training half's ``n`` commonest words.

    Read the corpus at min count 1, or the held-out half has had a say in the vocabulary.

    Examples
    --------
    >>> import helpers as h
    >>> from helpers.claims.contest import halves
    >>> corpus = h.simulate(30, 3, 10_000)[0]
    >>> [len(half.words) for half in halves(corpus, 5)]
    [5, 5]
    """
    parts = corpus.half(0, seed), corpus.half(1, seed)
    kept = ranking(corpus.words, parts[0].word_counts, 1)[: whole("n", n)]
    return [part.select([corpus.words[i] for i in kept]) for part in parts]


def tables(corpus: Corpus, n: int, seed: int = 0) -> dict[Key, list[Counts]]:
    """The counts of a training half and a held-out half, for each text and window.

    The texts are ``"real"``, ``"model"`` and ``"shuffled"``, at windows 2 and 10. At window 2 there
    are also two tables drawn around the real text's expected counts: ``"planted axis"`` has ten
    ordinary axes and a negative one, and ``"planted curve"`` is hyperbolic in ten dimensions.
    """
    common = corpus.top(n)
    texts = {"real": corpus, "model": model_text(common, seed)[0]}
    texts["shuffled"] = common.shuffled(seed)
    found = {}
    for name, text in texts.items():
        both = halves(text, n, seed)
        for window in WINDOWS:
            found[name, window] = [count_pairs(half, window) for half in both]

    expected = by_chance(found["real", 2][0])
    size = len(expected)
    if size < 4:
        raise InputError(f"A contest needs at least 4 words in the training half, not {size}.")
    v, side = np.random.default_rng(seed).normal(0, 1.5, (size, 10)), (-1) ** np.arange(size)
    plants = {
        "planted axis": v @ v.T / 10 - 0.3 * np.outer(side, side),
        "planted curve": geometry.centred(hyperbolic_table(size, 10, radius=4)) / 3,
    }
    for name, pmi in plants.items():
        found[name, 2] = [drawn(pmi, expected, seed + half) for half in (0, 1)]
    return found


def drawn(pmi: Floats, expected: Floats | float, seed: int) -> Counts:
    """Poisson counts for words that have the given PMI."""
    lower = np.tril(np.random.default_rng(seed).poisson(expected * np.exp(pmi)))
    totals = 1 + (lower + lower.T).sum(axis=1)
    words = [f"w{k}" for k in range(len(pmi))]
    return Counts(words, totals, totals.sum(), 2, sparse.csr_array(lower))


def hyperbolic_table(size: int, dim: int, radius: float) -> Floats:
    """-½ distance² between random points up to ``radius`` from a centre, in the Poincaré ball."""
    rng = np.random.default_rng(0)
    points, length = rng.normal(size=(size, dim)), np.tanh(rng.uniform(0, radius, size) / 2)
    points *= (length / np.linalg.norm(points, axis=1))[:, None]
    apart, room = squareform(pdist(points, "sqeuclidean")), 1 - length**2
    return np.asarray(-(np.arccosh(1 + 2 * apart / np.outer(room, room)) ** 2) / 2)


def pmi_off_diagonal(counts: Counts) -> Floats:
    """Smoothed PMI in which no word is paired with itself, in the counts or in their total."""
    off = ~np.eye(len(counts.words), dtype=bool)
    seen, expected = counts.to_dense() * off, by_chance(counts) * off
    return half_count_pmi(seen, expected * seen.sum() / expected.sum())


def resamples(n: int, seed: int) -> NDArray[np.int64]:
    """How often each of n words is drawn, with replacement. Row 0 has every word once."""
    draws = np.random.default_rng(seed).multinomial(n, np.ones(n) / n, RESAMPLES)
    return np.vstack([np.ones(n, np.int64), draws])


def resampled_errors(
    misses: dict[str, Floats], cells: NDArray[np.bool_], seed: int
) -> pd.DataFrame:
    """Draws of the root mean square of each table, over the marked cells.

    Whole words are drawn, because pairs that share a word err together. A pair counts as often
    as the product of its two words' draws, and a word meets itself once for each draw.
    """
    times = resamples(len(cells), seed).astype(float)

    def total(table: Floats) -> Floats:
        every = (times @ table * times).sum(axis=1)
        return np.asarray(every - (times**2 - times) @ table.diagonal())

    squares = pd.DataFrame({fit: total(miss**2 * cells) for fit, miss in misses.items()})
    return np.sqrt(squares.div(total(cells.astype(float)), axis=0)).rename_axis("draw")


def summary(draws: pd.DataFrame) -> pd.DataFrame:
    """Each column's ``value`` on all the words, and the middle 95% of its resamples."""
    low, high = draws.iloc[1:].quantile([0.025, 0.975]).to_numpy()
    return pd.DataFrame({"value": draws.iloc[0], "low": low, "high": high})


def held_out_errors(train: Counts, test: Counts, dim: int, m: int, seed: int = 0) -> pd.DataFrame:
    """Draws of the errors of all eight fits, of a constant and of counting noise.

    The training half fixes three sets of pairs: ``"all"``; ``"top m"``, which hold one of the m
    commonest words; and ``"frequent"``, the 2% with the highest counts, ties included.
    """
    fits = geometry.predictions(train, dim, m, seed)
    known, target, seen = smoothed_pmi(train), smoothed_pmi(test), train.to_dense()
    top = np.arange(len(seen)) < m
    sets = {"all": seen >= 0, "top m": top | top[:, None]}
    sets["frequent"] = seen >= max(np.quantile(seen, 0.98), 1)
    misses = {name: fit - target for name, fit in fits.items()}
    errors = {}
    for name, cells in sets.items():
        marks = {"constant": known[cells].mean() - target, NOISE: _noise(known, target)}
        errors[name] = resampled_errors(misses | marks, cells, seed)
    return pd.concat(errors, names=["pairs"])


def geometry_errors(
    train: Counts,
    test: Counts,
    dim: int,
    seed: int = 0,
    diagonal: bool = False,
    steps: int = geometry.STEPS,
) -> pd.DataFrame:
    """Draws of the errors of the three geometries and of counting noise, at ``dim`` numbers a word.

    By default the diagonal is left out of the counts, the fits and the score.
    """
    known, target = map(smoothed_pmi if diagonal else pmi_off_diagonal, (train, test))
    axes = dim - 1  # the bias takes one number
    misses = {
        "flat": geometry.products(known, axes, "positive", diagonal, steps) - target,
        "negative axes": geometry.products(known, axes, "either", diagonal, steps) - target,
        "hyperbolic": geometry.hyperbolic(known, axes, diagonal, steps) - target,
        NOISE: _noise(known, target),
    }
    return resampled_errors(misses, ~np.eye(len(known), dtype=bool) | diagonal, seed)


def gains(errors: pd.DataFrame) -> pd.DataFrame:
    """Draws of the share that each other geometry closes, of the gap from flat space to noise."""
    closed = errors[["negative axes", "hyperbolic"]].rsub(errors["flat"], axis=0)
    return closed.div(errors["flat"] - errors[NOISE], axis=0)


def gains_by_text(
    counted: dict[Key, list[Counts]], dim: int, seed: int = 0
) -> dict[Key, pd.DataFrame]:
    """Draws of the ``gains`` on each of the ``tables``, without the diagonal."""
    return {
        key: gains(geometry_errors(train, test, dim, seed))
        for key, (train, test) in counted.items()
    }


def net_gains(draws: dict[Key, pd.DataFrame]) -> pd.DataFrame:
    """Each text's gains with intervals, less the larger gain of the two controls if positive."""
    net = {}
    for (text, window), gain in draws.items():
        if text not in CONTROLS:
            false_gain = np.maximum(draws["model", window], draws["shuffled", window])
            net[text, window] = summary(gain - false_gain.clip(lower=0))
    return pd.concat(net, names=["text", "q", "fit"]).sort_index()


def change_by_negative_axes(
    train: Counts, test: Counts, axes: int, smoothing: str, biases: bool
) -> Floats:
    """The relative change in held-out error as 0, 1, … of the axes are made negative.

    ``smoothing`` is a key of ``SMOOTHINGS``, a rule for the PMI of unseen pairs. The r negative
    axes are those of the r lowest eigenvalues, and the others those of the highest.
    """
    smoothed = SMOOTHINGS[one_of("smoothing", smoothing, SMOOTHINGS)]
    known, target = (smoothed(half.to_dense(), by_chance(half)) for half in (train, test))
    rest = geometry.centred(known) if biases else known - known.mean()
    values, vectors = np.linalg.eigh(rest)
    errors = []
    for negative in range(axes + 1):
        kept = np.arange(negative - axes, negative)
        fit = known - rest + (vectors[:, kept] * values[kept]) @ vectors[:, kept].T
        errors.append(np.sqrt(np.mean((fit - target) ** 2)))
    return np.asarray(np.array(errors) / errors[0] - 1)


def describe_axis(
    axis: Floats, words: list[str], known: Floats, target: Floats
) -> dict[str, str | float]:
    """The five words at each end of a unit axis, and its strength in each half's table."""
    axis = axis * np.sign(axis[np.abs(axis).argmax()])
    ranked = [words[i] for i in np.argsort(-axis)]
    return {
        "one end": ", ".join(ranked[:5]),
        "other end": ", ".join(ranked[:-6:-1]),
        "training": float(axis @ known @ axis),
        "held out": float(axis @ target @ axis),
    }


def _noise(known: Floats, target: Floats) -> Floats:
    """A miss as large as a perfect fit's: two halves differ by √2 times the noise of one."""
    return np.asarray((known - target) / np.sqrt(2))
