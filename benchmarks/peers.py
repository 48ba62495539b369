"""The peers' side: Stanford's GloVe programs and the SN authors' C."""

import os
import shlex
from pathlib import Path

import click
import numpy as np
from scipy import sparse

from benchmarks.measure import Cost, of_command
from helpers import load_counts
from helpers.vectors.training import Fit

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
EPOCHS = 25
THREADS = os.cpu_count() or 1
RECORD = np.dtype([("i", "<i4"), ("j", "<i4"), ("x", "<f8")])  # ids start at 1


class Programs:
    """A folder that holds vocab_count and cooccur for counting, or glove and randwalk to train."""

    def __init__(self, folder: Path, work: Path) -> None:
        self.bin, self.work = shlex.quote(str(folder.absolute())), work

    def count(
        self, text: Path, min_count: int, window: int
    ) -> tuple[Cost, list[str], sparse.coo_array]:
        """The cost, and the words and the table that came of it."""
        cost = of_command(
            f"{self.bin}/vocab_count -verbose 0 -min-count {min_count} < {text.name} > vocab && "
            f"{self.bin}/cooccur -verbose 0 -vocab-file vocab -window-size {window - 1} "
            f"-distance-weighting 0 < {text.name} > records",
            self.work,
        )
        lines = (self.work / "vocab").read_bytes().split(b"\n")[:-1]
        words = [line.rpartition(b" ")[0].decode() for line in lines]
        records = np.fromfile(self.work / "records", RECORD)
        cells = records["x"], (records["i"] - 1, records["j"] - 1)
        return cost, words, sparse.coo_array(cells, (len(words), len(words)))

    def train(self, objective: str, path: Path, dim: int) -> tuple[Cost, Fit]:
        """Train on our counts. Converting and shuffling them is not charged to the peer."""
        counts = load_counts(path)
        table, n = counts.to_sparse().tocoo(), len(counts.words)
        records = np.rec.fromarrays([table.row + 1, table.col + 1, table.data], RECORD)
        records[np.random.default_rng(0).permutation(table.nnz)].tofile(self.work / "records")
        (self.work / "vocab").write_text("".join(f"w{i} 1\n" for i in range(n)))
        program = "randwalk -alpha 1" if objective == "sn" else "glove -seed 1"
        cost = of_command(
            f"{self.bin}/{program} -verbose 0 -eta 0.05 -x-max 100 -iter {EPOCHS} -binary 1 "
            f"-vector-size {dim} -threads {THREADS} -vocab-file vocab -input-file records "
            "-save-file fitted",
            self.work,
        )
        word, context = np.fromfile(self.work / "fitted.bin").reshape(2, n, dim + 1)
        return cost, Fit(word[:, :dim], context[:, :dim], word[:, dim], context[:, dim], 0)
