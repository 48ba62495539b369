"""Chapter 1 and its record: the globe, and what the walk's text remembers."""

from typing import Any

import numpy as np

from helpers import show
from helpers.model.priors import Floats, on_sphere
from helpers.show.plots import Plot, Trace
from helpers.vectors.table import Vectors


def in_space(points: Any, name: str = "", kind: str = "scatter3d", **style: Any) -> Trace:
    """A trace through the rows of an array with three columns."""
    x, y, z = np.atleast_2d(points).T
    return show.trace(kind, name, x=x, y=y, z=z, hoverinfo="skip", **style)


def globe(vectors: Vectors, path: Floats, t: int, chances: Floats) -> Plot:
    """The words, sized by their chances, and the path up to time t, seen from above its middle."""
    directions = vectors.array / np.linalg.norm(vectors.array, axis=1, keepdims=True)
    eye = path.sum(axis=0) / np.linalg.norm(path.sum(axis=0))
    turn = np.append(np.linspace(0, 2 * np.pi, 49), np.nan)
    equator = np.column_stack([np.cos(turn), np.sin(turn), 0 * turn])
    rings = np.vstack([np.roll(equator, k, axis=1) for k in range(3)])
    words = in_space(
        directions,
        mode="markers+text",
        text=vectors.words,
        marker={"size": 6 + 36 * np.sqrt(chances), "color": show.BLUE, "line": {"width": 0}},
        textfont={
            "color": [show.INK if s > 0 else show.GREY for s in directions @ eye],
            "size": 13,
        },
    )
    here = {"size": 5, "color": show.RED, "symbol": "diamond"}
    scene = {
        **{f"{axis}axis": {"visible": False} for axis in "xyz"},
        "camera": {
            "eye": dict(zip("xyz", (3 * eye).tolist(), strict=True)),
            "projection": {"type": "orthographic"},
        },
        "aspectmode": "manual",
        "aspectratio": dict.fromkeys("xyz", 1.7),
    }
    ball = 0.97 * on_sphere(600, 3)
    return show.plot(
        in_space(ball, kind="mesh3d", alphahull=0, color=show.SKY, opacity=0.1),
        in_space(rings, mode="lines", line={"color": show.GREY, "width": 1}),
        words,
        in_space(path[:t], "its path", mode="lines", line={"color": show.RED, "width": 4}),
        in_space(path[t - 1], "the topic now", mode="markers", marker=here),
        x="star to soup",
        y="song to sea",
        z="coin to tree",
        height=400,
        layout={"scene": scene},
    )


def chance_bars(words: list[str], chances: Floats) -> Plot:
    """Each word's chance of being said."""
    return show.plot(
        show.bars(chances, words, color=show.BLUE, orientation="h"),
        x="chance of being said now",
        y="",
        xrange=(0, 1),
        height=400,
        layout={"yaxis": {"dtick": 1, "autorange": "reversed"}},
    )


def pmi_against_geometry(vectors: Vectors, counts: Any) -> Plot:
    """Each pair's counted PMI against its hidden scalar product, with Eq. 25."""
    pairs = [(a, b) for k, a in enumerate(vectors.words) for b in vectors.words[k:]]
    dots = [vectors[a] @ vectors[b] for a, b in pairs]
    pmi = [counts.pmi(a, b) for a, b in pairs]
    ends = np.array([min(dots), max(dots)])
    return show.plot(
        show.points(dots, pmi, "a pair", show.BLUE, 6, text=map(", ".join, pairs)),
        show.line(ends, ends / vectors.dim, "⟨v, v′⟩ / d", show.GREEN, "dash"),
        x="hidden scalar product ⟨v, v′⟩",
        y="PMI in the text",
        yrange=(-1.3, 1.3),
    )


def scores(long: Floats, short: Floats) -> Plot:
    """Histograms of the scores of long vectors and of short ones."""
    edges = np.linspace(-4.1, 4.1, 42)
    return show.plot(
        show.histogram(long, edges, "Assumption 2"),
        show.histogram(short, edges, "length 1", show.PURPLE) | {"fill": "none"},
        x="score ⟨v, c⟩",
        y="density",
        yrange=(0, 5.1),
        height=280,
    )


def memory(lags: Any, kept: Floats, theory: Floats) -> Plot:
    """How much of its first discourse each walk keeps, with their mean and the theory's."""
    singles = [
        show.line(lags, row, "" if k else "one walk", show.GREY, width=0.8)
        for k, row in enumerate(kept[:5])
    ]
    return show.plot(
        *singles,
        show.line(lags, kept.mean(axis=0), f"mean of {len(kept)}", show.BLUE),
        show.line(lags, theory, "theory", show.GREEN, "dash"),
        x="words since the start, t",
        y="⟨c_0, c_t⟩",
        log="x",
        yrange=(-1.1, 1.05),
        height=300,
    )
