"""Count ever longer texts with ``latent-discourse count``, then train and regress on the last."""

import math
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

import click

import helpers as h
from benchmarks.measure import COST, Cost, apart, of_command, row
from benchmarks.texts import write_copies
from helpers._io.sources import resolve


@click.command()
@click.argument("source")
@click.option("--tokens", default=2e9, show_default=True, help="The length of the longest text.")
@click.option("--words", default=60_000, show_default=True, help="The size of the vocabulary.")
def main(source: str, tokens: float, words: int) -> None:
    """Repeat the files of SOURCE to reach each length."""
    paths = [path.absolute() for path in resolve(source)]
    once = h.read_corpus(paths, 1)
    least = int(once.word_counts[:words][-1])
    h.count_pairs(once.first(0.001))  # compiles the kernels
    row("text", "tokens", "words", "distinct pairs", *COST, "ns a token")
    row(*["---"] * 8)
    with tempfile.TemporaryDirectory() as name:
        out = Path(name, "text.counts")
        for files in (
            1,
            len(paths),
            10 * len(paths),
            math.ceil(tokens / once.n_tokens) * len(paths),
        ):
            copies = write_copies(source, files, Path(name, "copies"))
            command = [sys.executable, "-m", "helpers", "count", str(copies), "--out", str(out)]
            command += ["--min-count", str(math.ceil(least * files / len(paths)))]
            cost, counts = of_command(shlex.join(command), copies), h.load_counts(out)
            shutil.rmtree(copies)
            sizes = (f"{n:,}" for n in (counts.n_tokens, len(counts.words), counts.lower.nnz))
            row(f"{files} files", *sizes, *cost.cells(), f"{1e9 * cost.wall / counts.n_tokens:.0f}")
        for work, cost in apart(_analyse, out).items():
            row(work, "", "", "", *cost.cells(), "")


def _analyse(path: Path) -> dict[str, Cost]:
    counts = h.load_counts(path)
    with (training := Cost()).counted():
        vectors = h.train_sn(counts, 50)
    with (regressing := Cost()).counted():
        h.regress(counts, vectors)
    return {"SN at d = 50, on the last": training, "regress": regressing}


if __name__ == "__main__":
    main()
