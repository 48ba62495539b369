"""Chapter 4 and its record: the gap Δ, and the bounds. Numbers may come from exact sliders."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from helpers import show
from helpers.show.plots import Plot, Trace
from helpers.theory.sinh import Floats

LOW = 270  # so that the opening figure and its four sliders fit on a laptop's screen
BOUNDS = {
    "stated": (show.ORANGE, "solid"),
    "proved": (show.PURPLE, "dashdot"),
    "Bernstein": (show.GREEN, "dash"),
    "Chebyshev": (show.GREY, "dot"),
}


def gap_on_annulus(gap: Callable[[Any, Any], Any], R: Any, d: int) -> Plot:
    """``gap(radius, dimension)`` against the radius, at d and in the limit, with dots at R."""
    radii = np.linspace(0, 3.1, 125)
    limit = gap(R, np.inf)
    return show.plot(
        show.line(radii, gap(radii, np.inf), "d → ∞", show.GREEN, "dash"),
        show.line(radii, gap(radii, d), f"d = {d}", show.BLUE),
        show.points(R, limit, "", show.GREEN, 11, cliponaxis=False),
        show.points(R, gap(R, d), "", show.BLUE, 7, cliponaxis=False),
        show.hline(0.1, dash="dot"),
        x="inner radius R",
        y="relative gap Δ_η",
        yrange=(0, np.maximum(0.3, 1.25 * limit)),
        height=LOW,
    )


def annulus(R: Any, eta: Any) -> Plot:
    """The annulus in two dimensions, and where the mean of Z_c is least and greatest."""
    turn, axes = np.linspace(0, 2 * np.pi, 61), np.arange(4) * np.pi / 2
    outer = R + eta
    side = np.maximum(2.3, 1.1 * outer)
    return show.plot(
        show.line(*_on_circle(R, turn), "", show.SKY),
        show.line(*_on_circle(outer, turn), "", show.SKY, fill="tonext"),
        show.points(*_on_circle(R, axes), "least mean", show.BLUE, 9),
        show.points(*_on_circle(outer, axes + np.pi / 4), "greatest mean", show.RED, 10, "diamond"),
        x="c₁",
        y="c₂",
        xrange=(-side, side),
        yrange=(-side, side),
        equal=True,
        height=LOW,
    )


def gap_on_sphere(radii: Floats, papers: Floats, ours: Any) -> Plot:
    """The curve of the paper's Figure 1, and Δ(R) for another cube or dimension."""
    return show.plot(
        show.line(radii, papers, "the paper's Figure 1", *show.STYLES["paper"], width=4),
        show.line(radii, ours, "this cube", show.BLUE),
        show.hline(0.1, dash="dot"),
        x="radius R",
        y="relative gap Δ",
        xrange=(0, 2),
        yrange=(0, 0.2),
        height=300,
    )


def gaps(curves: pd.DataFrame, y: str, title: str) -> Plot:
    """A gap for each column, against the radius."""
    level = show.hline(0.1, dash="dot")
    return show.plot(*show.lines(curves), level, x="radius R", y=y, xrange=(0, 2), title=title)


def region(radii: Any, widths: Any) -> Plot:
    """The cubes and annuli whose gap is allowed, and three settings to compare."""
    cases = show.points(
        [2, 2, 12**0.5],
        [0, 0.1, 0],
        color=show.INK,
        text=["L = 1", "η = 0.1", "L = √3"],
        labelled=True,
        textposition=["bottom center", "top right", "top center"],
        cliponaxis=False,
    )
    shaded = show.line(radii, widths, "Δ_η ≤ γ", show.BLUE, fill="tozeroy")
    return show.plot(shaded, cases, x="L·R", y="L·η", xrange=(0, 4), yrange=(-0.1, 1))


def bounds(n: Floats, chances: dict[str, Any], *more: Trace) -> Plot:
    """Bounds on the chance of a miss against the number of words, under further traces."""
    curves = [
        show.line(n, np.maximum(chance, 1e-9), name, *BOUNDS[name])
        for name, chance in chances.items()
    ]
    return show.plot(
        *curves,
        *more,
        x="words n",
        y="chance of a miss",
        log="xy",
        xrange=(n[0], n[-1]),
        yrange=(3e-4, 1.5),
    )


def simulated(sizes: Any, rates: Floats, low: Floats, high: Floats) -> Trace:
    """Simulated rates with their intervals. A rate of zero has no place on a log axis."""
    seen = rates > 0
    bars = {"array": (high - rates)[seen], "arrayminus": (rates - low)[seen]}
    look = {"color": show.BLUE, "thickness": 1.3, "width": 3}
    return show.points(
        np.asarray(sizes)[seen], rates[seen], "simulated", show.BLUE, error_y=bars | look
    )


def _on_circle(radius: Any, angles: Any) -> tuple[Any, Any]:
    return radius * np.cos(angles), radius * np.sin(angles)
