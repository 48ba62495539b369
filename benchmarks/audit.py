"""Time the whole ``audit`` command, beside that of another version of the project."""

import os
import shlex
import sys
import tempfile
from pathlib import Path

import click

from benchmarks.measure import COST, Cost, of_command, row
from benchmarks.texts import write_opening

OURS = [sys.executable, "-m", "helpers"]
EXISTING = click.Path(exists=True, resolve_path=True)


@click.command()
@click.argument("other", type=click.Path(exists=True, dir_okay=False, resolve_path=True))
@click.argument("text", type=EXISTING)
@click.option("--large", type=EXISTING, help="A longer text, which only this version audits.")
def main(other: str, text: str, large: str | None) -> None:
    """OTHER is the other version's latent-discourse program. Both audit TEXT, with defaults.

    Each starts from an empty cache, and first audits a short text, which compiles its kernels.
    """
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        short = str(write_opening(text, 1, work / "short.txt"))

        def audited(program: list[str], source: str) -> Cost:
            cache = work / ("our cache" if program is OURS else "their cache")
            os.environ["LATENT_DISCOURSE_CACHE"] = str(cache)
            return of_command(shlex.join([*program, "audit", source]), work)

        row("audit", "share of the other's", *COST, *(f"other's {name}" for name in COST))
        row(*["---"] * 8)
        for label, source in {"a short text, nothing compiled": short, "the text": text}.items():
            theirs, our = audited([other], source), audited(OURS, source)
            row(label, f"{our.wall / theirs.wall:.2f}", *our.cells(), *theirs.cells())
        if large:
            row("the large text", "", *audited(OURS, large).cells(), "", "", "")


if __name__ == "__main__":
    main()
