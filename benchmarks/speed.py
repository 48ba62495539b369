"""Training against the authors' C, and Z_c against NumPy, as a Markdown table of ratios."""

import tempfile
from itertools import chain, product
from pathlib import Path

import click

from benchmarks import ours
from benchmarks.judge import constant_loss, loss
from benchmarks.measure import COST, Cost, apart, row
from benchmarks.peers import EPOCHS, FOLDER, Programs
from benchmarks.texts import write_opening
from helpers import load_counts


@click.command()
@click.argument("source")
@click.option("--peers", type=FOLDER, help="Their programs. Without them, only Z_c is timed.")
@click.option("--ofast", type=FOLDER, help="The same programs, built with -Ofast.")
@click.option("--min-count", default=50, show_default=True)
@click.option("--megabytes", default=64.0, show_default=True, help="Of text to train on.")
def main(
    source: str, peers: Path | None, ofast: Path | None, min_count: int, megabytes: float
) -> None:
    """Compare speeds on SOURCE. A ratio is the peer's wall time over ours."""
    row("work", "ratio", "to -Ofast", *COST, *(f"peer's {name}" for name in COST), "check")
    row(*["---"] * 10)
    _partition()
    if peers:
        with tempfile.TemporaryDirectory() as name:
            work = Path(name)
            builds = [Programs(folder, work) for folder in (peers, ofast) if folder]
            _training(builds, write_opening(source, megabytes, work / "text.txt"), min_count)


def _report(work: str, our: Cost | None, theirs: list[Cost], check: str = "") -> None:
    ratios = [f"{cost.wall / our.wall:.3g}×" for cost in theirs] if our else []
    costs = (cost.cells() if cost else [""] * 3 for cost in [our, *theirs, None][:2])
    row(work, *[*ratios, "", ""][:2], *chain(*costs), check)


def _partition() -> None:
    for dim, kind in product((50, 300), ("float32", "float64")):
        costs, name = ours.partition(dim, kind), f"log_partition, d = {dim}, {kind}"
        _report(f"{name}, to blocked NumPy", costs["ours"], [costs["numpy"]], "equal")
        _report(f"{name}, to the bare product", costs["ours"], [costs["product"]])


def _training(peers: list[Programs], text: Path, min_count: int) -> None:
    path = text.with_suffix(".counts")
    apart(ours.count, text, min_count, 2, path)
    counts = load_counts(path)
    _report(f"training on {counts.n_tokens:,} tokens", None, [], repr(counts).strip("<>"))
    for objective in ("sn", "glove"):
        constant = constant_loss(objective, counts)
        for dim in (50, 300):
            runs = [peer.train(objective, path, dim) for peer in peers]
            theirs, target = [cost for cost, _ in runs], loss(objective, counts, runs[0][1])
            name = f"{'SN' if objective == 'sn' else 'GloVe'}, d = {dim}"
            if target >= constant:
                check = f"the peer's loss, {target:.3g}, is no better than a constant's"
                _report(f"{name}, fast", None, theirs, check)
            elif epochs := ours.epochs_to(target, objective, path, dim):
                our = apart(ours.train, objective, path, dim, epochs, "fast")
                check = f"loss {target:.3g} in {epochs} epochs"
                _report(f"{name}, fast, to the peer's loss", our, theirs, check)
            else:
                _report(f"{name}, fast", None, theirs, f"loss {target:.3g} never reached")
            our = apart(ours.train, objective, path, dim, EPOCHS, "adagrad")
            _report(f"{name}, {EPOCHS} epochs of adagrad", our, theirs)


if __name__ == "__main__":
    main()
