"""The figures of Chapter 14 and of its record."""

from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from helpers import show
from helpers.model.fitting import OTHER, Model
from helpers.show.markup import number
from helpers.show.plots import Plot, Trace
from helpers.text.corpus import GAP, STOP, Corpus

DISTANCES = {"xaxis": {"tickvals": [1, 2, 4, 8, 32, 128, 512]}}
ON_TOP = {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"}
OTHER_LOOKS = [(show.GREEN, "dash"), (show.RED, "dot"), (show.PURPLE, "dashdot")]
PART_LOOKS = {
    "topic": (show.ORANGE, "dash"),
    "grammar": (show.PURPLE, "dashdot"),
    "both": (show.GREEN, "solid"),
    "noise allows": (show.GREY, "dot"),
}


def negative_shares(real: pd.DataFrame, written: dict[str, pd.DataFrame]) -> Plot:
    """The negative share against distance, in the real text and in up to three written ones."""
    columns = ["negative", "negative_low", "negative_high"]
    curves = [_percentages(real[columns], "real text", *show.STYLES["real"])]
    for (name, frame), look in zip(written.items(), OTHER_LOOKS, strict=False):
        curves.append(_percentages(frame[columns], name, *look))
    return _against_distance(curves, "negative share (%)", (-3, 65))


def shares_explained(shares: pd.DataFrame) -> Plot:
    """What ``explained`` returns, with a curve for each part."""
    curves = [_percentages(shares.xs(part), part, *look) for part, look in PART_LOOKS.items()]
    lowest = 100 * shares["value"].clip(upper=0).fillna(0).min()
    return _against_distance(curves, "explained (%)", (lowest - 3, 100))


def class_moves(model: Model) -> Plot:
    """The chance of each move between classes, which are named by their likeliest words."""
    names = np.array(model.words, object)
    likeliest = names[np.argsort(-model.chain.says[:, :-1], axis=1, kind="stable")[:, :3]]
    rows = [f"{', '.join(words)} · {rank}" for rank, words in enumerate(likeliest, 1)]
    columns = [str(rank) for rank in range(1, len(rows) + 1)]
    style = {
        "colorscale": [[0, "rgba(128,128,128,0.08)"], [0.35, show.SKY], [1, show.BLUE]],
        "colorbar": {"title": {"text": "chance"}, "thickness": 8, "outlinewidth": 0} | ON_TOP,
        "z": model.chain.moves.round(2),
    }
    axis = {"type": "category", "dtick": 1, "showgrid": False, "tickfont": {"size": 10}}
    across = {"type": "category", "showgrid": False, "tickangle": 0}  # thinned to fit a phone
    return show.plot(
        show.trace("heatmap", "", x=columns, y=rows, zmin=0, zmax=1, xgap=1, ygap=1, **style),
        x="the next class",
        y="this class",
        height=460,
        layout={"xaxis": across, "yaxis": axis | {"autorange": "reversed"}},
    )


def sentences(texts: dict[str, Corpus], n: int = 3) -> pd.DataFrame:
    """Each text's first sentences of 8 to 16 tokens that have at most one gap."""
    rows = []
    for name, text in texts.items():
        ids = text.ids()
        pieces = (piece[piece != STOP] for piece in np.split(ids, np.flatnonzero(ids == STOP)))
        readable = (p for p in pieces if 8 <= len(p) <= 16 and np.sum(p == GAP) <= 1)
        words = np.array([*text.words, OTHER], object)  # a gap's id is −1
        found = [" ".join(words[piece]) for piece in islice(readable, n)]
        rows += [(name, sentence) for sentence in found or ["(no such sentence)"]]
    return pd.DataFrame(rows, columns=["model", "what it writes"]).set_index("model")


def widest_gap(real: pd.DataFrame, written: pd.DataFrame) -> str:
    """A sentence that says where two curves of the negative share are farthest apart."""
    gaps = 100 * (written["negative"] - real["negative"]).dropna()
    if gaps.empty:
        return "There is too little signal to compare the two curves."
    band = gaps.abs().idxmax()
    side = "below" if gaps[band] < 0 else "above"
    return (
        f"At its worst, at distance {band}, the model's curve is {abs(gaps[band]):.1f} points "
        f"{side} the real one. It is within 8 points in {(gaps.abs() <= 8).sum()} of the "
        f"{len(gaps)} bands where both can be measured."
    )


def retests(texts: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """The two equations' tests, from what ``without_grammar`` gave for each text."""
    rows = pd.concat(texts, names=["text"])
    columns = {}
    for measure, spec in {"slope": ".2f", "explained": ".0%"}.items():
        figures = rows.xs(measure, level="measure").map(number, spec=spec)
        for head, end in zip(("value", "low", "high"), figures, strict=True):
            columns[measure, head] = figures[end]
    violations = rows.xs("violations", level="measure").iloc[:, 0]
    columns["Eq. 44", "violations"] = violations.map(lambda count: number(count, ",.0f"))
    return pd.DataFrame(columns)


def with_intervals(columns: dict[Any, pd.DataFrame], spec: str = ".2f") -> pd.DataFrame:
    """A table of text, with a column for each frame of values and their intervals' ends."""
    return pd.DataFrame(
        {name: frame.apply(_cell, axis=1, spec=spec) for name, frame in columns.items()}
    )


def _cell(row: pd.Series, spec: str) -> str:
    """A value, with its interval if it has one."""
    if row.iloc[1:].isna().all():
        return number(row.iloc[0], ",.0f" if row.name == "violations" else spec)
    return show.with_interval(row, spec)


def _percentages(estimates: pd.DataFrame, name: str, color: str, dash: str) -> Trace:
    """A curve with error bars, from a value and two ends for each named band."""
    places = [np.mean([int(end) for end in band.split("–")]) for band in estimates.index]
    value, low, high = 100 * estimates.to_numpy(float).T
    reach = {"array": np.nan_to_num(high - value), "arrayminus": np.nan_to_num(value - low)}
    bars = {"color": color, "thickness": 1.3, "width": 3, "visible": bool(np.isfinite(low).any())}
    return show.line(places, value, name, color, dash, mode="lines+markers", error_y=reach | bars)


def _against_distance(curves: list[Trace], y: str, yrange: tuple[float, float]) -> Plot:
    return show.plot(
        *curves,
        x="distance, in words",
        y=y,
        log="x",
        xrange=(0.85, 620),
        yrange=yrange,
        height=380,
        layout=DISTANCES,
    )
