"""Drawings for Chapter 16 and its record."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from helpers import show
from helpers.show.markup import escaped
from helpers.show.plots import Plot
from helpers.text.counts import Floats

SHOWN = 14  # words in a heat map
DOWNWARDS = {"yaxis": {"autorange": "reversed", "ticksuffix": " "}}
FITS = {"negative axes": (show.BLUE, "circle"), "hyperbolic": (show.RED, "diamond")}
MARKS = {"counting noise": (show.GREEN, "dash"), "constant": (show.RED, "dot")}


def corner(table: Floats, words: Sequence[str], title: str) -> Plot:
    """A heat map of PMI among the commonest words."""
    names = [escaped(word[:12]) for word in words[:SHOWN]]
    axis: dict[str, Any] = {"tickvals": list(range(len(names))), "ticktext": names}
    axis |= {"showgrid": False, "zeroline": False}
    cells = show.trace(
        "heatmap",
        z=table[:SHOWN, :SHOWN].round(1),
        colorscale=[[0, show.RED], [0.5, "rgba(128,128,128,0.1)"], [1, show.BLUE]],
        zmin=-4,
        zmax=4,
        colorbar={"title": {"text": "PMI"}, "thickness": 8, "outlinewidth": 0},
    )
    layout = {"xaxis": axis | {"tickangle": -90}, "yaxis": axis | {"autorange": "reversed"}}
    return show.plot(cells, x="word w′", y="word w", title=title, layout=layout)


def gain_dots(gains: pd.DataFrame, x: str, bar: float | None = None) -> Plot:
    """Both geometries' gains in per cent, from rows keyed by a name and then by ``fit``."""
    marks = []
    for fit, (color, symbol) in FITS.items():
        rows = 100 * gains.xs(fit, level="fit")
        marks.append(show.intervals(rows, fit, color, symbol=symbol, orientation="h"))
    marks.append(show.vline(0, dash="solid"))
    if bar:
        marks.append(show.vline(100 * bar))
    layout = DOWNWARDS | {"scattermode": "group", "scattergap": 0.5}
    return show.plot(*marks, x=x, y="", height=120 + 22 * len(gains), layout=layout)


def error_bars(errors: pd.Series, title: str, edge: float) -> Plot:
    """A bar for each fit, best first and cut at ``edge``, with lines at noise and a constant."""
    fits = errors.drop(list(MARKS)).sort_values()
    bars = show.bars(
        fits.clip(upper=edge),
        fits.index,
        color="rgba(20,121,184,0.35)",
        text=fits.map("{:.3f}".format),
        textposition="inside",
        textangle=0,
        insidetextanchor="start",
        textfont={"color": show.INK},
        orientation="h",
        hoverinfo="skip",
    )
    lines = [show.line([errors[k]] * 2, [0, 1], k, *look, yaxis="y2") for k, look in MARKS.items()]
    layout = DOWNWARDS | {"yaxis2": {"overlaying": "y", "range": [0, 1], "visible": False}}
    return show.plot(
        bars, *lines, x="held-out error of PMI", y="", xrange=(0, edge), title=title, layout=layout
    )


def change_curves(changes: dict[str, Floats], lowest: float) -> Plot:
    """Each text's change in error against the number of negative axes."""
    curves = show.lines(100 * pd.DataFrame(changes))
    ends = float(np.floor(100 * lowest)) - 3, 20
    return show.plot(*curves, x="negative axes", y="change in held-out error (%)", yrange=ends)
