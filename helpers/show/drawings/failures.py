"""The figures of Chapter 10 and of its record."""

import numpy as np
import pandas as pd
from scipy import stats

from helpers import show
from helpers.show.drawings.pair_cloud import LawCloud
from helpers.show.plots import Plot


def cut_off(cloud: LawCloud, kept: np.ndarray, errors: pd.Series, cut: int) -> tuple[Plot, Plot]:
    """The pairs within a rank cut-off, beside the error at every cut-off."""
    curve = show.plot(
        show.line(errors.index, errors, color=show.BLUE),
        show.points(cut, errors[cut], color=show.INK, size=10),
        x="commonest words kept",
        y="error of the PMI law",
        log="x",
        yrange=(0, 1.1 * errors.max()),
    )
    return cloud.picking(kept, cloud.law), curve


def by_text(frames: dict[str, pd.DataFrame], x: str) -> Plot:
    """Dots with intervals beside a line at 0, in a colour for each text."""
    first = next(iter(frames.values()))
    height = 140 + 50 * len(first)
    return show.dots(frames, list(first)[:3], show.vline(0, dash="solid"), x=x, height=height)


def two_sides(length: np.ndarray, doubled: np.ndarray, change: float, d: int) -> Plot:
    """Histograms of both sides of Eq. 24, one moved by ``change``, and Lemma 7's density."""
    left = np.floor(doubled.min()) - 2
    right = max(np.quantile(doubled, 0.99), 3) + 2
    edges = np.arange(left, right, 0.2) + change
    moved = show.histogram(doubled + change, edges, "2(log p + log Z)", show.PURPLE)
    moved |= {"fill": "none", "line": {"color": show.PURPLE, "width": 2.5}}
    z = np.linspace(0, 3, 121)
    return show.plot(
        show.histogram(length, np.arange(0, right, 0.1), "‖v‖²/d", show.BLUE),
        moved,
        show.line(z, d * stats.chi2.pdf(d * z, d), "Gaussian v", show.GREEN, dash="dash"),
        x="either side of Eq. 24",
        y="density",
        xrange=(left, right),
        yrange=(0, 2.7),
    )


def tails(z: np.ndarray, exact: np.ndarray, normal: np.ndarray) -> tuple[Plot, Plot]:
    """The exact tail and Lemma 7's, on a linear and on a logarithmic axis."""
    curves = (
        show.line(z, exact.clip(1e-30), "exact", show.BLUE),
        show.line(z, normal.clip(1e-30), "Lemma 7", show.GREEN, dash="dash"),
    )
    y = "P(‖v‖²/d ≥ z)"
    return (
        show.plot(*curves, x="z", y=y, yrange=(0, 1.03)),
        show.plot(*curves, x="z", y=y, yrange=(1e-12, 2), log="y"),
    )


def word_cloud(length: np.ndarray, log_p: np.ndarray, log_z: float, fit: pd.Series) -> Plot:
    """Figure 8: log frequency against squared length, with Eq. 24 and a fitted line."""
    ends = np.array([0, 1.05 * length.max()])
    xrange = 0.0, float(ends[1])
    yrange = min(log_p.min(), -log_z) - 0.5, log_p.max() + 0.5
    return show.plot(
        show.density(length, log_p, xrange, yrange, unit="words"),
        show.line(ends, ends / 2 - log_z, "Eq. 24", show.GREEN, dash="dash"),
        show.line(ends, fit["intercept"] + fit["slope"] * ends, "commonest tenth", show.RED),
        x="‖v‖² / d",
        y="log p(w)",
        xrange=xrange,
        yrange=yrange,
    )


def frequencies(log_p: np.ndarray, mean_excess: float) -> Plot:
    """Figure 10: a histogram of log frequencies, under the fitted exponential."""
    steps = np.linspace(log_p.min(), log_p.max(), 201)
    fitted = stats.expon.pdf(steps, log_p.min(), mean_excess)
    return show.plot(
        show.histogram(log_p, steps[::5], "this text"),
        show.line(steps, fitted, "exponential", show.RED),
        x="log p(w)",
        y="density",
        height=280,
    )


def rank_map(cloud: LawCloud, ranks: np.ndarray, n_words: int, title: str) -> Plot:
    """Figures 11a and 11b: the cloud, shaded by the geometric mean of the ranks in each bin."""
    box = [cloud.yrange, cloud.xrange]
    tally, y, x = np.histogram2d(cloud.y, cloud.x, 50, box)
    total, _, _ = np.histogram2d(cloud.y, cloud.x, 50, box, weights=np.log10(ranks))
    bar = {
        "title": {"text": "rank"},
        "thickness": 8,
        "outlinewidth": 0,
        "xpad": 2,
        "tickvals": [0, 1, 2, 3, 4],
        "ticktext": ["1", "10", "100", "1k", "10k"],
    }
    shades = show.trace(
        "heatmap",
        x=x,
        y=y,
        z=(total / np.where(tally > 0, tally, np.nan)).round(2),
        colorscale="Cividis",
        zmin=0,
        zmax=np.log10(n_words),
        colorbar=bar,
        hoverinfo="skip",
    )
    return cloud.panel(shades, cloud.law, title=title)
