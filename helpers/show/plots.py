"""Plots as plain dicts in plotly's schema. A slider's grid needs thousands, so they are cheap."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import cycle
from textwrap import wrap
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.show.formulas import Formula
from helpers.show.markup import escaped, label

if TYPE_CHECKING:
    import pandas as pd

Trace = dict[str, Any]
Range = tuple[float, float] | None

# Okabe and Ito's colours, which colour-blind readers can tell apart. INK follows the page's text.
BLUE, ORANGE, GREEN, RED, PURPLE = "#1479b8", "#e69f00", "#009e73", "#d55e00", "#cc79a7"
SKY, GREY, INK = "#56b4e9", "#8c8c8c", "#222222"
STYLES = {  # a text or a source looks the same in every chapter
    "real": (BLUE, "solid"),
    "model": (GREEN, "dash"),
    "shuffled": (PURPLE, "dot"),
    "shuffled, real diagonal": (RED, "dashdot"),
    "paper": (ORANGE, "longdash"),
}
NUMBER = re.compile(r"[\d.–]+").fullmatch  # such a label needs its name: "d = 50"
GRID = "rgba(128,128,128,0.2)"
CLEAR = "rgba(0,0,0,0)"
SQUARE = {"xaxis": {"constrain": "domain"}, "yaxis": {"constrain": "domain", "scaleanchor": "x"}}
LEGEND = {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom", "font": {"size": 12}}


class Plot(dict[str, Any]):
    """One panel: plotly's ``data`` and ``layout``."""


def plot(
    *traces: Trace,
    x: str,
    y: str,
    z: str | None = None,
    xrange: Range = None,
    yrange: Range = None,
    zrange: Range = None,
    log: str = "",
    equal: bool = False,
    title: str = "",
    height: int = 340,
    layout: dict[str, Any] | None = None,
) -> Plot:
    """A panel with labelled axes.

    Parameters
    ----------
    *traces
        From ``line``, ``points``, ``bars``, ``histogram``, ``density``, ``hline``, ``vline``, or
        ``trace``.
    x, y, z
        The axes' labels, in Unicode, where ``Z_c`` gets a subscript. ``z`` makes the panel 3D.
    xrange, yrange, zrange
        In the data's units, on a log axis too. Fix them under a slider, so the axes hold still.
    log
        The axes that are logarithmic, such as ``"xy"``.
    equal
        Give a unit the same length on every axis.
    layout
        Further plotly layout, merged into ours.
    """
    axes = {}
    for name, text, ends in zip("xyz", (x, y, z), (xrange, yrange, zrange), strict=True):
        if text is not None:
            axis: dict[str, Any] = {"title": {"text": label(text)}, "gridcolor": GRID}
            axis |= {"zerolinecolor": "rgba(128,128,128,0.5)", "exponentformat": "power"}
            axis |= {"backgroundcolor": CLEAR} if z else {"automargin": True, "fixedrange": True}
            if name in log:
                axis |= _logarithmic([ends] if ends else [t[name] for t in traces if name in t])
            if ends is not None:
                low, high = np.log10(ends).tolist() if name in log else ends
                room = 1e-6 * (high - low)  # or rounding to float32 hides a mark on the edge
                axis["range"] = [low - room, high + room]
            axes[f"{name}axis"] = axis
    base: dict[str, Any] = {
        "height": height,
        "margin": {"l": 0, "r": 0, "b": 0, "t": 10} if z else {"l": 55, "r": 12, "b": 45, "t": 10},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "font": {"color": INK, "size": 13, "family": "system-ui, sans-serif"},
        "colorway": [BLUE, ORANGE, GREEN, RED, PURPLE, SKY],
        "legend": dict(LEGEND),
        "showlegend": any(t.get("showlegend") for t in traces),
        "barmode": "overlay",
        "uirevision": "kept",
        "meta": label(title),
        "shapes": [t["shape"] for t in traces if "shape" in t],
    }
    if z:
        base["scene"] = axes | {"aspectmode": "cube" if equal else "auto"}
    else:
        base |= _merged(axes, SQUARE if equal else {})
    return Plot(data=[t for t in traces if "shape" not in t], layout=_merged(base, layout or {}))


def trace(kind: str, name: str = "", **properties: Any) -> Trace:
    """Any plotly trace, such as ``"heatmap"`` or ``"scatter3d"``. Words in it stay text.

    It has a legend entry if it has a name. Nest properties as dicts: ``marker={"size": 3}``.
    """
    for key in {"x", "y", "z", "text", "hovertext"} & properties.keys():
        properties[key] = _values(properties[key])
    return {"type": kind, "name": label(name), "showlegend": bool(name)} | properties


