"""Drawings for Chapter 7."""

import numpy as np
import pandas as pd

from helpers.show.plots import BLUE, GREEN, ORANGE, Plot, Trace, line, lines, plot
from helpers.text.corpus import Corpus

Places = list[tuple[int, int]]


def window_arcs(words: list[str], pairs: Places, closer: Places) -> Plot:
    """A row of words with an arc for each pair. Those not in ``closer`` stand out."""
    ticks = {"tickvals": list(range(len(words))), "ticktext": words, "tickangle": 0}
    ticks |= {"tickfont": {"size": 13}, "showgrid": False, "zeroline": False}
    return plot(
        _arcs([pair for pair in pairs if pair not in closer], "q − 1 apart", ORANGE),
        _arcs(closer, "closer", BLUE),
        x="the text, in order",
        y="",
        xrange=(-0.4, len(words) - 0.6),
        yrange=(0, 3.2),
        height=230,
        layout={"xaxis": ticks, "yaxis": {"visible": False}, "margin": {"l": 5}},
    )


def zipf_plot(corpus: Corpus) -> Plot:
    """Each word's count against its rank, beside a line of slope −1."""
    ranks = np.unique(np.geomspace(1, len(corpus.words), 200).round().astype(int))
    heights = corpus.word_counts[ranks - 1]
    zipf = np.exp(np.log(heights * ranks).mean()) / ranks
    return plot(
        line(ranks, heights, "this text", BLUE, text=np.take(corpus.words, ranks - 1)),
        line(ranks, zipf, "Zipf's law", GREEN, dash="dash"),
        x="rank of the word",
        y="count",
        log="xy",
    )


def filling_plot(shares: pd.DataFrame) -> Plot:
    """The share of pairs that occur against the size of the vocabulary, a curve for each column."""
    return plot(
        *lines(shares),
        x="commonest words kept",
        y="share of pairs ever seen",
        log="x",
        yrange=(0, 1.03),
    )


def _arcs(pairs: Places, name: str, color: str) -> Trace:
    turn = np.append(np.linspace(0, np.pi, 25), np.nan)
    x = [(a + b) / 2 - (b - a) / 2 * np.cos(turn) for a, b in pairs]
    y = [(b - a) / 2 * np.sin(turn) for a, b in pairs]
    return line(np.ravel(x), np.ravel(y), name if pairs else "", color, hoverinfo="skip")
