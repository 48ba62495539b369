"""Compute an audit."""

import json
import warnings
from typing import Any

import numpy as np

from helpers.auditing import baselines
from helpers.auditing.report import Report
from helpers.claims.frequency import beyond_frequency
from helpers.claims.laws import coverage, regress
from helpers.claims.psd import certified_error, psd_violations
from helpers.claims.set_m import ALPHA_BELOW_SHIFT, shift
from helpers.errors import InputError, whole
from helpers.model.controls import with_diagonal
from helpers.study import paper
from helpers.text.cooccurrence import count_pairs
from helpers.text.corpus import Corpus, default_min_count
from helpers.text.counts import Counts
from helpers.vectors.partition import log_mean_partition
from helpers.vectors.table import Vectors
from helpers.vectors.training import train_sn

VERSION = 1  # of the report's keys and their meanings
SUREST = 5
MOST_SHUFFLED = 250_000_000  # tokens, since shuffling holds the text in memory


def audit(
    text: Corpus | Counts,
    vectors: Vectors | dict[str, Vectors] | None = None,
    window: int | None = None,
    seed: int = 0,
    **counting: Any,
) -> Report:
    """Check a text and its vectors against Eqs. 4, 23 to 25, 37 and 44, beside baselines.

    Parameters
    ----------
    text
        A corpus, or its counts.
    vectors
        By default, SN vectors in 50 dimensions are trained on the text. Several, by name, are
        compared on the words that all have, and the rest of the report is about the last.
    window
        The window's length q: by default 2, or that of the counts.
    seed
        Fixes the training, the baselines, and the 1,000 discourses at which Z_c is measured.
    **counting
        Further options of ``count_pairs``, such as ``nearest`` and ``within``.

    Returns
    -------
    dict
        It prints as a table. Its keys are ``version``, ``seed``, ``corpus``, ``vectors``,
        ``partition``, ``regressions``, ``beyond_frequency``, ``set_m``, ``violations``,
        ``certificate``, ``paper``, ``baselines`` and ``comparison``. What is not defined is None.

    Examples
    --------
    >>> import helpers as h
    >>> report = audit(h.read_corpus([["new", "york"]] * 20 + [["new", "new"], ["york", "york"]]))
    >>> report["corpus"]["tokens"], report["violations"]["pairs"]
    (44, 1)
    """
    seed, trained = whole("seed", seed, 0), vectors is None
    given = _on_common_words(text, vectors)
    counts = _counted(text, counting | ({} if window is None else {"window": window}))
    lone = vectors if isinstance(vectors, Vectors) else None  # all its words, for a hint on case
    vectors = train_sn(counts, seed=seed) if trained else list(given.values())[-1]
    covered = coverage(counts.words, lone or vectors)
    if len(vectors) < len(counts.words):
        warnings.warn(covered, stacklevel=2)

    def measured(counts: Counts, vectors: Vectors) -> baselines.Figures:
        held_out = baselines.of_training(counts, seed) if trained else {}
        return held_out | baselines.of_vectors(counts, vectors, seed) | baselines.of_text(counts)

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The vectors cover")
        fits, score = regress(counts, vectors), beyond_frequency(counts, vectors)
        compared = {name: baselines.of_vectors(counts, given[name], seed) for name in given if name}
        figures = measured(counts, vectors)
        found = {"observed": figures} | baselines.of_empty_vectors(counts, vectors, seed)
        if isinstance(text, Corpus) and text.n_tokens <= MOST_SHUFFLED:
            mixed = count_pairs(text.shuffled(seed), counts.window, **counts.options)
            found["shuffled"] = measured(mixed, train_sn(mixed, seed=seed) if trained else vectors)
            found["shuffled_real_diagonal"] = baselines.of_text(with_diagonal(mixed, counts))
    discourses, gaussian = baselines.draws(vectors, seed)
    log_z = log_mean_partition(vectors.scaled().array, discourses)
    fits["theory_intercept"] = np.array([-2, -1, 0]) * log_z
    broken = psd_violations(counts)
    proofs = {"measured": None, "allowing_for_noise": baselines.CONFIDENCE}
    report = {
        "version": VERSION,
        "seed": seed,
        "corpus": {
            "tokens": counts.n_tokens,
            "words": len(counts.words),
            "tokens_per_cell": counts.tokens_per_cell,
            "min_count": text.min_count if isinstance(text, Corpus) else counts.word_counts[-1],
            "default_min_count": default_min_count(counts.n_tokens),
            "window": counts.window,
            "nearest": counts.nearest,
            "within": counts.within,
            "pairs": counts.lower.nnz,
        },
        "vectors": {
            "trained": trained,
            "dimension": vectors.dim,
            "words": len(vectors),
            "coverage": covered,
        },
        "partition": {
            "log_z": log_z,
            "spread": figures["spread"].value,
            "gaussian_spread": baselines.spread(gaussian, discourses).value,
        },
        "regressions": fits.to_dict("index"),
        "beyond_frequency": dict(score) | {"trained_on_scored_text": trained or None},
        "set_m": {
            "alpha": shift(counts) - ALPHA_BELOW_SHIFT,
            "epsilon": 1,
            "share": figures["share_in_m"].value,
        },
        "violations": {
            "pairs": len(broken),
            "sure": (broken["z"] > baselines.SURE_Z).sum(),
            "surest": broken.head(SUREST).to_dict("records"),
        },
        "certificate": {
            name: certified_error(counts, level)._asdict() | {"confidence": level}
            for name, level in proofs.items()
        },
        "paper": _printed(vectors.dim, counts.window),
        "baselines": _as_dicts(found),
        "comparison": _as_dicts(compared),
    }
    # Through JSON and back, which leaves only its types, and None for NaN.
    dumped = json.dumps(report, default=lambda numbers: numbers.tolist())
    return Report(json.loads(dumped, parse_constant=lambda _: None))


