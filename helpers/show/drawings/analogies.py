"""Chapter 6 and its record: offsets as arrows, and how often they solve analogies."""

import numpy as np
import pandas as pd

from helpers import show
from helpers.claims.analogies import WAYS, Pairs
from helpers.model.priors import Floats
from helpers.show.plots import Plot
from helpers.vectors.table import Vectors

SHOWN = 12  # arrows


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
