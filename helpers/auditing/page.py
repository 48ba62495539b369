"""A report with its figures, for a notebook or an HTML file."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from helpers import show
from helpers.auditing import tables
from helpers.claims.residuals import WELL_SEEN
from helpers.errors import one_of
from helpers.show.drawings.distance import share_curves
from helpers.show.markup import escaped
from helpers.show.plots import Plot

HEADINGS = {
    "summary": "",
    "text": "The text, as it was read",
    "distance": "At what distance does the law fit?",
    "vectors": "How well do the vectors fit?",
    "pairs": "The pairs that they fit worst",
    "details": "The paper's checks",
}


def show_report(report: dict[str, Any], pairs: pd.DataFrame, parts: Sequence[str]) -> None:
    """Show the parts that are named, or else all of them under their headings."""
    for part in parts or HEADINGS:
        heading = HEADINGS[one_of("A part", part, HEADINGS)]
        if part == "distance" and not report["by_distance"]:
            continue
        if heading and not parts:
            show.html(f"<h2>{heading}</h2>", heading)
        match part:
            case "summary":
                _lines(report["summary"])
            case "text":
                _lines(tables.as_read(report))
            case "distance":
                _distance(report)
            case "vectors":
                _vectors(report, pairs)
            case "pairs":
                _pairs(report)
            case "details":
                _details(report)


def _lines(lines: list[str]) -> None:
    paragraphs = "".join(f"<p>{escaped(line)}</p>" for line in lines)
    show.html(f'<div class="ld-note">{paragraphs}</div>', "\n".join(lines))


def _typeset(table: pd.DataFrame) -> pd.DataFrame:
    """A terminal's table, with true minus signs and a column for each end of an interval."""
    table = table.replace({"^-$": "–", "(^| )-": r"\1−"}, regex=True)
    if "95% interval" in table:
        place = table.columns.get_loc("95% interval")
        ends = table.pop("95% interval").str.partition(" to ")
        table.insert(place, "low", ends[0])
        table.insert(place + 1, "high", ends[2])
    return table


def _distance(report: dict[str, Any]) -> None:
    names = {"text": "this text", "shuffled": "each document shuffled"}
    curves = {
        name: pd.DataFrame(report["by_distance"][k], dtype=float) for k, name in names.items()
    }
    show.figure(
        share_curves(curves),
        caption=f"{tables.curve_note(report)} The bars are 95% intervals.",
        alt="The negative share against distance, for this text and for its shuffled documents.",
    )
    caption = "The order share depends on which word comes first. The signal is a typical PMI."
    show.table(_typeset(tables.curve(report)), caption, fold="The numbers")


def _vectors(report: dict[str, Any], pairs: pd.DataFrame) -> None:
    if len(pairs):
        trained = " The vectors were trained on these very pairs." * report["vectors"]["trained"]
        show.figure(
            _cloud(pairs, pd.DataFrame(report["worst_pairs"])),
            caption="Pairs of common words that chance alone would bring together a few times. "
            f"Under the law they would lie on a line. Crosses are the worst pairs.{trained}",
            alt="A cloud of pairs of words around a line, with ten crosses far from it.",
        )
    if report["differences"]:
        caption = "Each set's score, and its paired difference from the best, with a 95% interval."
        show.table(_typeset(tables.differences(report)), caption)


def _cloud(pairs: pd.DataFrame, worst: pd.DataFrame) -> Plot:
    well_seen = pairs["expected"] >= WELL_SEEN
    drawn = pairs[well_seen] if well_seen.sum() > 100 else pairs
    both = pd.concat([drawn, worst])
    ends = both.iloc[[both["dot"].argmin(), both["dot"].argmax()]]
    names = np.array(worst["word"] + " " + worst["other"])
    return show.plot(
        show.density(drawn["dot"], drawn["pmi"]),
        show.line(ends["dot"], ends["fitted"], "fitted line", show.GREEN, "dash"),
        show.points(worst["dot"], worst["pmi"], "worst pairs", show.RED, 9, "x", names),
        x="scalar product ⟨v, v′⟩",
        y="PMI",
        height=380,
    )


def _pairs(report: dict[str, Any]) -> None:
    if report["worst_pairs"]:
        show.table(
            _typeset(tables.worst_pairs(report)),
            "“Fitted PMI” is what the scalar product predicts. A scalar product is the same in "
            "either order, so it has no room for a phrase that runs one way.",
        )


def _details(report: dict[str, Any]) -> None:
    caption = "A figure says something about language only where it differs from its baselines."
    caption += " Low and high end a 95% interval."
    show.table(_typeset(tables.beside_baselines(report)), caption)
    caption = "The fewer tokens per cell, the more a fit describes which pairs happened to be seen."
    show.table(_typeset(tables.beside_the_theory(report)), caption)
    _lines([*tables.notes(report), tables.made_with(report)])
