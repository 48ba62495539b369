"""The inputs that the benchmarks make from a corpus."""

import shutil
from pathlib import Path

from helpers._io.sources import resolve
from helpers._io.wrappers import DOCUMENT
from helpers.text.reading import file_blocks


def write_opening(source: str, megabytes: float, path: Path) -> Path:
    """Write about so much of a corpus's start as plain text, which any peer can read."""
    with path.open("wb") as file:
        for _, block in file_blocks([source]):
            file.write(block.replace(DOCUMENT, b""))
            if file.tell() >= megabytes * 1e6:
                break
    return path


def write_copies(source: str, n_files: int, folder: Path) -> Path:
    """Fill a new folder with a corpus's files, over and over. Links would be read only once."""
    paths = resolve(source)
    folder.mkdir()
    for k in range(n_files):
        shutil.copyfile(paths[k % len(paths)], folder / f"{k:06}")
    return folder
