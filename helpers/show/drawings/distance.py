"""The figures of Chapter 13 and of its page in the record."""

from typing import Any

import numpy as np
import pandas as pd

from helpers import show
from helpers.claims.distance import by_chance
from helpers.claims.distance_tables import BANDS, band_name
from helpers.show.markup import number
from helpers.show.plots import Plot, Trace
from helpers.text.counts import Floats, half_count_pmi

SHADES = [[0, show.RED], [0.5, "rgba(128,128,128,0.08)"], [1, show.BLUE]]
WORD_AXIS = {"type": "category", "dtick": 1, "showgrid": False, "tickfont": {"size": 11}}
DOWNWARDS = WORD_AXIS | {"autorange": "reversed"}
LOOKS = [(show.BLUE, "solid"), (show.PURPLE, "dot"), (show.GREEN, "dash"), (show.GREY, "dashdot")]
DISTANCE = "distance between the two words"


def words_to_draw(far_counts: Any, common: int = 10, trios: int = 4) -> list[int]:
    """The ids of the commonest words, and of some trios that keep company in these counts."""
    excess = _pmi_and_excess(far_counts)[1]
    drawn = list(range(min(len(excess), common)))
    for word in np.argsort(-excess.max(axis=1), kind="stable"):
        trio = [word, *np.argsort(-excess[word], kind="stable")[:2]]
        if len(drawn) < common + 3 * trios and len(set(trio) - set(drawn)) == 3:
            drawn += map(int, trio)
    return drawn


def pmi_picture(counts: Any, words: list[str], drawn: list[int]) -> Plot:
    """PMI among the ``drawn`` words as a heat map, from ordered counts."""
    names = [words[word] for word in drawn]
    cells = _pmi_and_excess(counts)[0][np.ix_(drawn, drawn)].round(2)
    bar = {"title": {"text": "PMI"}, "thickness": 8, "outlinewidth": 0, "xpad": 2}
    scale: dict[str, Any] = {"colorscale": SHADES, "zmin": -3, "zmax": 3, "colorbar": bar}
    return show.plot(
        show.trace("heatmap", x=names, y=names, z=cells, **scale),
        x="one word",
        y="the other",
        height=400,
        layout={"xaxis": WORD_AXIS | {"tickangle": -90}, "yaxis": DOWNWARDS},
    )


def strongest_pairs(counts: Any, words: list[str]) -> Plot:
    """Bars for the PMI of the twelve pairs that most surely exceed chance."""
    pmi, excess = _pmi_and_excess(counts)
    rows, columns = np.triu_indices(len(pmi), 1)
    best = np.argsort(-excess[rows, columns], kind="stable")[:12]
    rows, columns = rows[best], columns[best]
    swapped = counts[columns, rows] > counts[rows, columns]  # the commoner order reads best
    rows, columns = np.where(swapped, columns, rows), np.where(swapped, rows, columns)
    pairs = [f"{words[row]} · {words[column]}" for row, column in zip(rows, columns, strict=True)]
    return show.plot(
        show.bars(pmi[rows, columns], pairs, color=show.BLUE, orientation="h"),
        x="PMI",
        y="pair, in either order",
        xrange=(0, 7.5),
        height=400,
        layout={"yaxis": DOWNWARDS},
    )


def share_curves(curves: dict[str, pd.DataFrame]) -> Plot:
    """The negative share against distance, in per cent, for frames of ``by_distance``."""
    top = max(curve["negative_high"].fillna(0).max() for curve in curves.values())
    panel = measure_curves(curves, "negative", "share that no vectors can fit")
    panel["layout"]["yaxis"] |= {"tickformat": ".0%", "range": [-0.02, max(top, 0.5) + 0.04]}
    return panel


def measure_curves(curves: dict[str, pd.DataFrame], measure: str, label: str) -> Plot:
    """A column against distance, with its ``_low`` and ``_high`` ends, for each text's frame."""
    traces = []
    for (name, curve), look in zip(curves.items(), LOOKS, strict=False):
        middles = (curve["nearest"] + curve["farthest"]) / 2
        estimates = curve[[measure, f"{measure}_low", f"{measure}_high"]].set_index(middles)
        traces.append(_curve(estimates, name, *look))
    return show.plot(
        *traces,
        x=DISTANCE,
        y=label,
        log="x",
        xrange=(0.85, 640),
        height=360,
        layout={
            "xaxis": {"tickvals": [1, 2, 4, 8, 32, 128, 512]},
            "yaxis": {"rangemode": "tozero"},
        },
    )


def two_shares(curves: dict[str, pd.DataFrame]) -> tuple[Plot, Plot]:
    """The negative and the order share side by side, for the book's text and perhaps another."""
    panels = (
        measure_curves(curves, "negative", "negative share"),
        measure_curves(curves, "order", "order share"),
    )
    for panel in panels:
        panel["layout"]["yaxis"] |= {"tickformat": ".0%", "autorangeoptions": {"include": 0.5}}
        panel["layout"]["height"] = 310
        for curve in panel["data"][1:]:
            curve["line"] |= {"color": show.RED, "dash": "dash"}
            curve["error_y"] |= {"color": show.RED}
    return panels


