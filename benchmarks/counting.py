"""Counting: against a sort in NumPy, against GloVe's C, and the cores that it keeps busy."""

import os
import shlex
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import click

import helpers as h
from benchmarks import ours, sorting
from benchmarks.judge import same_counts
from benchmarks.measure import COST, Cost, apart, best_of, of_command, row
from benchmarks.peers import FOLDER, Programs
from benchmarks.texts import write_copies, write_opening

WINDOWS = 2, 10
MIN_COUNT = 50
SORTED_TOKENS, SORTED_WORDS = 6_500_000, 24_000
TURNS = 3


@click.command()
@click.argument("source")
@click.option("--peers", type=FOLDER, help="GloVe's programs. Without them, that part is left out.")
@click.option("--megabytes", default=120.0, show_default=True, help="Of text, against GloVe.")
@click.option(
    "--files", default=27, show_default=True, help="Of SOURCE's, repeated, for the cores."
)
def main(source: str, peers: Path | None, megabytes: float, files: int) -> None:
    """Compare speeds on SOURCE, a compressed corpus. A ratio is the peer's wall time over ours."""
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        text = write_opening(source, megabytes, work / "text.txt")
        row("work", "ratio", *COST, *(f"peer's {name}" for name in COST), "check")
        row(*["---"] * 9)
        _against_sorting(text)
        if peers:
            _against_glove(text, Programs(peers, work))
        _cores_busy(write_copies(source, files, work / "copies"), work)


def _report(work: str, our: Cost, theirs: Cost, check: str) -> None:
    row(work, f"{theirs.wall / our.wall:.3g}×", *our.cells(), *theirs.cells(), check)


def _equal(counts: h.Counts) -> str:
    sizes = counts.n_tokens, len(counts.words), counts.lower.nnz
    return "equal: {:,} tokens, {:,} words, {:,} pairs".format(*sizes)


def _against_sorting(text: Path) -> None:
    """From ids in memory. The sides take turns, and the best run of each counts."""
    corpus = h.read_corpus(text, 1, "whitespace", unwrap=False)
    corpus = corpus.first(min(1, SORTED_TOKENS / corpus.n_tokens)).top(SORTED_WORDS)
    avx512 = " ".join(sorting.avx512_features())
    settings = {"AVX-512 on": "", "AVX-512 off": avx512} if avx512 else {"no AVX-512 here": ""}
    for window in WINDOWS:
        our_costs: list[Cost] = []
        their_costs: dict[str, list[Cost]] = {label: [] for label in settings}
        for _ in range(TURNS):
            our_costs.append(apart(_time_ours, corpus, window))
            for label, disabled in settings.items():
                with patch.dict(os.environ, NPY_DISABLE_CPU_FEATURES=disabled):
                    their_costs[label].append(apart(_time_sorting, corpus, window))
        check = _equal(h.count_pairs(corpus, window))
        for label, costs in their_costs.items():
            work = f"ids to counts, q = {window}, to NumPy's sort ({label})"
            _report(work, min(our_costs), min(costs), check)


def _time_ours(corpus: h.Corpus, window: int) -> Cost:
    corpus = replace(corpus, blocks=[corpus.ids()].__iter__)
    return best_of(4, lambda: h.count_pairs(corpus, window))


def _time_sorting(corpus: h.Corpus, window: int) -> Cost:
    ids, n_words = corpus.ids(), len(corpus.words)
    cost = best_of(4, lambda: sorting.count_by_sorting(ids, n_words, window))
    theirs = sorting.as_triangle(*sorting.count_by_sorting(ids, n_words, window), n_words)
    if (theirs != h.count_pairs(corpus, window).lower).nnz:
        raise click.ClickException(f"The sort's counts differ from ours at window {window}.")
    return cost


def _against_glove(text: Path, programs: Programs) -> None:
    """From a plain file, split at white space."""
    out = text.with_suffix(".counts")
    for window in WINDOWS:
        our = apart(ours.count, text, MIN_COUNT, window, out)
        theirs, words, table = programs.count(text, MIN_COUNT, window)
        counts = h.load_counts(out)
        if not same_counts(counts, words, table):
            raise click.ClickException(f"GloVe's counts differ from ours at window {window}.")
        _report(f"text to counts, q = {window}, to GloVe's C", our, theirs, _equal(counts))


def _cores_busy(folder: Path, work: Path) -> None:
    """The whole command with its defaults, from start-up to the saved file."""
    out = work / "copies.counts"
    h.count_pairs(h.read_corpus(work / "text.txt"))  # compiles the kernels
    command = [sys.executable, "-m", "helpers", "count", str(folder), "--out", str(out)]
    cost = of_command(shlex.join(command), work)
    busy = f"{cost.cpu / cost.wall:.2f} of {os.cpu_count()} cores busy"
    check = f"{busy}: {h.load_counts(out).n_tokens:,} tokens"
    row("the count command", "", *cost.cells(), "", "", "", check)


if __name__ == "__main__":
    main()