def line(
    x: ArrayLike,
    y: ArrayLike,
    name: str = "",
    color: str | None = None,
    dash: str = "solid",
    width: float = 2.2,
    **more: Any,
) -> Trace:
    """A curve. ``mode="lines+markers"`` marks its points."""
    style = {"color": color, "dash": dash, "width": width}
    return trace("scatter", name, **{"x": x, "y": y, "mode": "lines", "line": style} | more)


def points(
    x: ArrayLike,
    y: ArrayLike,
    name: str = "",
    color: str | None = None,
    size: float = 7,
    symbol: str = "circle",
    text: Iterable[str] | None = None,
    labelled: bool = False,
    **more: Any,
) -> Trace:
    """Up to a few thousand markers. ``text`` shows on hover, or always if ``labelled``."""
    style: Trace = {"x": np.atleast_1d(x), "y": np.atleast_1d(y)}
    style |= {"marker": {"color": color, "size": size, "symbol": symbol}, "mode": "markers"}
    words = {} if text is None else {"text": list(text)}
    shown = {"mode": "markers+text", "textposition": "top center"} if labelled else {}
    return trace("scatter", name, **style | words | shown | more)


def lines(
    frame: pd.DataFrame,
    low: pd.DataFrame | None = None,
    high: pd.DataFrame | None = None,
    **more: Any,
) -> list[Trace]:
    """A curve for each column, against the index, with error bars from ``low`` to ``high``.

    Each has its own colour and dash. A column named in ``STYLES`` gets those.
    """
    styles = [*STYLES.values(), (SKY, "longdashdot"), (GREY, "solid")]
    spare = cycle([s for s in styles if s not in map(STYLES.get, frame.columns)])
    curves = []
    for name, y in frame.items():
        color, dash = STYLES.get(name) or next(spare)
        if low is not None and high is not None:
            more["error_y"] = _error_bars(y, low[name], high[name], color)
        curves.append(line(frame.index, y, str(name), color, dash, **more))
    return curves


def intervals(estimates: pd.DataFrame, name: str = "", color: str = BLUE, **more: Any) -> Trace:
    """A dot and a level bar for each row, from its first three columns: value, low and high."""
    value, low, high = estimates.to_numpy(float).T[:3]
    bar = _error_bars(value, low, high, color)
    return points(value, estimates.index, name, color, 9, error_x=bar, **more)


def dots(frames: dict[str, pd.DataFrame], columns: list[str], *rules: Trace, **more: Any) -> Plot:
    """A panel with a level for each row, and on it a dot for each frame, as from ``sources``.

    ``columns`` names a value, then its interval's ends if there are any. Each frame draws what it
    has of them. ``rules`` come from ``vline``, and ``more`` goes to ``plot``.
    """
    colors = {"ref.": INK, "this run": BLUE} | {name: look[0] for name, look in STYLES.items()}
    marks, levels = [], dict[str, str]()
    for name, symbol in zip(reversed(frames), cycle(["circle", "square", "diamond", "x"])):
        rows = frames[name].reindex(columns=[*columns, 0, 1]).astype(float)
        keys = rows.index.to_frame().astype(str).to_dict("records")
        rows.index = [_row_label(row) for row in keys]
        levels |= {escaped(row): "<br>".join(map(escaped, wrap(row, 20))) for row in rows.index}
        rows = rows[np.isfinite(rows[columns[0]])]
        if len(rows):
            marks.append(intervals(rows, name, colors.get(name, RED), orientation="h"))
            marks[-1]["marker"] |= {"symbol": symbol, "size": 8}
    axis: Trace = {"type": "category", "categoryarray": list(levels), "labelalias": levels}
    axis |= {"range": [len(levels) - 0.5, -0.5], "tickson": "boundaries", "ticklabelstandoff": 5}
    look = {"scattermode": "group", "scattergap": 0.3, "margin": {"t": 50}}
    usual: Trace = {"x": columns[0], "y": "", "height": 120 + 36 * len(levels)}
    more["layout"] = look | {"yaxis": axis} | more.get("layout", {})
    return plot(*reversed(marks), *rules, **usual | more)


def dots_by(level: str, frames: dict[str, pd.DataFrame], *drawn: Any, **more: Any) -> list[Plot]:
    """A titled panel of ``dots`` for each frame, with a dot for each value of an index level."""
    panels = []
    for title, frame in frames.items():
        parts = {key: frame.xs(key, level=level) for key in frame.index.unique(level)}
        panels.append(dots(parts, *drawn, title=title, **more))
    return panels


