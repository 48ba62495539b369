"""How well a model from ``fit_model`` predicts text that it has not seen. See Chapter 14.

Intervals are over ten groups of that text's documents. They hold the model fixed, so they leave
out the luck of fitting.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import special, stats

from helpers._io.files import DATA
from helpers.claims.distance import (
    by_distance,
    centred,
    has_enough_groups,
    mean_square,
    negative_share,
    over_groups,
    pmi_table,
)
from helpers.claims.distance_tables import Band, Tables, band_name, band_tables, checked_bands
from helpers.errors import whole
from helpers.model.fitting import Model
from helpers.model.pairs import by_chance, with_margins
from helpers.model.topics import best_multiple
from helpers.text.corpus import STOP, Corpus
from helpers.text.counts import Floats, half_count_pmi

ENDS = ["value", "low", "high"]
PARTS = ["topic", "grammar", "both", "noise allows"]  #: what ``explained`` gives a share to
RETESTS = ["explained", "slope", "correlation", "violations", "negative share", "signal"]
FEWEST_DOCUMENTS, BLOCK = 100, 2000
LEAST_EXPECTED = 5  # meetings by chance, for a pair to enter a correlation
SURE = 5  # the z beyond which a violation of Eq. 44 is counted
ONCE = 2  # what one meeting of a word with itself adds to a table of both orders


def halves(corpus: Corpus, words: int = 500, seed: int = 0) -> tuple[Corpus, Corpus]:
    """A training half and a held-out half, dealt by document, in the text's commonest words.

    Repeated passages are kept once. A text of under 100 documents is cut into blocks of at most
    2,000 words, which stand in for documents. Blocks of one document are alike, so the held-out
    half is then an easier test.
    """
    text = corpus.without_repeats().top(words)
    starts = text.document_starts
    if len(starts) < FEWEST_DOCUMENTS:
        block = min(max(text.n_tokens // FEWEST_DOCUMENTS, 1), BLOCK)
        starts = np.union1d(starts, np.arange(0, text.n_tokens, block))
    ids = text.ids()
    documents = np.split(ids, np.flatnonzero(ids != STOP)[starts[1:]])
    lengths = np.diff(starts, append=text.n_tokens)

    # The fit's settings were chosen within WikiText-2's training half under exactly this deal, at
    # seed 0. Any other, such as that of Corpus.half, would hold out documents that chose them.
    rng = np.random.Generator(np.random.PCG64(whole("seed", seed, 0)).advance(1))
    sides = rng.permutation(len(documents)) % 2

    def half(side: int) -> Corpus:
        ours = np.flatnonzero(sides == side)
        written = np.concatenate([np.append(documents[k], np.int32(STOP)) for k in ours])
        opening = np.cumsum(lengths[ours]) - lengths[ours]
        return replace(text.rewritten(written), document_starts=opening)

    return half(0), half(1)


def curve(text: Corpus, seed: int = 0, intervals: bool = True) -> pd.DataFrame:
    """``by_distance`` on all of a text's words, with the bands' names as its index."""
    frame = by_distance(text, words=max(len(text.words), 2), seed=seed, intervals=intervals)
    names = map(band_name, frame["nearest"], frame["farthest"])
    return frame.set_axis(pd.Index(names, name="distance"))


def written_curve(
    model: Model, n_tokens: int, seed: int = 0, intervals: bool = False
) -> pd.DataFrame:
    """The ``curve`` of text that the model writes. Shares depend on length, so match the real's."""
    return curve(model.sample(n_tokens, seed), seed, intervals)


def gaps(real: pd.DataFrame, written: pd.DataFrame) -> pd.DataFrame:
    """The written text's negative share less the real one's, from two independent curves."""
    gap = written["negative"] - real["negative"]

    def reach(frame: pd.DataFrame, end: str) -> pd.Series:
        return frame[f"negative_{end}"] - frame["negative"]

    low = gap - np.hypot(reach(written, "low"), reach(real, "high"))
    high = gap + np.hypot(reach(written, "high"), reach(real, "low"))
    return pd.DataFrame({"value": gap, "low": low, "high": high})


