"""A report's tables and notes as text, the same for a terminal and for a page."""

import itertools
from typing import Any

import pandas as pd

from helpers.auditing.baselines import CONFIDENCE, SURE_Z
from helpers.auditing.summary import pairs_of, short_names
from helpers.claims.distance_tables import band_name

Found = dict[str, Any]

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
    "held_out": ("beyond frequency, held out", ".2f"),
    "beyond_frequency": ("beyond frequency, all text", ".2f"),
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


def as_read(report: Found) -> list[str]:
    """What the reader made of the text, so that markup or boilerplate is seen."""
    corpus = report["corpus"]
    pairs = pairs_of(corpus["nearest"], corpus["window"] - 1)
    lines = [f"Commonest words: {' '.join(corpus['commonest'])}"]
    if corpus["excerpt"]:
        lines.append(f"A sample, with _ for a rare word and | for a stop: {corpus['excerpt']}")
    lines.append(
        f"Counted: {corpus['sightings']:,.0f} pairs of {pairs}, within a {corpus['within']}."
    )
    return [*lines, report["vectors"]["coverage"]]


def curve(report: Found) -> pd.DataFrame:
    """A row for each band of distances."""
    rows = {}
    for real, shuffled in zip(
        *(report["by_distance"][k] for k in ("text", "shuffled")), strict=True
    ):
        rows[band_name(real["nearest"], real["farthest"])] = {
            "pairs": _number(real["pairs"], ","),
            "negative share": _number(real["negative"], ".1%", "-"),
            "95% interval": _interval(real["negative_low"], real["negative_high"], ".1%"),
            "shuffled": _number(shuffled["negative"], ".1%", "-"),
            "order share": _number(real["order"], ".1%", "-"),
            "signal": _number(real["signal"], ".2f", "-"),
        }
    return _frame(rows, "distance")


def curve_note(report: Found) -> str:
    """How to read the curve."""
    return (
        f"The negative share is the part of PMI among the {report['by_distance']['words']:,} "
        "commonest words that no vectors can fit. Shuffling the words of each document keeps its "
        "topic and destroys its grammar. A share is left out where the text is too thin to tell "
        "signal from noise. A small share is necessary for the law, and does not prove it."
    )


def worst_pairs(report: Found) -> pd.DataFrame:
    """The pairs that the vectors fit worst, and why."""
    rows = {}
    for pair in report["worst_pairs"]:
        rows[f"{pair['word']} {pair['other']}"] = {
            "seen": _number(pair["seen"], ",.0f"),
            "by chance": _number(pair["expected"], ",.1f"),
            "PMI": _number(pair["pmi"], ".1f"),
            "<v, v'>": _number(pair["dot"], ".0f"),
            "fitted PMI": _number(pair["fitted"], ".1f"),
            "in order": _number(pair["forward"], ",", "-"),
            "reversed": _number(pair["backward"], ",", "-"),
            "why": _why(pair),
        }
    return _frame(rows, "pair")


def _why(pair: Found) -> str:
    if pair["miss"] < 0:
        return "kept apart"
    one_way = pair["forward"] is not None and pair["forward"] > 9 * pair["backward"]
    return "a phrase" if one_way else "drawn together"


def differences(report: Found) -> pd.DataFrame:
    """The sets of vectors from the best down, near and far."""
    rows = []
    for compared in report["differences"].values():
        for name, score in compared["scores"].items():
            gap = compared["behind_best"].get(name)
            rows.append(
                {
                    "vectors": short_names(report)[name],
                    "distance": band_name(compared["nearest"], compared["farthest"]),
                    "beyond frequency": _number(score["value"], ".3f"),
                    "behind the best": _number(gap["value"], ".3f") if gap else "",
                    "95% interval": _interval(gap["low"], gap["high"], ".3f") if gap else "",
                }
            )
    return pd.DataFrame(rows).set_index("vectors")


