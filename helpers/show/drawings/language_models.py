"""Drawings for Chapter 17 and its record, from the frames of ``claims.language_models``."""

import numpy as np
import pandas as pd

from helpers import show
from helpers.claims.language_models import ENDS, LAGS, LONG, PERCENTS, UNIT, VISITED
from helpers.show.markup import number
from helpers.show.plots import Plot, Trace

DISCOURSES = {VISITED: (show.BLUE, "solid"), LONG: (show.RED, "dot"), UNIT: (show.GREEN, "dashdot")}
LABEL_SIDES = {  # where the stored run's labels do not collide
    "SN": "bottom left",
    "SN, fast": "middle left",
    "GloVe": "bottom right",
    "skip-gram": "top left",
    "distilgpt2": "top right",
    "pythia-70m": "bottom right",
    "SmolLM2-135M": "bottom right",
}


def rows(found: pd.DataFrame, measure: str, case: str, origin: str) -> pd.DataFrame:
    """One measurement, with a row for each model."""
    return found.xs((measure, case, origin), level=["measure", "case", "origin"])


def span(found: pd.DataFrame, measure: str, case: str, origin: str, spec: str = ".2f") -> str:
    """The lowest and highest value of one measurement among the models: 0.32 to 0.51."""
    values = rows(found, measure, case, origin)["value"]
    return " to ".join(dict.fromkeys(number(end, spec) for end in (values.min(), values.max())))


def partition_curves(found: pd.DataFrame, model: str, origin: str) -> Plot:
    """How log Z_c is distributed over each kind of discourse."""
    values = found["value"].xs((model, origin), level=["model", "origin"])
    curves = [
        show.line([values[f"percentile {p}", case] for p in PERCENTS], list(PERCENTS), case, *look)
        for case, look in DISCOURSES.items()
    ]
    return show.plot(
        *curves,
        *map(show.vline, np.log([0.9, 1.1])),
        x="log Z_c, less its median",
        y="discourses below (%)",
        xrange=(-6, 6),
        yrange=(0, 100),
    )


def memory_curves(found: pd.DataFrame, model: str, origin: str, step: float) -> Plot:
    """Memory against distance on real and shuffled text, beside that of a walk with this step."""
    own = found.xs((model, origin), level=["model", "origin"])
    own = own.loc[[f"memory {lag}" for lag in LAGS]]
    frames = [own[end].unstack().loc[own.index.unique("measure")].set_axis(LAGS) for end in ENDS]
    distance = np.geomspace(1, LAGS[-1], 50)
    walk = (1 - step**2 / 2) ** distance
    return show.plot(
        *show.lines(*frames, mode="lines+markers"),
        show.line(distance, walk, f"a walk with step {step:g}", show.GREY, "dash"),
        x="distance, in tokens",
        y="memory (mean cosine)",
        log="x",
        yrange=(-0.2, 1.05),
    )


def beside_control(
    frames: dict[str, pd.DataFrame],
    x: str,
    xrange: tuple[float, float] | None = None,
    rule: float = 0,
    log: str = "",
) -> Plot:
    """A row for each model, with a dot and an interval from each of two frames."""
    (name, measured), (control_name, control) = frames.items()
    color = show.PURPLE if control_name == "shuffled" else show.GREEN
    marks: list[Trace] = [
        show.intervals(measured, name, orientation="h"),
        show.intervals(control, control_name, color, symbol="diamond-open", orientation="h"),
        show.vline(rule),
    ]
    layout = {"yaxis": {"autorange": "reversed", "ticksuffix": " "}, "scattermode": "group"}
    return show.plot(
        *marks,
        x=x,
        y="",
        xrange=xrange,
        log=log,
        height=130 + 44 * len(measured),
        layout=layout | {"scattergap": 0.6},
    )


def quality_points(
    law: pd.Series, quality: pd.Series, groups: dict[str, list[str]], x: str, y: str, rule: float
) -> Plot:
    """A labelled point for each set of vectors: its quality against its score for the law."""
    marks = []
    looks = [(show.BLUE, "circle"), (show.RED, "diamond")]
    for (group, names), (color, symbol) in zip(groups.items(), looks, strict=True):
        sides = [LABEL_SIDES.get(name, "top center") for name in names]
        points = show.points(law[names], quality[names], group, color, 9, symbol, names, True)
        marks.append(points | {"textposition": sides})
    marks.append(show.vline(rule))
    ends = (-0.1, 0.8) if x == "beyond frequency" else (-0.3, 0.7)
    return show.plot(*marks, x=x, y=y, xrange=ends, yrange=(0, 1), height=440)
