"""Drawings for Chapter 9 and its pages of the record."""

from collections.abc import Hashable, Mapping

import numpy as np
import pandas as pd
from scipy.stats import norm

from helpers.claims.laws import observed_pairs
from helpers.show.plots import (
    BLUE,
    GREEN,
    ORANGE,
    PURPLE,
    RED,
    Plot,
    Trace,
    density,
    dots,
    histogram,
    hline,
    line,
    lines,
    plot,
    points,
    vline,
)
from helpers.text.counts import Counts, Floats
from helpers.vectors.table import Vectors

Case = tuple[Counts, Vectors, pd.DataFrame]  # with the frame of ``fit_laws``

LAWS = {"pair": "pairs (Eq. 23)", "word": "words (Eq. 24)", "pmi": "PMI (Eq. 25)"}
AXES = {
    "pair": ("‖v + v′‖² / d", "log p(w, w′)"),
    "word": ("‖v‖² / d", "log p(w)"),
    "pmi": ("⟨v, v′⟩ / d", "PMI"),
}
PEARSON = ["pearson", "pearson_low", "pearson_high"]
RATIO = ["ratio", "ratio_low", "ratio_high"]


def law_clouds(
    law: str, cases: Mapping[Hashable, Case], title: str = "", self_pairs: bool = False
) -> dict[Hashable, Plot]:
    """One law's points for each case, on shared axes, with the fitted line and the theorem's."""
    clouds = {key: _cloud(law, *case[:2], self_pairs) for key, case in cases.items()}
    all_x = np.hstack([cloud[0]["x"] for cloud in clouds.values()])
    all_y = np.hstack([cloud[0]["y"] for cloud in clouds.values()])
    ends = np.array([all_x.min() - 0.2, all_x.max() + 0.2])
    lowest = min(all_y.min(), *(case[2].loc[law, "theory_intercept"] for case in cases.values()))
    plots = {}
    for key, (_, vectors, fits) in cases.items():
        fit, x = fits.loc[law], vectors.dim * ends
        plots[key] = plot(
            *clouds[key],
            line(ends, fit.intercept + fit.slope * x, "best line", RED),
            line(ends, fit.theory_intercept + fit.theory_slope * x, "theorem", GREEN, "dash"),
            title=f"{title.format(key) or LAWS[law]}: r = {fit.pearson:.2f}".replace("= -", "= −"),
            x=AXES[law][0],
            y=AXES[law][1],
            xrange=(ends[0], ends[1]),
            yrange=(lowest - 0.2, all_y.max() + 0.2),
        )
    return plots


def against_dimension(ours: pd.DataFrame, printed: pd.DataFrame) -> tuple[Plot, Plot]:
    """Our correlations and slopes beside the paper's, from rows that are indexed by d."""

    def panel(columns: list[str], label: str, yrange: tuple[float, float]) -> Plot:
        value, low, high = (ours[[column]].set_axis(["ours"], axis=1) for column in columns)
        theirs = printed[columns[:1]].set_axis(["paper"], axis=1)
        return plot(
            *lines(value, low, high, mode="lines+markers"),
            *lines(theirs, mode="lines+markers"),
            hline(1, "theorem", GREEN),
            x="dimension d",
            y=label,
            height=280,
            layout={"xaxis": {"tickvals": ours.index.tolist()}},
            yrange=yrange,
        )

    steepest = np.nanmax([1, *ours["ratio_high"], *printed["ratio"]])
    flattest = np.nanmin([0, *ours["ratio_low"]])
    return (
        panel(PEARSON, "correlation r", yrange=(np.nanmin([0, *ours["pearson_low"]]), 1.12)),
        panel(RATIO, "slope over the theorem's", yrange=(flattest, 1.12 * steepest)),
    )


def table_dots(sources: dict[str, pd.DataFrame]) -> tuple[Plot, Plot]:
    """The correlation and the slope's ratio in each row of a table, with a dot for each source."""
    return (
        dots(sources, PEARSON, vline(0), x="correlation r"),
        dots(sources, RATIO, vline(1, color=GREEN), x="slope over the theorem's"),
    )


def text_dots(scores: pd.DataFrame, label: str) -> Plot:
    """A level for each row, with a dot for each text. Columns begin with value, low and high."""
    texts = {text: scores.xs(text, level="text") for text in scores.index.unique("text")}
    lowest = np.nanmin([0, *scores.iloc[:, 1]])
    return dots(texts, list(scores.columns[:3]), vline(0), x=label, xrange=(lowest - 0.05, 1))


def line_fan(slopes: Floats, intercepts: Floats) -> Plot:
    """Straight lines of log p(w) against ‖v‖² / d."""
    rays = [
        line([0, 2], [intercept, intercept + 2 * slope], "", ORANGE, width=1.4)
        for slope, intercept in zip(slopes, intercepts, strict=True)
    ]
    return plot(*rays, vline(1, "‖v‖² = d"), x=AXES["word"][0], y=AXES["word"][1], height=280)


def error_panels(errors: Floats) -> tuple[Plot, Plot]:
    """Errors in the order given, and their histogram under a normal curve."""
    place, grid = np.linspace(0, 1, len(errors)), np.linspace(errors.min(), errors.max(), 150)
    trend = np.polyval(np.polyfit(place, errors, 1), [0, 1])
    listed = plot(
        density(place, errors, bins=50),
        line([0, 1], trend, "best line", RED),
        line([0, 1], [0, 0], "theorem", GREEN, "dash"),
        x="place in the list of pairs",
        y="error",
    )
    spread = plot(
        histogram(errors, 60, "errors"),
        line(grid, norm.pdf(grid, errors.mean(), errors.std()), "normal", RED),
        vline(0, "theorem", GREEN),
        x="error",
        y="density",
    )
    return listed, spread


def slope_trend(pulls: pd.DataFrame, printed: pd.Series) -> Plot:
    """Eq. 25's slope against d: ours with and without self-pairs, the paper's, and 1/d."""
    return plot(
        line(pulls.index, pulls["slope"], "ours", BLUE),
        points(pulls.index, pulls["slope without"], "no self-pairs", PURPLE, 9, "x"),
        line(printed.index, printed, "paper", ORANGE, "longdash"),
        line(pulls.index, 1 / pulls.index, "1/d", GREEN, "dash"),
        x="dimension d",
        y="slope of PMI on ⟨v, v′⟩",
        log="xy",
    )


def interval_curves(estimates: pd.DataFrame) -> list[Trace]:
    """A curve with error bars for each key of the first index level, against the second."""
    wide = estimates.unstack(0)
    return lines(wide["value"], wide["low"], wide["high"])


def _cloud(law: str, counts: Counts, vectors: Vectors, self_pairs: bool) -> list[Trace]:
    if law == "word":
        lengths = (vectors.scaled().array ** 2).mean(axis=1)
        return [density(lengths, counts.log_p, bins=50, unit="words")]
    pairs = observed_pairs(counts, vectors)
    if law == "pair":
        x = pairs.sum_norm / vectors.dim
        return [density(x, pairs.log_p, (x.min(), np.quantile(x, 0.9999)))]
    x = pairs.dot / vectors.dim
    cloud = [density(x, pairs.pmi)]
    if self_pairs:
        own = np.flatnonzero(pairs.i == pairs.j)
        own = own[:: len(own) // 1000 + 1]
        words = [counts.words[word] for word in pairs.i[own]]
        cloud.append(points(x[own], pairs.pmi[own], "self-pairs", PURPLE, 4, "diamond", words))
    return cloud
