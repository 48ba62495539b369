"""Chapter 3 and its record: the landscape Ψ = Σ ψ(c_i). Numbers may come from exact sliders."""

import itertools
from typing import Any

import numpy as np

from helpers import show
from helpers.show.drawings.walk import in_space
from helpers.show.plots import Plot, Trace
from helpers.theory.extremes import Elementwise
from helpers.theory.sinh import Floats, g_prime

MARKS = {
    "minimum": (show.BLUE, "circle"),
    "saddle": (show.GREEN, "square"),
    "maximum": (show.RED, "diamond"),
}
DEGREES = np.arange(0, 361, 3)
COS, SIN = np.cos(np.radians(DEGREES)), np.sin(np.radians(DEGREES))


def ring(psi: Elementwise, R: Any, eta: Any) -> tuple[Plot, Plot]:
    """The annulus over the contours of Ψ, and Ψ along its edges, marked where it is extreme."""
    inner, outer = (psi(radius * COS) + psi(radius * SIN) for radius in (R, R + eta))
    least = np.min(np.minimum(inner, outer))
    inner, outer = inner - least, outer - least
    top = np.max(np.maximum(inner, outer))
    shaded = {"fill": "tonext", "fillcolor": "rgba(86,180,233,0.55)"}
    edges: list[tuple[str, Any, Any, str, Trace, str, Any]] = [
        ("inner edge", R, inner, "solid", {}, "minimum", inner),
        ("outer edge", R + eta, outer, "dot", shaded, "maximum", top - outer),
    ]
    circles, marks, waves = [], [], []
    for edge, radius, heights, dash, fill, kind, shortfall in edges:
        shown = np.where(shortfall < 1e-8 * top, 1, np.nan)
        colour, symbol = MARKS[kind]
        circles.append(show.line(radius * COS, radius * SIN, "", show.INK, dash, 1.5, **fill))
        marks.append(show.points(shown * radius * COS, radius * SIN, kind, colour, 10, symbol))
        waves.append(show.line(DEGREES, heights, edge, show.INK, dash, 1.5))
        waves.append(show.points(DEGREES, shown * heights, "", colour, 10, symbol))
    side = (-4, 4)
    plane = show.plot(
        _contours(psi), *circles, *marks, x="c_1", y="c_2", xrange=side, yrange=side, equal=True
    )
    unrolled = show.plot(
        *waves,
        x="angle of c, in degrees",
        y="Ψ above its minimum",
        xrange=(-10, 370),
        layout={"xaxis": {"dtick": 90}},
    )
    return plane, unrolled


def sphere(psi: Elementwise, R: Any) -> Plot:
    """Ψ above its value on an axis, painted on a sphere, with the 26 stationary points."""
    polar, around = np.meshgrid(np.linspace(0, np.pi, 31), np.linspace(0, 2 * np.pi, 61))
    x, y, z = np.sin(polar) * np.cos(around), np.sin(polar) * np.sin(around), np.cos(polar)
    colorbar = {"orientation": "h", "y": 0, "yanchor": "top", "thickness": 8, "len": 0.8}
    surface = show.trace(
        "surface",
        x=x,
        y=y,
        z=z,
        surfacecolor=psi(R * x) + psi(R * y) + psi(R * z) - psi(R),
        hoverinfo="skip",
        colorscale=[[0, "#f2f6f9"], [0.6, show.SKY], [1, "#0b3c5d"]],
        colorbar=colorbar | {"outlinewidth": 0, "nticks": 4, "title": {"text": "Ψ − min"}},
        lighting={"ambient": 0.9, "diffuse": 0.2, "specular": 0},
    )
    scene = {
        **{f"{axis}axis": {"visible": False, "range": [-1.5, 1.5]} for axis in "xyz"},
        "camera": {"eye": {"x": 1.0, "y": 0.7, "z": 0.45}},
    }
    traces = [surface, *_axes(), *_stationary_points()]
    return show.plot(
        *traces, x="c₁", y="c₂", z="c₃", equal=True, height=420, layout={"scene": scene}
    )


def coordinates(c: Floats, predicted: float, title: str) -> Plot:
    """The sizes of a discourse's coordinates, and the level at which Lemma 1 puts them."""
    return show.plot(
        show.bars(np.arange(1, len(c) + 1), np.abs(c), color=show.BLUE),
        show.hline(predicted, color=show.GREEN),
        x="coordinate i",
        y="|c_i|",
        yrange=(0, 1.1 * float(np.linalg.norm(c))),
        height=240,
        title=title,
    )


def candidates(heights: Any, best: Any) -> Plot:
    """The height of the stationary point with k coordinates in use, for k from 1."""
    (d,) = heights.shape
    colour, symbol = MARKS["maximum"]
    return show.plot(
        show.points(np.arange(1, d + 1), heights, "candidate", show.BLUE),
        show.points(best, np.max(heights), "highest", colour, 12, symbol),
        x=f"k (1 is an axis, {d} a diagonal)",
        y="Ψ / (pR²/2)",
        xrange=(0, d + 1),
        yrange=(0, 3.4),
        height=300,
    )


def ratio(slope: Elementwise, at_zero: Any) -> Plot:
    """ρ(x) = ψ'(x)/x as a multiple of its value at 0, beside the cube's."""
    x = np.linspace(0.01, 12, 120)
    return show.plot(
        show.line(x, slope(x) / x / at_zero, "sparse", show.BLUE),
        show.line(x, 3 * g_prime(x) / x, "cube", show.GREY, "dot"),
        x="x",
        y="ρ(x) / ρ(0)",
        yrange=(0, 3.4),
        height=300,
    )


def _contours(psi: Elementwise) -> Trace:
    ticks = np.linspace(-4, 4, 33)
    first, second = np.meshgrid(ticks, ticks)
    return show.trace(
        "contour",
        x=ticks,
        y=ticks,
        z=psi(first) + psi(second),
        colorscale=[[0, "rgba(128,128,128,0)"], [1, "rgba(128,128,128,0.4)"]],
        line={"width": 0},
        showscale=False,
        hoverinfo="skip",
    )


def _axes() -> list[Trace]:
    line = {"color": show.GREY, "width": 3}
    return [
        in_space([0 * end, end], text=["", name], mode="lines+text", line=line)
        for name, end in zip(["c₁", "c₂", "c₃"], np.diag([1.45, 1.25, 1.2]), strict=True)
    ]


def _stationary_points() -> list[Trace]:
    """A minimum, a saddle and a maximum have 1, 2 and 3 coordinates in use."""
    signs = np.array(list(itertools.product((-1, 0, 1), repeat=3)))
    traces = []
    for k, (kind, (colour, symbol)) in enumerate(MARKS.items(), start=1):
        points = signs[np.abs(signs).sum(axis=1) == k] / np.sqrt(k)
        marker = {"color": colour, "symbol": symbol, "size": 6}
        traces.append(in_space(1.04 * points, kind, mode="markers", marker=marker))
    return traces
