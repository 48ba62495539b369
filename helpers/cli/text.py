"""The commands that count and audit a text."""

import json
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

import helpers as h
from helpers._io.files import as_path, draft_for
from helpers._io.sources import among, resolve, without_vectors
from helpers.cli.options import given, reading_options, study_options, together
from helpers.errors import MAX_WINDOW, InputError, whole
from helpers.text.cluster import count_on_cluster
from helpers.text.cooccurrence import checked_band, with_default_reach
from helpers.text.corpus import Corpus, from_ids
from helpers.text.counts import WITHIN, Counts, check_replaceable, is_counts_file

_band = together(
    click.option("--nearest", type=click.IntRange(1), help="A pair's least distance. [default: 1]"),
    click.option(
        "--within",
        type=click.Choice(WITHIN),
        help="What no pair crosses the end of. [default: sentence, or with --nearest, document]",
    ),
)
_window = click.IntRange(2, MAX_WINDOW)


@click.command()
@click.argument("source", nargs=-1, required=True)
@click.option("--vectors", "files", metavar="FILE", multiple=True, help="Repeat it to compare.")
@click.option("--limit", type=int, help="Read only this many rows of the vectors.")
@click.option("--window", type=_window, help="The window's length q. [default: 2]")
@together(_band, study_options)
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of the text.")
@click.option("--html", type=Path, metavar="FILE", help="Also save the report as one page.")
def audit(
    source: tuple[str, ...],
    files: tuple[str, ...],
    limit: int | None,
    vectors_encoding: str | None,
    seed: int,
    as_json: bool,
    html: Path | None,
    **reading: Any,
) -> None:
    """Find at what distance a text leaves room for the law, and how well its vectors fit.

    SOURCE may also be "simulated", or a file that count saved. Without --vectors, SN vectors are
    trained on the text.
    """
    seed = whole("--seed", seed, 0)
    if limit is not None and not files:
        raise InputError("--limit cuts the file of vectors. Give --vectors too, or leave it out.")
    if html:
        _check_report(as_path(html), source, files)
    sets = {file: h.read_vectors(file, limit=limit, encoding=vectors_encoding) for file in files}
    if zeros := [file for file in files if not sets[file].array.any()]:
        raise InputError(f"{zeros[0]}: every vector is zero. Check their source.")
    vectors = sets if len(sets) > 1 else next(iter(sets.values()), None)
    band = given({name: reading.pop(name) for name in ("window", "nearest", "within")})
    text = _text(source, files, seed, **given(reading))
    report = h.audit(text, vectors, seed=seed, **band)
    # A report may be mailed, so it names the files without their folders.
    named = {"source": source, "vectors": files}
    report["inputs"] = {
        key: " ".join(Path(path).name or path for path in paths)
        for key, paths in named.items()
        if paths
    } | given(reading | {"limit": limit, "vectors_encoding": vectors_encoding})
    click.echo(json.dumps(report, indent=2, allow_nan=False) if as_json else str(report))
    if html:
        report.save(html)


def _check_report(out: Path, source: tuple[str, ...], vectors: tuple[str, ...]) -> None:
    """Refuse a place for the report now, and not after the audit."""
    from helpers.auditing.report import check_replaceable

    draft_for(out).unlink()
    check_replaceable(out)
    if among(out, map(as_path, [*source, *vectors])):
        raise InputError(f"{out}: is one of the inputs, so it is kept. Choose another --html.")


def _text(
    source: Any, vectors: Iterable[str], seed: int, min_count: int | None = None, **reading: Any
) -> Corpus | Counts:
    """What the SOURCE of an audit stands for: a text, the model's own text, or saved counts."""
    from helpers.auditing.report import is_report
    from helpers.study import SIMULATED

    least = 1 if min_count is None else whole("--min-count", min_count)
    paths = [] if source == ("simulated",) else without_vectors(source, vectors)
    paths = [path for path in paths if not is_report(path)] or paths  # it may lie among the texts
    saved = [path for path in paths if is_counts_file(path)]
    if paths and not saved:
        return h.read_corpus(paths, min_count, **reading)
    if len(paths) > 1:
        raise InputError(f"{saved[0]}: holds counts, which mix with no other file. Give it alone.")
    if reading:
        raise InputError(f"{source[0]}: already split into words. Leave out --{min(reading)}.")
    if not saved:
        corpus = h.simulate(*SIMULATED, seed)[0]  # and not a Study's: an audit caches nothing
        return from_ids(corpus.words, corpus.blocks, least)
    counts = h.load_counts(saved[0])
    kept, rarest = int((counts.word_counts >= least).sum()), counts.word_counts[-1]
    if min_count is not None and min_count < rarest:
        warnings.warn(
            f"{saved[0]}: its rarest word occurs {rarest:,} times, and a lower --min-count adds "
            "none. For rarer words, count the text again.",
            stacklevel=1,
        )
    if not kept or not (counts := counts.top(kept)).lower.nnz:
        raise InputError(f"{saved[0]}: no pair is left at min count {least:,}. Lower --min-count.")
    return counts


@click.command()
@click.argument("source", nargs=-1, required=True)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), required=True)
@click.option("--window", type=_window, default=2, show_default=True, help="The window's length q.")
@_band
@click.option("--scheduler", metavar="ADDRESS", help="Count the files on this Dask cluster.")
@reading_options
def count(source: tuple[str, ...], out: Path, scheduler: str | None, **reading: Any) -> None:
    """Count a corpus once, into a file that audit and load_counts read."""
    out = as_path(out)
    band = given({name: reading.pop(name) for name in ("window", "nearest", "within")})
    band = with_default_reach(band)
    checked_band(**band)  # before the text is read
    draft_for(out).unlink()  # an unwritable place fails now, not after the counting
    check_replaceable(out)
    if out.exists() and not out.stat().st_size and among(out, resolve(source)):
        raise InputError(f"{out}: is one of the texts, so it is kept. Choose another --out.")
    if scheduler:
        counts = count_on_cluster(scheduler, source, band, **given(reading))
    else:
        counts = h.count_pairs(h.read_corpus(source, **given(reading)), **band)
    counts.save(out)
    click.echo(
        f"{out}: {counts.n_tokens:,} tokens, {len(counts.words):,} words seen at least "
        f"{counts.word_counts[-1]:,} times, {counts.lower.nnz:,} distinct pairs at window "
        f"{counts.window}, within a {counts.within}."
    )