def explained(
    model: Model, text: Corpus, bands: Iterable[Band] | None = None, seed: int = 0
) -> pd.DataFrame:
    """The share of each band's departure from chance that the model predicts.

    The departure is the Poisson deviance of the ordered counts from independence. Every
    prediction is given the table's own margins, so knowing frequencies earns nothing. "Both"
    multiplies the other two, which takes the partition function to be constant.

    Returns
    -------
    DataFrame
        ``value``, ``low`` and ``high``, by ``part`` and ``distance``. The parts are "topic",
        "grammar", "both" and "noise allows": what "both" would score if the counts were Poisson
        and it knew their means. Words come in bursts, so even a true model may score less.
    """
    bands, frames = checked_bands(bands), {}
    for band, groups in zip(bands, _tables(model, text, bands, seed), strict=True):
        shares = partial(_shares_explained, *_predictions(model, band))
        frames[band_name(*band)] = _estimates(shares, groups, PARTS)
    return pd.concat(frames, names=["distance", "part"]).swaplevel()


def without_grammar(
    model: Model, text: Corpus, seed: int = 0, intervals: bool = True
) -> pd.DataFrame:
    """Eqs. 25 and 44 on the PMI of neighbours: "as counted", and "less the chain" of classes.

    The second compares each count with what the chain expects, where PMI takes what chance does.

    Returns
    -------
    DataFrame
        ``value``, ``low`` and ``high``, by ``PMI`` and ``measure``:

        - "explained": the part of the deviance, net of counting noise, that the model's scalar
          products remove. It is 1 if Eq. 25 is exact.
        - "slope": the multiple of them that fits best, by Poisson regression, from 0 to 2.
        - "correlation": with them, over pairs of two words that chance would bring together five
          times or more.
        - "violations": the pairs that break Eq. 44 with z > 5, by the rule of ``psd_violations``.
          It grows with the text, so it has no interval.
        - "negative share" and "signal": measured as in ``by_distance``.
    """
    [groups] = _tables(model, text, [(1, 1)], seed)
    topic, grammar = _predictions(model, (1, 1))
    products = np.log(topic)
    counts = groups.sum(axis=(0, 1))
    chosen = np.tril(by_chance(counts + counts.T) >= LEAST_EXPECTED, -1)

    def retests(baseline: Floats, two_halves: Tables) -> list[float]:
        counts = np.ascontiguousarray(two_halves.sum(axis=0), float)
        noise = poisson_deviance(with_margins(topic * grammar, counts))
        before, after = (_deviance(counts, ratios) for ratios in (baseline, baseline * topic))
        seen, expected = _both_orders(counts, baseline)
        tables = [centred(half_count_pmi(*_both_orders(half, baseline))) for half in two_halves]
        return [
            (before - after) / (before - noise) if before > noise else np.nan,
            best_multiple(products, counts, baseline, steps=6),
            _pearson(half_count_pmi(seen, expected)[chosen], products[chosen]),
            _violations(seen, expected),
            negative_share(*tables),
            np.sqrt(max(mean_square(*tables), 0)),
        ]

    frames = {}
    for name, baseline in {"as counted": np.ones_like(grammar), "less the chain": grammar}.items():
        frames[name] = _estimates(partial(retests, baseline), groups, RETESTS, intervals)
        frames[name].loc["violations", ["low", "high"]] = np.nan
    return pd.concat(frames, names=["PMI", "measure"])


def negative_axes(
    model: Model, training: Corpus, text: Corpus, axes: int = 20, seed: int = 0
) -> pd.DataFrame:
    """How far the most negative axes of a prediction of PMI lie among those of ``text``.

    The overlap is the mean squared cosine between the two spaces: 1 if they are the same, and
    about axes / words by chance. The predictions are the model's "topic", its "both", and the
    "training text" itself, which shows how far two samples of real text agree.

    Returns
    -------
    DataFrame
        ``value``, ``low`` and ``high``, by ``prediction`` and ``distance``, up to 4 words.
    """
    bands, frames = [(1, 1), (2, 2), (3, 4)], {}
    seen, unseen = (_tables(model, part, bands, seed) for part in (training, text))
    for band, before, groups in zip(bands, seen, unseen, strict=True):
        topic, grammar = _predictions(model, band)
        counts = before.sum(axis=(0, 1))
        tables = {
            "topic": with_margins(topic, counts),
            "both": with_margins(topic * grammar, counts),
            "training text": counts,
        }
        predicted = [_lowest_axes(table, axes) for table in tables.values()]
        frames[band_name(*band)] = _estimates(partial(_overlaps, predicted), groups, [*tables])
    return pd.concat(frames, names=["distance", "prediction"]).swaplevel()