def _on_common_words(text: Any, vectors: Any) -> dict[str, Vectors]:
    """Each set of vectors, cut to the text's words that all of them have. A lone one is unnamed."""
    given = {} if vectors is None else vectors if isinstance(vectors, dict) else {"": vectors}
    usable = vectors != {} and all(isinstance(v, Vectors) for v in given.values())
    if not (usable and isinstance(text, Corpus | Counts)):
        raise InputError(
            "Give what read_corpus or count_pairs returns, then what read_vectors returns, "
            f"not {text!r:.50} and {vectors!r:.50}."
        )
    words = text.words
    for name, each in given.items():
        if len(common := each.select(words).words) < min(2, len(text.words)):
            cause = f"{name}{': ' * bool(name)}{coverage(words, each)}"
            raise InputError(f"{cause} Give vectors that share words with the text and each other.")
        words = common
    return {name: each.select(words) for name, each in given.items()}


def _counted(text: Corpus | Counts, options: dict[str, Any]) -> Counts:
    if isinstance(text, Corpus):
        return count_pairs(text, **options)
    for name, value in options.items():
        if value != (made := getattr(text, name, None)):
            raise InputError(
                f"The counts were made at {name} {made!r}, not {value!r}. Leave that option out, "
                "or count the text again."
            )
    return text


def _printed(dim: int, window: int) -> dict[str, Any]:
    """The paper's figures for SN on its corpus 1, at the window and dimension nearest to ours."""
    printed = paper()
    words, tokens = (printed["table1"][0][key] for key in ("vocabulary", "tokens"))
    prose, fits = printed["numbers_in_prose"], {}
    for law, table in {"pair": "table2", "word": "table3", "pmi": "table4"}.items():
        rows = [row for row in printed[table] if row.get("corpus", 1) == 1]
        rows = [row for row in rows if row.get("regression") != "partial"]
        nearest = min(rows, key=lambda row: (abs(row["q"] - window), abs(row["d"] - dim)))
        fits[law] = {key: nearest[key] for key in ("pearson", "slope", "intercept")}
    corpus = {"tokens": tokens, "words": words, "tokens_per_cell": tokens / words**2}
    return {
        "corpus": corpus | {"min_count": prose["min_count"], "window": nearest["q"]},
        "vectors": {"dimension": nearest["d"]},
        "regressions": fits,
        "set_m": {"share": prose["M_corpus2"]["share_of_observed_pairs"]},
    }


def _as_dicts(sets: dict[str, baselines.Figures]) -> dict[str, Any]:
    return {name: {key: f._asdict() for key, f in each.items()} for name, each in sets.items()}