def beside_baselines(report: Found) -> pd.DataFrame:
    """Each check with its interval, and what it gives where there is nothing to find."""
    rows, found = {}, report["baselines"]
    for key in filter(found["observed"].get, FIGURES):
        name, spec = FIGURES[key]
        figure = found["observed"][key]
        rows[name] = {
            "this text": _number(figure["value"], spec),
            "95% interval": _interval(figure["low"], figure["high"], spec),
        }
        for baseline, head in BASELINES.items():
            if key in found.get(baseline, ()):
                rows[name][head] = _number(found[baseline][key]["value"], spec, "-")
    frame = _frame(rows, "check")
    return frame.filter(["this text", "95% interval", *BASELINES.values()])


def beside_the_theory(report: Found) -> pd.DataFrame:
    """The regressions beside the theory, and beside the paper if it used this setting."""
    printed, rows = report["paper"], {}

    def add(name: str, spec: str, ours: Any, theirs: Any, theory: Any = None) -> None:
        rows[name] = {"this text": _number(ours, spec), "theory": _number(theory, spec, "")}
        if printed["same_setting"]:
            rows[name]["paper"] = _number(theirs, spec, "")

    for key, name in SIZES.items():
        spec = ",.2f" if key == "tokens_per_cell" else ","
        add(name, spec, report["corpus"][key], printed["corpus"].get(key))
    add("dimension, d", ",", report["vectors"]["dimension"], printed["vectors"]["dimension"])
    for law, key in itertools.product(LAWS, FITS):
        ours, theirs = report["regressions"][law], printed["regressions"][law]
        add(*FIGURES[f"{law}_{key}"], ours[key], theirs[key], ours.get(f"theory_{key}", 1))
    set_m = report["set_m"]
    add(f"M, at alpha = {set_m['alpha']:.1f}", ".1%", set_m["share"], printed["set_m"]["share"])
    return _frame(rows, "figure")


def notes(report: Found) -> list[str]:
    """What is needed to read the last two tables."""
    proofs, vectors = report["certificate"], report["vectors"]
    found = [
        "The vectors are SN's, trained on this text, which flatters every fit but the held-out one."
        if vectors["trained"]
        else "If the vectors were trained on this text, every fit flatters them.",
        "Their mean |v|^2 is set to d. Eq. 23 is log p(w, w') on |v + v'|^2, Eq. 24 is log p(w) on "
        "|v|^2, and Eq. 25 is PMI on <v, v'>. Eq. 44 is p(w, w')^2 <= p(w, w) p(w', w'). "
        "No vectors can beat the least error.",
        "Baselines: vectors that hold only -log p(w), Gaussian vectors, "
        + (
            "the text shuffled, and the text shuffled with its real counts of repeated words."
            if "shuffled" in report["baselines"]
            else "and no shuffled text, which needs a text that fits in memory."
        ),
    ]
    if vectors["centred"]:
        found.append("A language model's vectors have no natural origin, so they were centred.")
    if report["comparison"]:
        found.append("All sets are cut to their common words. These tables are about the last.")
    if report["paper"]["same_setting"]:
        found.append("Paper: Khalife et al. (2021), SN on corpus 1; the share of M on corpus 2.")
    if proofs["allowing_for_noise"]["error"] > proofs["measured"]["error"]:
        found.append("The error beyond noise is the larger, as only it can use a count of 0.")
    return found


def made_with(report: Found) -> str:
    """The options and versions."""
    names = "min_count", "window", "nearest", "within", "close_gaps", "weighting", "diagonal"
    options = {name: report["corpus"][name] for name in names} | {"seed": report["seed"]}
    settings = (report.get("inputs", {}) | options).items()
    return (
        f"Options: {', '.join(f'{name} = {value}' for name, value in settings)}. "
        f"Versions: {', '.join(map(' '.join, report['versions'].items()))}."
    )


def _frame(rows: dict[str, dict[str, str]], key: str) -> pd.DataFrame:
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name=key)).fillna("")


def _number(value: float | None, spec: str, missing: str = "not defined") -> str:
    if value is None:
        return missing
    return format(value, spec if spec == "," else f"z{spec}")


def _interval(low: float | None, high: float | None, spec: str) -> str:
    return "" if None in (low, high) else f"{_number(low, spec)} to {_number(high, spec)}"
