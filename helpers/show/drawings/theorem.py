"""Chapter 5 and its record: Theorem 5's laws, on the model's probabilities and on its text."""

from typing import TYPE_CHECKING, Any

import numpy as np

from helpers import show
from helpers.model.exact import Sides
from helpers.model.priors import Floats
from helpers.show.plots import Plot
from helpers.vectors.table import Vectors

if TYPE_CHECKING:
    from helpers.text.counts import Counts

AXES = {
    "pmi": ("⟨v, v′⟩", "PMI", (-30, 45), (-2, 4)),
    "pair": ("‖v + v′‖²", "log p(w, w′)", (0, 160), (-13.5, -8)),
    "word": ("‖v‖²", "log p(w)", (5, 55), (-6.5, -4.9)),
}


def exact_pmi(sides: Sides, scale: float) -> Plot:
    """The model's PMI against Eq. 25, on axes that grow with the square of the scale."""
    ends = (-0.8 * scale**2, 0.8 * scale**2)
    return show.plot(
        show.points(sides.predicted, sides.true, "a pair", show.BLUE, 3, hoverinfo="skip"),
        show.line(ends, ends, "the theorem", show.GREEN, "dash"),
        x="⟨v, v′⟩ / d",
        y="PMI",
        xrange=ends,
        yrange=ends,
    )


def counted_law(law: str, counts: "Counts", truth: Vectors, fit: Any, intercept: float) -> Plot:
    """One law's points, with a row of ``regress`` and the theory's line through ``intercept``."""
    from helpers.claims.laws import observed_pairs  # loads numba, which the first figure can skip

    x, y, xrange, yrange = AXES[law]
    if law == "word":
        norms = (truth.select(counts.words).array ** 2).sum(axis=1)
        cloud = show.points(norms, counts.log_p, "", show.BLUE, 5)
    else:
        seen = observed_pairs(counts, truth, scale="raw")
        sides = (seen.dot, seen.pmi) if law == "pmi" else (seen.sum_norm, seen.log_p)
        cloud = show.density(*sides, xrange, yrange)
    ends = np.array(xrange)
    return show.plot(
        cloud,
        show.line(ends, fit.intercept + fit.slope * ends, "fitted", show.RED),
        show.line(ends, intercept + fit.theory_slope * ends, "the theorem", show.GREEN, "dash"),
        x=x,
        y=y,
        xrange=xrange,
        yrange=yrange,
    )


def sphere_mean(sizes: Floats, exact: Floats, dot: tuple[float, float]) -> Plot:
    """log E exp⟨x, c⟩ against ‖x‖²/d, and its Gaussian form."""
    return show.plot(
        show.line(sizes, exact, "exact", show.BLUE),
        show.line(sizes, sizes / 2, "Gaussian form", show.GREEN, "dash"),
        show.points(*dot, "", show.BLUE, 12),
        x="‖x‖² / d",
        y="log E exp⟨x, c⟩",
        xrange=(0, 20),
        yrange=(0, 10),
    )
