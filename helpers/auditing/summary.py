"""The few plain sentences with which a report opens."""

from pathlib import PurePath
from typing import Any

NEARLY_FITS = 0.1  # a negative share whose interval lies below this
HOW_TO_GET_THE_CURVE = (
    "Saved counts hold one band of distances, so to see from what distance the law fits, "
    "audit the text itself."
)


def sentences(report: dict[str, Any]) -> list[str]:
    """How much was read, where the law fits, what the vectors capture, and which fit best."""
    found = [_how_much(report["corpus"]), _where(report["by_distance"]), _how_well(report)]
    if report["differences"]:
        clauses = [_which(each, short_names(report)) for each in report["differences"].values()]
        found.append(f"For {'; for '.join(clauses)}.")
    return found


def pairs_of(nearest: int, farthest: int) -> str:
    """A band of distances, in words."""
    if farthest == 1:
        return "neighbours"
    return f"words {nearest:,}{f' to {farthest:,}' if farthest > nearest else ''} apart"


def short_names(report: dict[str, Any]) -> dict[str, str]:
    """Each set of vectors, less the folders that are not needed to tell it from the others."""
    paths = {name: PurePath(name).parts for name in report["comparison"]}
    for kept in range(1, max(map(len, paths.values()), default=0) + 1):
        names = {name: "/".join(parts[-kept:]) for name, parts in paths.items()}
        if len(set(names.values())) == len(names):
            return names
    return {name: name for name in paths}


def _how_much(corpus: dict[str, Any]) -> str:
    vocabulary = f"{corpus['words']:,} words that occur at least {corpus['min_count']:,} times"
    if corpus["documents"] is None:
        return f"These counts come from {corpus['tokens']:,} tokens, and cover {vocabulary}."
    share = corpus["repeated_share"]
    amount = f"{share:.1%}" if share >= 0.001 else "under 0.1%"
    repeats = f"left out {amount} as repeated passages" if share else "found no repeated passage"
    return f"The audit read {corpus['tokens']:,} tokens, {repeats}, and kept the {vocabulary}."


def _where(curves: dict[str, Any] | None) -> str:
    if curves is None:
        return HOW_TO_GET_THE_CURVE
    rows = [row for row in curves["text"] if row["negative"] is not None]
    if not rows:
        return (
            "At no distance do its words keep company clearly enough to test the law: "
            "the text is too short, or its order is random."
        )
    first, last = rows[0], rows[-1]
    failing = [row for row in rows if not row["negative_high"] < NEARLY_FITS]
    if not failing:
        most = max(row["negative"] for row in rows)
        return (
            f"The law nearly fits at every distance that this text can test, from "
            f"{first['nearest']:,} to {last['farthest']:,}: at most {most:.0%} of the association "
            "between common words is beyond any vectors."
        )
    opening = (
        f"For {_pairs(first)}, {first['negative']:.0%} of the association between common words is "
        "beyond any vectors"
    )
    fitting = next((row for row in rows if row not in failing), None)
    if fitting is None:
        return (
            f"{opening}, and it is not surely under {NEARLY_FITS:.0%} at any distance that this "
            f"text can test, the farthest being {_pairs(last)}, with {last['negative']:.0%}."
        )
    later = [row for row in failing if row["nearest"] > fitting["nearest"]]
    limit = f", though not surely for {_pairs(later[0])}" if later else ""
    return (
        f"{opening}, but from a distance of {fitting['nearest']:,} the law nearly fits, with "
        f"{fitting['negative']:.0%} ({fitting['negative_low']:.0%} to "
        f"{fitting['negative_high']:.0%}){limit}."
    )


def _how_well(report: dict[str, Any]) -> str:
    corpus, score, about = report["corpus"], report["beyond_frequency"], report["vectors"]
    pairs = pairs_of(corpus["nearest"], corpus["window"] - 1)
    if score["pearson"] is None or score["low"] is None:
        return f"There are too few pairs of {pairs} to say what any vectors capture."
    name = next(reversed(report["comparison"]), "")
    whose = f"the vectors of {short_names(report)[name]}" if name else "your vectors"
    if about["trained"]:
        whose = "vectors trained on one half and scored on the other"
    elif name in about["centred"]:
        whose += ", centred because a language model's have no natural origin,"
    figure = (
        f"a correlation of {score['pearson']:z.2f} ({score['low']:z.2f} to {score['high']:z.2f})"
    )
    if score["low"] <= 0:
        return f"For {pairs}, {whose} show nothing beyond frequency, with {figure}."
    return (
        f"For {pairs}, {whose} capture {score['pearson'] ** 2:.0%} of the variation in PMI that "
        f"frequency leaves, with {figure}."
    )


def _which(compared: dict[str, Any], names: dict[str, str]) -> str:
    best, second, *_ = compared["scores"]
    gap = compared["behind_best"][second]
    best, second = names[best], names[second]
    if gap["low"] is None:
        return f"{_pairs(compared)}, there are too few pairs to compare the sets"
    margin = f"{gap['value']:z.3f} ({gap['low']:z.3f} to {gap['high']:z.3f})"
    if gap["low"] > 0:
        return f"{_pairs(compared)}, {best} fits best, ahead of {second} by {margin}"
    return f"{_pairs(compared)}, {best} is not surely ahead of {second}, at {margin}"


def _pairs(band: dict[str, Any]) -> str:
    return pairs_of(band["nearest"], band["farthest"])
