"""A cloud of pairs of words, some of which are picked out. Chapters 10 and 11 both draw one."""

import numpy as np

from helpers import show
from helpers.show.plots import Plot, Trace

FLAT_GREY = {"colorscale": [[0, show.GREY], [1, show.GREY]], "opacity": 0.22, "showscale": False}


class Cloud:
    """Millions of points on fixed axes, binned once for all the states of a slider."""

    def __init__(self, x: np.ndarray, y: np.ndarray, x_label: str, y_label: str) -> None:
        self.x, self.y = x, y
        self.x_label, self.y_label = x_label, y_label
        self.xrange = float(x.min()) - 0.3, float(x.max()) + 0.3
        self.yrange = float(y.min()) - 0.3, float(y.max()) + 0.3
        self.backdrop = show.density(x, y, self.xrange, self.yrange) | FLAT_GREY

    def picking(self, kept: np.ndarray, *marks: Trace, scale: bool = True) -> Plot:
        """The kept points shaded by their number, over the rest in grey."""
        shaded = show.density(self.x[kept], self.y[kept], self.xrange, self.yrange)
        return self.panel(self.backdrop, shaded | {"showscale": scale}, *marks)

    def panel(self, *traces: Trace, title: str = "") -> Plot:
        """Any traces on the cloud's axes."""
        return show.plot(
            *traces,
            x=self.x_label,
            y=self.y_label,
            xrange=self.xrange,
            yrange=self.yrange,
            title=title,
        )


class LawCloud(Cloud):
    """PMI against what the vectors predict, with the line of Eq. 25."""

    def __init__(self, predicted: np.ndarray, pmi: np.ndarray) -> None:
        super().__init__(predicted, pmi, "⟨v, v′⟩ / d", "PMI")
        self.law = show.line(self.xrange, self.xrange, "the PMI law", show.GREEN, dash="dash")