def pair_curves(curves: list[tuple[str, Any, Any]]) -> Plot:
    """A pair's two orders, each as a name, its PMI in each band, and its interval's reach."""
    middles = np.mean(BANDS, axis=1)
    traces = []
    looks = [(show.BLUE, "solid"), (show.RED, "dash")]
    for (name, pmi, reach), look in zip(curves, looks, strict=True):
        estimates = pd.DataFrame({"pmi": pmi, "low": pmi - reach, "high": pmi + reach})
        traces.append(_curve(estimates.set_index(middles), show.literal(name), *look))
    return show.plot(
        *traces,
        show.hline(0),
        x=DISTANCE,
        y="PMI",
        log="x",
        xrange=(0.85, 640),
        layout={"xaxis": {"tickvals": [1, 2, 4, 8, 32, 128, 512]}},
    )


def near_and_far(curve: pd.DataFrame) -> pd.DataFrame:
    """The three measures with their intervals, for neighbours and for words 33 to 40 apart."""
    bands, rows = named_bands(curve), {}
    for measure, spec in {"negative": ".0%", "order": ".0%", "signal": ".2f"}.items():
        for band in "1", "33–40":
            figures = bands.loc[band, [measure, f"{measure}_low", f"{measure}_high"]]
            rows[measure, band] = [number(figure, spec) for figure in figures]
    keys = pd.MultiIndex.from_tuples(rows, names=["measure", "distance"])
    return pd.DataFrame(list(rows.values()), keys, ["value", "low", "high"])


def named_bands(curve: pd.DataFrame) -> pd.DataFrame:
    """A frame of ``by_distance``, indexed by the names of its bands."""
    names = list(map(band_name, curve["nearest"], curve["farthest"]))
    return curve.set_axis(pd.Index(names, name="distance"))


def correlation_curves(real: pd.DataFrame, walk: pd.DataFrame) -> Plot:
    """Two frames of ``lowest_correlations``, with a shaded bar where a walk cannot go."""
    ends = ["correlation", "low", "high"]
    bottom = min(-0.5, pd.concat([real, walk])["low"].min() - 0.05)
    even = [distance for distance in real.index if distance % 2 == 0]
    barred = show.bars(
        even, [bottom] * len(even), "barred to reversible walks", show.RED, opacity=0.18, width=0.5
    )
    return show.plot(
        barred | {"hoverinfo": "skip"},
        _curve(real[ends], "real text", *LOOKS[0]),
        _curve(walk[ends], "leaping walk", *LOOKS[2]),
        x=DISTANCE,
        y="lowest correlation of weights",
        xrange=(0.6, real.index.max() + 0.4),
        yrange=(bottom, 0.06),
        layout={"xaxis": {"dtick": 1}},
    )


def spectrum_bars(values: Floats, extent: float) -> Plot:
    """The 25 highest and the 25 lowest eigenvalues, on an axis that runs to ± ``extent``."""
    high, low = np.sort(values[values > 0])[::-1][:25], np.sort(values[values < 0])[:25]
    return show.plot(
        show.bars(np.arange(len(high)) + 1, high, "like attracts like", show.BLUE),
        show.bars(np.arange(len(low)) + 1, low, "opposites attract", show.RED),
        x="rank, from either end",
        y="held-out eigenvalue",
        yrange=(-extent, extent),
    )


def memory_curve(memory: pd.DataFrame, rate: float) -> Plot:
    """The measured memory, beside the curve of a walk that fades at one ``rate``."""
    distances = np.geomspace(memory.index[0], memory.index[-1], 60)
    one_speed = np.exp(-rate * (distances - distances[0]))
    return show.plot(
        _curve(memory, "measured", *LOOKS[0]) | {"mode": "markers"},
        show.line(distances, one_speed, "one speed", show.GREY, "dash"),
        x=DISTANCE,
        y="memory (1 at 9–16)",
        log="x",
        xrange=(10, 620),
        yrange=(-0.1, 1.2),
    )


def _curve(estimates: pd.DataFrame, name: str, color: str, dash: str) -> Trace:
    """Joined dots with error bars, from three columns: the value and its ends."""
    value, low, high = (estimates[column].to_frame(name) for column in estimates)
    (curve,) = show.lines(value, low, high, mode="lines+markers")
    curve["line"] |= {"color": color, "dash": dash}
    curve["error_y"] |= {"color": color}
    return curve


def _pmi_and_excess(counts: Any) -> tuple[Floats, Floats]:
    """For both orders pooled: PMI, and how surely two different words exceed chance."""
    pooled = counts + counts.T
    expected = by_chance(pooled)
    excess = (pooled - expected) / np.sqrt(expected + 1)
    np.fill_diagonal(excess, 0)
    return half_count_pmi(pooled, expected), excess