def bars(x: Any, y: Any, name: str = "", color: str | None = None, **more: Any) -> Trace:
    """Bars over numbers or names."""
    return trace("bar", name, **{"x": x, "y": y, "marker": {"color": color}} | more)


def histogram(values: ArrayLike, edges: Any, name: str = "", color: str = BLUE) -> Trace:
    """A density, binned here and not in the browser. Values outside ``edges`` are not drawn."""
    heights, edges = np.histogram(values, edges)
    heights = heights / max(np.size(values), 1) / np.diff(edges)
    steps = np.repeat(edges, 2), np.pad(np.repeat(heights, 2), 1)
    return line(*steps, name, color, width=1.5, fill="tozeroy")


def density(
    x: ArrayLike,
    y: ArrayLike,
    xrange: Range = None,
    yrange: Range = None,
    bins: int = 70,
    unit: str = "pairs",
) -> Trace:
    """Millions of points as a heat map of how many fall in each bin, on a log scale."""
    place, centres, inside = np.zeros(np.size(x), np.intp), [], np.ones(np.size(x), bool)
    for values, ends in ((np.asarray(y), yrange), (np.asarray(x), xrange)):
        low, high = ends or ((values.min(), values.max()) if values.size else (0, 1))
        size = (high - low or 1) / bins
        inside &= (low <= values) & (values <= high)
        place = place * bins + np.clip((values - low) / size, 0, bins - 1).astype(np.intp)
        centres.append(low + size * (np.arange(bins) + 0.5))
    tally = np.bincount(place[inside], minlength=bins**2).reshape(bins, bins)
    z = np.log10(tally, out=np.full(tally.shape, np.nan), where=tally > 0).round(1)
    ticks = {"tickvals": list(range(7)), "ticktext": ["1", "10", "100", "1k", "10k", "100k", "1M"]}
    bar = {"title": {"text": unit}, "thickness": 8, "outlinewidth": 0, "xpad": 2} | ticks
    shades = [[0, "rgba(86,180,233,0.25)"], [0.5, "rgba(20,121,184,0.85)"], [1, INK]]
    style = {"colorscale": shades, "colorbar": bar, "hoverinfo": "skip", "zmin": 0}
    return trace("heatmap", "", x=centres[1], y=centres[0], z=z, **style)


def hline(y: float, name: str = "", color: str = GREY, dash: str = "dash") -> Trace:
    """A level line across the panel, labelled in place."""
    return _rule({"xref": "paper", "x0": 0, "x1": 1, "y0": y, "y1": y}, name, color, dash)


def vline(x: float, name: str = "", color: str = GREY, dash: str = "dash") -> Trace:
    """An upright line across the panel, labelled in place."""
    return _rule({"yref": "paper", "y0": 0, "y1": 1, "x0": x, "x1": x}, name, color, dash)


def _row_label(keys: dict[str, str]) -> str:
    return ", ".join(f"{name}\xa0=\xa0{key}" if NUMBER(key) else key for name, key in keys.items())


def _error_bars(value: Any, low: Any, high: Any, color: str) -> dict[str, Any]:
    reach = {"array": _values(high - value), "arrayminus": _values(value - low)}
    return reach | {"color": color, "thickness": 1.3, "width": 3}


def _logarithmic(columns: list[Any]) -> dict[str, Any]:
    """An axis with powers of ten alone, unless it is so short that it needs 2 and 5 as well."""
    values = np.hstack([np.nan, *map(np.ravel, columns)])
    values = values[np.isfinite(values) & (values > 0)]
    decades = np.ptp(np.log10(values)) if len(values) else 0
    if decades < 2:
        return {"type": "log", "dtick": "D2", "minorloglabels": "complete", "tickformat": ",~g"}
    return {"type": "log", "dtick": int(np.ceil(decades / 7))}


def _rule(ends: dict[str, Any], name: str, color: str, dash: str) -> Trace:
    text = {"text": label(name), "font": {"color": color, "size": 12}, "yanchor": "bottom"}
    text |= {"textposition": "start"} if "xref" in ends else {"textposition": "end"}
    text |= {"xanchor": "left" if "xref" in ends else "right"}
    style = {"type": "line", "line": {"color": color, "dash": dash, "width": 1.5}, "label": text}
    return {"shape": ends | style}


def _values(values: Any) -> Any:
    if isinstance(values, Formula):
        return values
    if (array := np.asarray(values)).dtype.kind in "biuf":
        return array.astype(float, copy=False)
    return np.vectorize(escaped, otypes=[object])(array).tolist()


def _merged(base: dict[str, Any], more: dict[str, Any]) -> dict[str, Any]:
    nested = {k: _merged(base[k], v) for k, v in more.items() if isinstance(base.get(k), dict)}
    return base | more | nested
