"""The figures of Chapter 11 and of its record."""

import numpy as np
import pandas as pd
from scipy import stats

from helpers import show
from helpers.claims.set_m import Surprises
from helpers.claims.shapes import Shape
from helpers.show.drawings.pair_cloud import Cloud, LawCloud
from helpers.show.plots import Plot


class MapOfM:
    """Where M lies among the two surprises, and where its pairs land beside the PMI law."""

    def __init__(self, words: list[str], pairs: Surprises, predicted: np.ndarray) -> None:
        self.words, self.pairs = words, pairs
        self.rule = Cloud(pairs.alone, pairs.given, "surprise of w alone", "surprise next to w′")
        self.law = LawCloud(predicted, pairs.pmi)

    def showing(self, alpha: float, epsilon: float) -> tuple[Plot | str | pd.DataFrame, ...]:
        """Both panels, the size of M, and its members of highest, middle and lowest PMI."""
        inside = np.flatnonzero(self.pairs.in_m(alpha, epsilon))
        beta = alpha + epsilon + 1
        right, bottom = max(self.rule.xrange[1], beta), self.rule.yrange[0]
        edge = show.line([beta, beta, right], [bottom, alpha, alpha], "edge of M", show.INK)
        floor = show.hline(1 + epsilon, "floor", show.RED, "dot")
        panels = (
            self.rule.picking(inside, edge, scale=False),
            self.law.picking(inside, self.law.law, floor),
        )
        if not len(inside):
            if beta >= self.pairs.alone.max():
                return *panels, "M is empty, because no word is rare enough. Lower α or ε."
            return *panels, "M is empty, because no rare word is so unsurprising. Raise α."
        share = len(inside) / len(self.pairs.seen)
        places = np.unique([0, len(inside) // 2, len(inside) - 1])
        examples = inside[np.argpartition(-self.law.y[inside], places)[places]]
        size = f"M has {len(inside):,} pairs, {share:.1%} of those observed."
        return *panels, size, listing(self.words, self.pairs, self.law.x, examples)


def listing(
    words: list[str], pairs: Surprises, predicted: np.ndarray, places: np.ndarray
) -> pd.DataFrame:
    """The pairs at some places, spelt out."""
    columns = {
        "w": [words[k] for k in pairs.word[places]],
        "w′": [words[k] for k in pairs.other[places]],
        "count": pairs.seen[places],
        "PMI": pairs.alone[places] - pairs.given[places],
        "⟨v, v′⟩/d": predicted[places],
    }
    return pd.DataFrame(columns)


def ceiling_chances(chances: pd.DataFrame) -> Plot:
    """Curves of the chance that the longest vector passes a height, against the dimension."""
    return show.plot(
        *show.lines(chances),
        x="dimension d",
        y="chance of passing z",
        log="x",
        xrange=(chances.index.min(), chances.index.max()),
        yrange=(0, 1.03),
    )


def attested(shares: dict[str, pd.DataFrame], which: str) -> tuple[Plot, str]:
    """Each text's share of pairs in a set, as more sightings are asked for."""
    rows = {text: frame.loc[which] for text, frame in shares.items()}
    value, low, high = (
        100 * pd.DataFrame({text: row[column] for text, row in rows.items()})
        for column in ("share", "low", "high")
    )
    panel = show.plot(
        *show.lines(value, low, high, mode="lines+markers"),
        x="pairs seen at least this often",
        y="share in the set (%)",
        log="x",
        layout={"xaxis": {"tickvals": list(value.index)}},
    )
    sizes = "; ".join(f"{text} {row.loc[5, 'members']:,.0f}" for text, row in rows.items())
    return panel, f"Members seen at least 5 times: {sizes}."


def word_shape(excess: np.ndarray, fit: Shape, threshold: float) -> Plot:
    """The share of words above each frequency, beside the exponential's straight line."""
    ranks = np.unique(np.geomspace(1, len(excess), 150).round().astype(int))
    shown = np.sort(excess)[::-1][ranks - 1]
    return show.plot(
        show.line(shown, ranks / len(excess), "this text", show.BLUE),
        show.line(shown, np.exp(-shown / fit.mean), "exponential", show.RED, dash="dot"),
        show.vline(threshold),
        x="s − f(w)",
        y="share of words this common",
        log="y",
        xrange=(0, shown[0] + 0.2),
        yrange=(0.5 / len(excess), 1.5),
    )


def pair_shape(values: np.ndarray, fit: Shape, span: tuple[float, float]) -> Plot:
    """A histogram of conditional surprise, under the fitted bell."""
    smooth = np.linspace(*span, 136)
    bell = stats.norm.pdf(smooth, fit.mean, fit.deviation)
    return show.plot(
        show.histogram(values, smooth[::3], "this text"),
        show.line(smooth, bell, "normal", show.RED, dash="dot"),
        x="f(w | w′)",
        y="density",
    )