def stored_speeches() -> pd.DataFrame:
    """The record's headline figures for State of the Union addresses, by measure and distance."""
    return pd.read_csv(DATA / "mending_speeches.csv", index_col=["measure", "distance"])


def _tables(model: Model, text: Corpus, bands: list[Band], seed: int) -> Tables:
    """``band_tables`` in the model's ids."""
    return band_tables(text.select(model.words), bands, max(len(model.words), 2), seed)


def _predictions(model: Model, band: Band) -> tuple[Floats, Floats]:
    """The topic's and the chain's tables for a band, up to a factor for each row and column."""
    topic = np.exp(model.topics.pmi((band[0] + band[1]) / 2))
    grammar = np.mean([model.chain.pairs(k) for k in range(band[0], band[1] + 1)], axis=0)
    return topic[:-1, :-1], (grammar / by_chance(grammar))[:-1, :-1]


def _estimates(
    statistic: Callable[[Tables], Any], groups: Tables, names: list[str], intervals: bool = True
) -> pd.DataFrame:
    """A row for each figure of a statistic of the two halves. NaN if there is too little text."""
    if not has_enough_groups(groups):
        return pd.DataFrame(np.nan, names, ENDS)
    return pd.DataFrame(over_groups(statistic, groups, intervals), names, ENDS)


def _shares_explained(topic: Floats, grammar: Floats, two_halves: Tables) -> Floats:
    counts = np.ascontiguousarray(two_halves.sum(axis=0), float)
    left = [_deviance(counts, ratios) for ratios in (topic, grammar, topic * grammar)]
    left.append(poisson_deviance(with_margins(topic * grammar, counts)))
    whole_deviance = _deviance(counts, np.ones_like(topic))
    return np.asarray(1 - np.array(left) / (whole_deviance or np.nan))


def _deviance(counts: Floats, ratios: Floats) -> float:
    """The Poisson deviance of counts from a prediction that is given their margins."""
    cells = np.flatnonzero(counts > 0)
    seen, expected = counts.take(cells), with_margins(ratios, counts).take(cells)
    return float(2 * seen @ np.log(seen / expected))


def poisson_deviance(means: Floats) -> float:
    """The deviance that Poisson counts are expected to have from their own means."""
    grid, deviances = _deviance_curve()
    places = np.log(means.clip(1e-300) / grid[0]) / np.log(grid[1] / grid[0])
    return float(deviances[places.round().clip(0, len(grid) - 1).astype(int)].sum())


@cache
def _deviance_curve() -> tuple[Floats, Floats]:
    """One count's expected deviance, on a grid of means. Below it that is near 0, above near 1."""
    means, counts = np.geomspace(1e-8, 100, 2000), np.arange(200)[:, None]
    deviances = 2 * (special.xlogy(counts, counts / means) - counts + means)
    return means, np.sum(stats.poisson.pmf(counts, means) * deviances, axis=0)


def _both_orders(counts: Any, ratios: Floats) -> tuple[Floats, Floats]:
    """The counts that were seen and those that ``ratios`` predicts, with both orders pooled."""
    expected = with_margins(ratios, counts)
    return np.asarray(counts + counts.T, float), expected + expected.T


def _pearson(x: Floats, y: Floats) -> float:
    return float(np.corrcoef(x, y)[0, 1]) if len(x) > 2 and x.std() * y.std() > 0 else np.nan


def _violations(seen: Floats, expected: Floats) -> int:
    """The pairs that surely break Eq. 44 in the table of seen over expected counts."""
    i, j = np.nonzero(np.tril(seen, -1))
    own = np.maximum(seen.diagonal(), ONCE)
    own_excess = np.log(own / expected.diagonal().clip(1e-300))
    gaps = 2 * np.log(seen[i, j] / expected[i, j]) - own_excess[i] - own_excess[j]
    return int(np.sum(gaps > SURE * np.sqrt(4 / seen[i, j] + 2 / own[i] + 2 / own[j])))


def _lowest_axes(counts: Any, axes: int) -> Floats:
    return np.linalg.eigh(pmi_table(counts))[1][:, :axes]


def _overlaps(predicted: list[Floats], two_halves: Tables) -> list[float]:
    real = _lowest_axes(two_halves.sum(axis=0), predicted[0].shape[1])
    return [float(np.sum((real.T @ guess) ** 2) / real.shape[1]) for guess in predicted]
