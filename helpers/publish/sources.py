"""The files that the book is made from."""

from pathlib import Path
from typing import Any

import yaml

from helpers._cache.keys import fingerprint
from helpers._cache.watching import SOURCE
from helpers._io.files import BOOK_ROOT

REPORT = "build.json"  # what a build ran on, and what its notebooks recorded


def settings(name: str = "_config.yml") -> Any:
    """The book's configuration, or its table of contents."""
    return yaml.safe_load((BOOK_ROOT / name).read_text("utf-8"))


def pages() -> list[str]:
    """The name of every page, in the order of the table of contents."""
    toc = settings("_toc.yml")
    return [toc["root"], *(page["file"] for part in toc["parts"] for page in part["chapters"])]


def notebooks() -> list[Path]:
    """Every notebook, in that order. No two have the same file name."""
    return [BOOK_ROOT / f"{name}.ipynb" for name in pages() if name.startswith("notebooks/")]


def chapters() -> list[Path]:
    """The notebooks of the textbook."""
    return [path for path in notebooks() if path.parent.name != "record"]


def record_pages() -> list[Path]:
    """The notebooks of the record."""
    return [path for path in notebooks() if path.parent.name == "record"]


def page_name(notebook: Path) -> str:
    """A notebook's name in the table of contents, which is its address on the site."""
    return notebook.relative_to(BOOK_ROOT).with_suffix("").as_posix()


def book_files() -> list[str]:
    """Every source but the package's code, named from the book's root."""
    paths = [*BOOK_ROOT.glob("_*.yml"), *notebooks()]
    paths += [path for name in ("book", "data") for path in (BOOK_ROOT / name).rglob("*.*")]
    names = (path.relative_to(BOOK_ROOT).as_posix() for path in paths if path.is_file())
    return sorted(name for name in names if "/." not in name)


def sources_fingerprint() -> str:
    """A hash of every file that a build reads, which tells whether a site is current."""
    return fingerprint([*SOURCE, *(BOOK_ROOT / name for name in book_files())], {})
