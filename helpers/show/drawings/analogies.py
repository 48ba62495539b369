"""Chapter 6 and its record: offsets as arrows, and how often they solve analogies."""

from typing import Any

import numpy as np
import pandas as pd

from helpers import show
from helpers.claims.analogies import WAYS, Pairs
from helpers.model.priors import Floats
from helpers.show.plots import Plot
from helpers.vectors.table import Vectors

SHOWN = 12  # arrows
ARROW = {"size": [0, 13], "symbol": "arrow", "angleref": "previous"}


def arrows(vectors: Vectors, pairs: Pairs) -> Plot:
    """The first pairs, seen along the mean offset of the others and along one more direction."""
    scaled = vectors.centred().scaled()
    tails, heads = (np.array([scaled[word] for word in side]) for side in zip(*pairs, strict=True))
    along = (heads - tails)[SHOWN:].mean(axis=0)
    along /= np.linalg.norm(along)
    tails, heads = tails[:SHOWN], heads[:SHOWN]

    # The second axis is the one on which the arrows lie furthest apart.
    middles = heads + tails - (heads + tails).mean(axis=0)
    across = np.linalg.svd(middles - np.outer(middles @ along, along))[2][0]
    across *= np.sign(across @ middles[0])

    ends = np.stack([tails, heads, np.full_like(tails, np.nan)], axis=1)  # NaN lifts the pen
    x, y = ends @ along, ends @ across
    return show.plot(
        show.line(x.ravel(), y.ravel(), "", show.GREY, width=1.3, hoverinfo="skip"),
        show.points(x[:, 0], y[:, 0], "form A", show.BLUE),
        show.points(x[:, 1], y[:, 1], "form B", show.RED, 10, "triangle-right"),
        x="along the other pairs' mean arrow",
        y="across it",
        xrange=(-6, 6),
        yrange=(-6, 6),
    )


def neighbours(cosines: pd.Series) -> Plot:
    """A bar for each word's cosine, from ``Vectors.nearest``."""
    return show.plot(
        show.bars(cosines, cosines.index, color=show.BLUE, orientation="h"),
        x="cosine",
        y="word",
        xrange=(0, 1),
        height=300,
        layout={"yaxis": {"type": "category", "dtick": 1, "autorange": "reversed"}},
    )


def parallelogram(vectors: Vectors, words: list[str]) -> Plot:
    """An analogy's three words and its answer, at length 1, in the plane of the three."""
    units = np.array([_unit(vectors[word]) for word in words])
    from_a = units - units[0]
    along = _unit(from_a[1])
    across = _unit(from_a[2] - (from_a[2] @ along) * along)
    a, b, e, best = from_a @ np.array([along, across]).T
    target = b + e

    arrow: dict[str, Any] = {"mode": "lines+markers", "marker": ARROW, "hoverinfo": "skip"}
    named: dict[str, Any] = {"labelled": True, "cliponaxis": False}
    sides = np.array([a, e, [np.nan, np.nan], b, target])
    asked = np.array([a, b, e])
    places = ["bottom center", "bottom center", "top center"]
    return show.plot(
        show.line(sides[:, 0], sides[:, 1], "", show.GREY, "dot", 1.3, hoverinfo="skip"),
        show.line([a[0], b[0]], [a[1], b[1]], "offset", show.BLUE, **arrow),
        show.line([e[0], target[0]], [e[1], target[1]], "same offset", show.GREEN, **arrow),
        show.points(
            asked[:, 0], asked[:, 1], color=show.INK, text=words[:3], textposition=places, **named
        ),
        show.points(best[0], best[1], "answer", show.RED, 11, "diamond", words[3:], **named),
        x="along the offset",
        y="across it",
        xrange=(-0.5, 2.3),
        yrange=(-0.3, 1.8),
        equal=True,
        height=360,
    )


def _unit(vector: Any) -> Floats:
    """At length 1, or zero if only rounding gives it a direction."""
    length = np.linalg.norm(vector)
    return np.asarray(vector / length if length > 1e-6 else 0 * vector)


def by_relation(marks: pd.DataFrame) -> Plot:
    """Each relation's accuracy with the offset and without, from ``mark_analogies``."""
    groups = marks.groupby("relation", sort=False)[WAYS]
    names = [f"{name} ({count})" for name, count in groups.size().items()]
    offset, baseline = groups.mean().to_numpy().T
    hatched = {"color": show.GREY, "pattern": {"shape": "/"}}
    label = "baseline" if baseline.any() else ""
    return show.plot(
        show.bars(offset, names, "with the offset", show.BLUE, orientation="h"),
        show.bars(baseline, names, label, marker=hatched, orientation="h"),
        x="share answered correctly",
        y="relation (questions asked)",
        xrange=(0, 1),
        layout={"barmode": "group", "yaxis": {"autorange": "reversed"}},
    )


def by_length(accuracies: pd.DataFrame) -> Plot:
    """A curve of accuracy for each column, against the length of the text."""
    return show.plot(
        *show.lines(accuracies, mode="lines+markers"),
        x="tokens of text",
        y="share answered correctly",
        log="x",
        yrange=(-0.03, 1.05),
        height=300,
    )


def recovery(table: Floats, true: Floats, recovered: Floats) -> tuple[Plot, Plot]:
    """The largest eigenvalues of a PMI table, and the coordinates that factoring it gives."""
    ranks, side = np.arange(1, 61), (-4, 4)
    ideal = true @ true.T / true.shape[1]
    spectrum = show.plot(
        show.points(ranks, np.linalg.eigvalsh(table)[-ranks], "from counts", show.BLUE, 5),
        show.line(ranks, np.linalg.eigvalsh(ideal)[-ranks], "theory", show.GREEN, "dash"),
        x="rank of the eigenvalue",
        y="eigenvalue",
        yrange=(-1, 30),
    )
    coordinates = show.plot(
        show.density(true.ravel(), recovered.ravel(), side, side, 50, "entries"),
        show.line(side, side, "equal", show.GREEN, "dash"),
        x="true coordinate",
        y="recovered coordinate",
        xrange=side,
        yrange=side,
    )
    return spectrum, coordinates
