"""An audit, step by step."""

import json
import math
import sys
import warnings
from functools import partial
from importlib.metadata import version
from typing import Any

from helpers._jit import in_threads
from helpers.auditing import baselines, inputs, paper_checks
from helpers.auditing.comparison import near_and_far
from helpers.auditing.report import Report
from helpers.auditing.summary import sentences
from helpers.claims.distance import shares_by_band
from helpers.claims.distance_tables import band_tables
from helpers.claims.frequency import beyond_frequency
from helpers.claims.laws import coverage
from helpers.claims.residuals import fitted_pairs, worst_of
from helpers.errors import whole
from helpers.text.corpus import Corpus, default_min_count
from helpers.text.counts import Counts
from helpers.vectors.table import Vectors
from helpers.vectors.training import train_sn

VERSION = 1  # of the report's keys and their meanings
COMMONEST = 20  # words that are shown
LIBRARIES = ("latent-discourse", "numpy", "scipy", "numba", "pandas")


def audit(
    text: Corpus | Counts,
    vectors: Vectors | dict[str, Vectors] | None = None,
    window: int | None = None,
    seed: int = 0,
    **counting: Any,
) -> Report:
    """Find at what distance a text leaves room for the PMI law, and how well some vectors fit it.

    A passage that the text repeats is counted once.

    Parameters
    ----------
    text
        A corpus, or its counts, which give no curve by distance and no shuffled baselines.
    vectors
        By default, SN vectors in 50 dimensions are trained on the text. Several, by name, are
        compared on the words that all have, and the rest of the report is about the last.
        A language model's are centred.
    window
        The window's length q: by default 2, or that of the counts.
    seed
        Fixes the training, the halves, the baselines and the discourses at which Z_c is measured.
    **counting
        Further options of ``count_pairs``. With ``nearest`` above 1, pairs cross the ends of
        sentences unless ``within`` says otherwise.

    Returns
    -------
    Report

    Examples
    --------
    >>> import helpers as h
    >>> report = h.audit(h.read_corpus([["new", "york"]] * 20 + [["new", "new"], ["york", "york"]]))
    >>> report["corpus"]["tokens"], report["violations"]["pairs"]
    (44, 1)
    """
    seed, trained = whole("seed", seed, 0), vectors is None
    given = inputs.named_vectors(text, vectors)
    once = inputs.read_once(text) if isinstance(text, Corpus) else text
    corpus = once if isinstance(once, Corpus) else None
    sets = inputs.on_common_words(once, given)
    counts = inputs.counted(once, counting if window is None else counting | {"window": window})
    vectors = train_sn(counts, seed=seed) if trained else list(sets.values())[-1]
    if len(vectors) < len(counts.words):
        warnings.warn(coverage(counts.words, vectors), stacklevel=2)

    report: dict[str, Any] = {"version": VERSION, "seed": seed}
    report["corpus"] = _about_the_text(once, counts, text.n_tokens)
    report["vectors"] = _about_the_vectors(counts, vectors, given)
    report["by_distance"] = corpus and _by_distance(corpus, seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The vectors cover")
        headline = (
            baselines.held_out_score(once, counts, seed)
            if trained
            else beyond_frequency(counts, vectors)
        )
        report["beyond_frequency"] = dict(headline)
        report["beyond_frequency"]["trained_on_scored_text"] = False if trained else None
        pairs = fitted_pairs(counts, vectors)
        report["worst_pairs"] = worst_of(pairs, counts, corpus).to_dict("records")
        report["differences"] = near_and_far(once, counts, sets) if len(sets) > 1 else {}
        report["comparison"] = baselines.of_each(counts, sets, seed)
        report["baselines"] = baselines.of_all(
            corpus, counts, vectors, seed, held_out=headline if trained else None
        )
        report |= paper_checks.of_vectors(counts, vectors, seed) | paper_checks.of_text(counts)
    report["paper"] = paper_checks.as_printed(counts, vectors.dim)
    report["versions"] = {"python": sys.version.split()[0]} | {n: version(n) for n in LIBRARIES}
    report = _as_json(report)
    return Report({"summary": sentences(report)} | report, pairs)


def _about_the_text(text: Corpus | Counts, counts: Counts, tokens_read: int) -> dict[str, Any]:
    corpus = text if isinstance(text, Corpus) else None
    return {
        "tokens": tokens_read,
        "tokens_counted": counts.n_tokens,
        "repeated_share": corpus and 1 - counts.n_tokens / tokens_read,
        "documents": corpus and len(corpus.document_starts),
        "words": len(counts.words),
        "tokens_per_cell": counts.tokens_per_cell,
        "min_count": corpus.min_count if corpus else counts.word_counts[-1],
        "default_min_count": default_min_count(counts.n_tokens),
        "window": counts.window,
        **counts.options,
        "pairs": counts.lower.nnz,
        "sightings": counts.total / 2,
        "commonest": counts.words[:COMMONEST],
        "excerpt": corpus and corpus.excerpt(),
    }


def _about_the_vectors(
    counts: Counts, vectors: Vectors, given: dict[str, Vectors]
) -> dict[str, Any]:
    return {
        "trained": not given,
        "centred": [name for name, each in given.items() if not each.has_origin],
        "dimension": vectors.dim,
        "words": len(vectors),
        "coverage": coverage(counts.words, vectors),
    }


def _by_distance(text: Corpus, seed: int) -> dict[str, Any]:
    """The curve of the text, and that of the same text with each document's words shuffled."""
    # A table of fewer words fills sooner: 100 for a novel, and the book's 500 from 2M tokens on.
    words = min(500, 50 * max(1, round(math.sqrt(text.n_tokens) / 150)))
    curves: dict[str, Any] = {"words": min(words, len(text.words))}
    names = {"text": False, "shuffled": True}
    counting = partial(band_tables, text, words=words, seed=seed)
    counted = list(in_threads(lambda shuffle: counting(shuffle=shuffle), names.values()))
    for name, tables in zip(names, counted, strict=True):
        curves[name] = shares_by_band(tables, intervals=name == "text").to_dict("records")
    return curves


def _as_json(report: dict[str, Any]) -> dict[str, Any]:
    """Through JSON and back, which leaves only its types, and None for NaN."""
    dumped = json.dumps(report, default=lambda numbers: numbers.tolist())
    return dict(json.loads(dumped, parse_constant=lambda _: None))
