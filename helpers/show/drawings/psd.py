"""The figures of Chapter 12 and of its record."""

from typing import Any

import numpy as np
import pandas as pd

from helpers import show
from helpers.claims.psd import SURE
from helpers.claims.spectrum import Spectrum
from helpers.show.plots import Plot, Trace
from helpers.text.counts import Counts

ARROW = {"size": [0, 13], "symbol": "arrow", "angleref": "previous"}
SHIFTS = np.linspace(-20, 0, 201)


def pair_entries(counts: Counts, word: str, other: str) -> np.ndarray:
    """The PMI of each word with itself, then of the two. What never occurs is counted once."""
    entries = []
    for a, b in (word, word), (other, other), (word, other):
        seen = max(counts[a, b], 2 if a == b else 1)
        entries.append(counts.pmi_of(counts.index[a], counts.index[b], seen))
    return np.array(entries)


def first_shift(entries: np.ndarray) -> float:
    """A shift at which two words' vectors are long enough to see."""
    return float(np.clip(min(entries[:2]) - 5, SHIFTS[0], SHIFTS[-1]))


def two_words(entries: np.ndarray, beta: float) -> tuple[Plot, Plot, str]:
    """The plane of two words' vectors, and the cosine that their ``pair_entries`` demand."""
    traces, text = _plane(*(entries - beta))
    plane = show.plot(
        *traces,
        x="along v",
        y="across v",
        xrange=(-5, 8),
        yrange=(-0.6, 7),
        equal=True,
        height=310,
    )
    first, second, shared = entries[:, None] - SHIFTS
    possible = np.minimum(first, second) > 0
    cosines = shared[possible] / np.sqrt(first[possible] * second[possible])
    curve = show.plot(
        show.line(SHIFTS[possible], cosines, color=show.BLUE),
        show.hline(1, "largest possible", show.GREEN),
        show.hline(-1, "least possible", show.GREEN),
        show.vline(beta),
        x="shift β",
        y="cosine required",
        xrange=(-20.5, 0.5),
        yrange=(-1.3, 3),
        height=310,
    )
    return plane, curve, text


def _plane(first: float, second: float, shared: float) -> tuple[list[Trace], str]:
    """An arrow for v, a circle for the length of v′, and a line for their scalar product.

    What does not exist is hidden and not left out, so that the page can show it for other words.
    """
    possible = bool(min(first, second) > 0)
    length, radius = np.sqrt([first, second]) if possible else (1, 1)
    along = shared / length
    cosine = along / radius
    exists = possible and bool(abs(cosine) <= 1 + 1e-9)
    turn = np.linspace(0, np.pi, 61)
    traces = [
        _arrow(length, 0, "v", show.INK),
        show.line(radius * np.cos(turn), radius * np.sin(turn), "right length", show.BLUE),
        show.line([along, along], [0, 7], "right product", show.RED, dash="dot"),
        _arrow(along, radius * np.sqrt(max(0, 1 - cosine**2)), "v′", show.GREEN),
        show.points([0], [0], color=show.INK),
    ]
    shown = [possible, possible, possible, exists, not possible]
    traces = [trace | {"visible": flag} for trace, flag in zip(traces, shown, strict=True)]
    if not possible:
        return traces, "At this β a squared length would not be positive."
    text = f"The cosine would have to be {cosine:.2f}."
    if exists:
        return traces, f"{text} Such vectors exist."
    off_chart = "" if -5 <= along <= 8 else " The line is off the chart."
    return traces, f"{text} No angle has that.{off_chart}"


def _arrow(x: float, y: float, name: str, color: str) -> Trace:
    return show.line([0, x], [0, y], name, color, mode="lines+markers", marker=ARROW)


def counterexamples(chances: dict[str, Any]) -> pd.DataFrame:
    """A table, per million, from each pair's p(w, w′), p(w, w) and p(w′, w′)."""
    together, first, second = 1e6 * np.array(list(chances.values())).T
    columns = {"seen": together, "allowed": np.sqrt(first * second)}
    columns |= {"w twice": first, "w′ twice": second}
    return pd.DataFrame(columns, pd.Index(chances, name="w + w′"))


