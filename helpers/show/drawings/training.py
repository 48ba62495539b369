"""Drawings for Chapter 8 and its page of the record."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.show.plots import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    Plot,
    Trace,
    density,
    line,
    plot,
    points,
)
from helpers.text.counts import Floats
from helpers.vectors.table import Vectors

MAPPED = 1000  # the commonest words, which the map shows


def fit_cloud(guess: Floats, log_x: Floats) -> Plot:
    """Observed against predicted log counts, with the line of a perfect fit."""
    top = float(log_x.max())
    return plot(
        density(guess, log_x, (-2, top + 2), bins=50),
        line([0, top], [0, top], "perfect fit", GREEN, "dash"),
        x="predicted log count",
        y="observed log count",
        xrange=(-2, top + 2),
        yrange=(-0.2, top + 0.2),
    )


def loss_curve(losses: list[float], now: int) -> Plot:
    """The loss after each pass, with one pass marked."""
    return plot(
        line(range(len(losses)), losses, "loss", BLUE),
        points(now, losses[now], "now", BLUE, 11),
        x="passes",
        y="loss",
        xrange=(-1, len(losses)),
        yrange=(0, 1.08 * max(losses)),
    )


def word_map(vectors: Vectors, word: str) -> Plot:
    """The words' directions in the plane where they vary most, with one word and its nearest."""
    directions = vectors.array / np.linalg.norm(vectors.array, axis=1, keepdims=True)
    directions -= directions[:MAPPED].mean(axis=0)
    components = np.linalg.svd(directions[:MAPPED], full_matrices=False).Vh
    places = directions @ components[:2].T
    low, high = places.min(axis=0) - 0.05, places.max(axis=0) + 0.1

    def marks(words: list[str], *style: Any, **more: Any) -> Trace:
        x, y = places[[vectors.index[each] for each in words]].T
        more["text"] = words
        return points(x, y, *style, **more)

    return plot(
        marks(vectors.words[:MAPPED], "", GREY, 4, opacity=0.5),
        marks(list(vectors.nearest(word, 20).index), "20 nearest", BLUE, 8, "diamond"),
        marks([word], "chosen word", INK, 13, "star", labelled=True),
        x="first principal component",
        y="second principal component",
        height=360,
        xrange=(low[0], high[0]),
        yrange=(low[1], high[1]),
    )


def partition_level(bound: pd.Series, ours: pd.Series, names: list[str], paper: float) -> Plot:
    """Z / n against the mean of ‖v‖² / d: its lower bound, our scales, and the paper's value."""
    return plot(
        line(bound.index, bound, "lower bound", GREEN, dash="dash"),
        points(ours.index, ours, "ours", BLUE, 9, text=names, labelled=True),
        points(1, paper, "paper", ORANGE, 11, "diamond"),
        x="mean ‖v‖² / d",
        y="Z / n",
        xrange=(-0.15, float(bound.index.max())),
    )
