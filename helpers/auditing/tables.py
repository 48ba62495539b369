"""An audit's results, as a table for a terminal or a notebook."""

import html
import itertools
import textwrap
from typing import Any

import pandas as pd

from helpers.auditing.baselines import CONFIDENCE, SURE_Z

SIZES = {
    "tokens": "tokens",
    "words": "words, n",
    "tokens_per_cell": "tokens per cell",
    "min_count": "min count",
    "default_min_count": "default at this size",
    "window": "window, q",
    "nearest": "nearest distance",
    "pairs": "distinct pairs",
}
LAWS = {"pair": "Eq. 23", "word": "Eq. 24", "pmi": "Eq. 25"}
FITS = {"pearson": ".2f", "slope": ".4f", "intercept": ".2f"}
FIGURES = {  # each one's name in a table, and its format
    "beyond_frequency": ("beyond frequency", ".2f"),
    "held_out": ("the same, held out", ".2f"),
    **{
        f"{law}_{key}": (f"{name} {key.replace('pearson', 'Pearson')}", spec)
        for law, name in LAWS.items()
        for key, spec in FITS.items()
    },
    "spread": ("Z_c: sd / mean", ".3f"),
    "share_in_m": ("share of pairs in M", ".1%"),
    "violations": ("pairs that break Eq. 44", ",.0f"),
    "sure": (f"those with z above {SURE_Z}", ",.0f"),
    "error_measured": ("least error, as measured", ".2f"),
    "error_beyond_noise": (f"beyond noise, at {CONFIDENCE:.0%}", ".2f"),
}
BASELINES = {
    "frequency_only": "frequency",
    "random": "random",
    "shuffled": "shuffled",
    "shuffled_real_diagonal": "+diagonal",
}


class Report(dict[str, Any]):
    """A dict of plain values, ready for ``json.dumps``, that prints as a table."""

    def __repr__(self) -> str:
        parts = _beside_baselines, _side_by_side, _beside_the_paper, _words, _notes
        return "\n\n".join(filter(None, ("\n".join(part(self)) for part in parts)))

    def _repr_html_(self) -> str:
        """The table for a notebook, where a narrow screen must scroll it and not wrap it."""
        style = "white-space: pre; overflow-x: auto; word-wrap: normal"
        text = html.escape(repr(self))
        return f'<div class="ld"><pre style="{style}" tabindex="0">{text}</pre></div>'


def _table(rows: dict[str, dict[str, str]]) -> list[str]:
    text = pd.DataFrame(list(rows.values()), list(rows)).fillna("").to_string()
    return [line.rstrip() for line in text.splitlines()]


def _number(value: float | None, spec: str, missing: str = "not defined") -> str:
    return missing if value is None else format(value, "z" * (spec != ",") + spec)


def _cells(figure: dict[str, Any], spec: str, name: str) -> dict[str, str]:
    ends = [_number(figure[end], spec) for end in ("low", "high") if figure[end] is not None]
    return {name: _number(figure["value"], spec), "95% interval": " to ".join(ends)}


def _beside_baselines(report: Report) -> list[str]:
    rows, found = {}, report["baselines"]
    for key in filter(found["observed"].get, FIGURES):
        name, spec = FIGURES[key]
        rows[name] = _cells(found["observed"][key], spec, "this text")
        for baseline, head in BASELINES.items():
            if key in found.get(baseline, ()):
                rows[name][head] = _number(found[baseline][key]["value"], spec, "-")
    return _table(rows)


def _side_by_side(report: Report) -> list[str]:
    lines = []
    for key in ("beyond_frequency", "pmi_pearson") if report["comparison"] else ():
        name, spec = FIGURES[key]
        sets = enumerate(report["comparison"].items(), 1)
        lines += _table({f"{k} {_safe(file)}": _cells(f[key], spec, name) for k, (file, f) in sets})
    return lines and [*lines, "All on their common words. The other tables are about the last."]


def _beside_the_paper(report: Report) -> list[str]:
    printed, rows = report["paper"], {}

    def add(name: str, spec: str, ours: Any, theirs: Any, theory: Any = None) -> None:
        others = {"theory": _number(theory, spec, ""), "paper": _number(theirs, spec, "")}
        rows[name] = {"this text": _number(ours, spec)} | others

    for key, name in SIZES.items():
        spec = ",.2f" if key == "tokens_per_cell" else ","
        add(name, spec, report["corpus"][key], printed["corpus"].get(key))
    add("dimension, d", ",", report["vectors"]["dimension"], printed["vectors"]["dimension"])
    for law, key in itertools.product(LAWS, FITS):
        ours, theirs = report["regressions"][law], printed["regressions"][law]
        add(*FIGURES[f"{law}_{key}"], ours[key], theirs[key], ours.get(f"theory_{key}", 1))
    m = report["set_m"]
    add(f"M, at alpha = {m['alpha']:.1f}", ".1%", m["share"], printed["set_m"]["share"])
    return _table(rows)


def _words(report: Report) -> list[str]:
    surest = report["violations"]["surest"]
    lines = [f"{'z':>7}{'gap':>7}   the surest violations of Eq. 44"]
    for pair in surest:
        words = f"{_safe(pair['word'])} + {_safe(pair['other'])}"
        lines.append(f"{pair['z']:7.1f}{pair['gap']:7.2f}{' *'[pair['zero_diagonal']]}  {words}")
    if any(pair["zero_diagonal"] for pair in surest):
        lines.append("* A word never met itself, and counts as if it had once.")
    return lines if surest else ["No pair breaks Eq. 44."]


def _notes(report: Report) -> list[str]:
    proofs = report["certificate"]
    notes = [
        "The vectors are SN's, trained on the text that scores them, which flatters every fit "
        "but the held-out one. That trains on half of the counts and scores on the rest."
        if report["vectors"]["trained"]
        else "The vectors are as given. If trained on this text, they are flattered by every fit.",
        report["vectors"]["coverage"] + " Their mean |v|^2 is set to d.",
        "Eq. 23 is log p(w, w') on |v + v'|^2, Eq. 24 is log p(w) on |v|^2, and Eq. 25 is PMI on "
        "<v, v'>. Eq. 44 is p(w, w')^2 <= p(w, w) p(w', w'). No vectors can beat the least error.",
        "Baselines: vectors that hold only -log p(w), Gaussian vectors, "
        + (
            "the text shuffled, and the text shuffled with its real counts of repeated words."
            if "shuffled" in report["baselines"]
            else "and no shuffled text, which needs a text that fits in memory."
        ),
        "Paper: Khalife et al. (2021), SN on corpus 1; the share of M on corpus 2.",
    ]
    if proofs["allowing_for_noise"]["error"] > proofs["measured"]["error"]:
        notes.append("The error beyond noise is the larger, as only it can use a count of 0.")
    return [textwrap.fill(note, 88) for note in notes]


def _safe(word: str) -> str:
    """A word that cannot steer a terminal, in 36 columns at most."""
    shown = "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in word)
    room = 36 if shown.isascii() else 18  # other characters may be twice as wide
    return shown if len(shown) <= room else f"{shown[: room - 3]}..."
