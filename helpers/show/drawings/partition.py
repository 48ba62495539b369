"""Chapter 2 and its record: how Z_c narrows as words are added."""

from collections.abc import Sequence

import numpy as np

from helpers import show
from helpers.model.priors import Floats
from helpers.show.plots import Plot


def histogram(ratios: Floats) -> Plot:
    """Z_c over its median, with the tallest bar at 1 so that the axes hold still."""
    tally, edges = np.histogram(ratios, np.linspace(0.395, 1.605, 122))
    return show.plot(
        show.bars(edges[1:] - 0.005, tally / tally.max(), color=show.BLUE, width=0.01),
        x="Z_c / its median",
        y="topics (tallest bar = 1)",
        xrange=(0.4, 1.6),
        yrange=(0, 1.05),
        height=300,
    )


def spreads(sizes: Sequence[int], measured: Floats, marked: int) -> Plot:
    """The spread against the number of words, with a ring round the size ``marked``."""
    ring = measured[sizes.index(marked)]
    return show.plot(
        show.line(sizes, measured, "measured", show.BLUE, mode="lines+markers"),
        show.line(sizes, np.power(sizes, -0.5), "1/√n", show.GREEN, "dash"),
        show.points(marked, ring, color=show.INK, size=14, symbol="circle-open"),
        x="words n",
        y="spread of Z_c",
        log="xy",
        yrange=(0.002, 40),
        height=300,
    )


def margins(sizes: Sequence[int], measured: Floats, bound: Floats) -> Plot:
    """The measured margin round Z, under Chebyshev's bound."""
    return show.plot(
        show.line(sizes, measured, "measured", show.BLUE, mode="lines+markers"),
        show.line(sizes, bound, "Chebyshev", show.GREEN, "dash"),
        x="words n",
        y="margin ε",
        log="xy",
        yrange=(0.001, 200),
        height=320,
    )


def levelling_off(sizes: Sequence[int], measured: Floats, falling: Floats, lasting: float) -> Plot:
    """The deviation of log Z_c, and the sum of a variance that falls and one that lasts."""
    return show.plot(
        show.line(sizes, np.sqrt(falling), "√(r/n)", show.GREY, "dot"),
        show.line(sizes, np.sqrt(falling + lasting), "predicted", show.GREEN, "dash"),
        show.points(sizes, measured, "measured", show.BLUE),
        x="words n",
        y="standard deviation of log Z_c",
        log="xy",
        yrange=(0.01, 0.6),
        height=320,
    )
