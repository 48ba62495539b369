"""The parts of a report that repeat the paper's own checks, and the paper's figures for them."""

from typing import Any

import numpy as np

from helpers.auditing import baselines
from helpers.claims.laws import regress
from helpers.claims.psd import certified_error, psd_violations
from helpers.claims.set_m import ALPHA_BELOW_SHIFT, share_in_m, shift
from helpers.study import paper
from helpers.text.counts import Counts
from helpers.vectors.partition import log_mean_partition
from helpers.vectors.table import Vectors

SUREST = 5  # violations that are listed
PAPERS_COUNTING = {"nearest": 1, "within": "sentence", "weighting": "flat"}


def of_vectors(counts: Counts, vectors: Vectors, seed: int) -> dict[str, Any]:
    """The partition function (Eq. 4) and the three regressions (Eqs. 23 to 25)."""
    array = vectors.scaled().array
    discourses, gaussian = baselines.draws(vectors, seed)
    log_z = log_mean_partition(array, discourses)
    fits = regress(counts, vectors)
    fits["theory_intercept"] = np.array([-2, -1, 0]) * log_z
    return {
        "partition": {
            "log_z": log_z,
            "spread": baselines.spread(array, discourses).value,
            "gaussian_spread": baselines.spread(gaussian, discourses).value,
        },
        "regressions": fits.to_dict("index"),
    }


def of_text(counts: Counts) -> dict[str, Any]:
    """The set M (Eq. 37), the violations of Eq. 44, and the error that no vectors can avoid."""
    broken = psd_violations(counts)
    levels = {"measured": None, "allowing_for_noise": baselines.CONFIDENCE}
    return {
        "set_m": {
            "alpha": shift(counts) - ALPHA_BELOW_SHIFT,
            "epsilon": 1,
            "share": share_in_m(counts),
        },
        "violations": {
            "pairs": len(broken),
            "sure": (broken["z"] > baselines.SURE_Z).sum(),
            "surest": broken.head(SUREST).to_dict("records"),
        },
        "certificate": {
            name: certified_error(counts, level)._asdict() | {"confidence": level}
            for name, level in levels.items()
        },
    }


def as_printed(counts: Counts, dim: int) -> dict[str, Any]:
    """The paper's figures for SN on its corpus 1, at the window and dimension nearest to ours."""
    printed = paper()
    prose, fits = printed["numbers_in_prose"], {}
    same_setting = PAPERS_COUNTING.items() <= counts.options.items()
    for law, table in {"pair": "table2", "word": "table3", "pmi": "table4"}.items():
        rows = [row for row in printed[table] if row.get("corpus", 1) == 1]
        rows = [row for row in rows if row.get("regression") != "partial"]
        nearest = min(rows, key=lambda row: (abs(row["q"] - counts.window), abs(row["d"] - dim)))
        fits[law] = {key: nearest[key] for key in ("pearson", "slope", "intercept")}
        same_setting &= (nearest["q"], nearest["d"]) == (counts.window, dim)
    words, tokens = (printed["table1"][0][key] for key in ("vocabulary", "tokens"))
    return {
        "same_setting": same_setting,
        "corpus": {
            "tokens": tokens,
            "words": words,
            "tokens_per_cell": tokens / words**2,
            "min_count": prose["min_count"],
            "window": nearest["q"],
        },
        "vectors": {"dimension": nearest["d"]},
        "regressions": fits,
        "set_m": {"share": prose["M_corpus2"]["share_of_observed_pairs"]},
    }