def estimates(rows: pd.DataFrame, x: str) -> Plot:
    """A dot and an interval for each row, beside a line at 0."""
    names = [name.replace(", ", ",<br>") for name in rows.index]
    axis = {"labelalias": dict(zip(rows.index, names, strict=True)), "autorange": "reversed"}
    return show.plot(
        show.intervals(rows),
        show.vline(0),
        x=x,
        y="",
        height=80 + 45 * len(rows),
        layout={"yaxis": axis},
    )


def axis_ends(pmi: np.ndarray, words: list[str], axis: np.ndarray, each: int = 6) -> Plot:
    """The PMI among the words at the two ends of an axis, with the diagonal left blank."""
    order = np.argsort(-axis * np.sign(axis[0]))
    each = min(each, len(words) // 2)
    ends = np.append(order[:each], order[-each:])
    block = pmi[np.ix_(ends, ends)].round(1)
    np.fill_diagonal(block, np.nan)
    names = [words[k] for k in ends]
    shades = show.trace(
        "heatmap",
        x=names,
        y=names,
        z=block,
        zmin=-3,
        zmax=3,
        colorscale=[[0, show.RED], [0.5, "rgba(160,160,160,0.15)"], [1, show.BLUE]],
        colorbar={"title": {"text": "PMI"}, "thickness": 8, "outlinewidth": 0, "xpad": 2},
        xgap=1,
        ygap=1,
        hoverongaps=False,
        hovertemplate="%{y} + %{x}: %{z:.1f}<extra></extra>",
    )
    rule = {"type": "line", "line": {"color": show.INK, "width": 1.5}}
    middle, last = each - 0.5, 2 * each - 0.5
    named = {"type": "category", "dtick": 1, "showgrid": False}
    return show.plot(
        shades,
        {"shape": rule | {"x0": middle, "x1": middle, "y0": -0.5, "y1": last}},
        {"shape": rule | {"y0": middle, "y1": middle, "x0": -0.5, "x1": last}},
        x="its neighbour",
        y="word",
        equal=True,
        height=400,
        layout={"xaxis": named | {"tickangle": -90}, "yaxis": named | {"autorange": "reversed"}},
    )


def shifted_eigenvalues(values: np.ndarray, restricted: np.ndarray) -> Plot:
    """The eigenvalues of the shifted table, beside those on weights that sum to zero."""
    ranks = np.arange(1, len(values) + 1)
    extent = 1.6 * np.abs(restricted).max()
    return show.plot(
        show.points(ranks[:-1], restricted, "on y ⟂ 1", show.RED, symbol="x", size=6),
        show.points(ranks, values, "M − β11ᵀ", show.BLUE, size=5),
        x="rank, from the smallest",
        y="eigenvalue",
        yrange=(-extent, extent),
    )


def scores_above(scores: dict[str, np.ndarray]) -> Plot:
    """How many violations each text has above each z. The scores come in falling order."""
    highest = max(z.max(initial=10) for z in scores.values())
    levels = np.geomspace(0.3, 1.1 * highest, 80)
    above = pd.DataFrame({text: np.searchsorted(-z, -levels) for text, z in scores.items()}, levels)
    return show.plot(
        *show.lines(above.replace(0, np.nan)),
        show.vline(SURE),
        x="score z",
        y="pairs above it",
        log="xy",
        xrange=(levels[0], levels[-1]),
        yrange=(0.8, 1.5 * max(10, above.max(axis=None))),
    )


def spectra(ends: dict[str, Spectrum]) -> Plot:
    """Figure 12: the positive and the negative branch of each text's eigenvalues."""
    curves = []
    for text, (smallest, largest) in ends.items():
        ranks = np.arange(1, len(smallest) + 1)
        x, y = np.r_[ranks, np.nan, ranks], np.r_[largest, np.nan, smallest]
        curves.append(show.line(x, y, text, *show.STYLES[text]))
    return show.plot(
        *curves, x="rank, from either end", y="eigenvalue on y ⟂ 1", log="x", height=380
    )


def axis_scores(scores: pd.DataFrame) -> Plot:
    """Each text's held-out score against the number of words, with intervals."""
    wide = scores.unstack("text", sort=False)
    return show.plot(
        *show.lines(wide["value"], wide["low"], wide["high"]),
        x="commonest words used",
        y="yᵀMy on the other half",
        height=420,
    )
