"""The reference run: the record's analyses on a large corpus, saved as small tables.

Beside them goes a witness: what the same code gave on the default corpus, at the default sizes.
Any build can be held against the witness, and so tells whether the code still makes these tables.
"""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import nbformat

from helpers._io.files import replacing
from helpers.errors import InputError, one_of
from helpers.publish.build import describe, run_chapters, without_vectors_as_text
from helpers.publish.execute import declared
from helpers.publish.sources import record_pages

FORMAT_VERSION = 1
SETTINGS = ("corpus", "tokens", "words", "min_count", "vectors", "seed", "reading")


def reference(parameters: dict[str, Any], out: Path, only: Sequence[str] = ()) -> None:
    """Run the pages that have the parameter ``full_size``, and save what they gave ``compare``.

    ``only`` names the pages to redo. The tables of the others stay.
    """
    pages = {path.stem: path for path in record_pages() if "full_size" in declared(path)}
    chosen = [pages[one_of("--only", name, pages)] for name in only or pages]
    run = {"format_version": FORMAT_VERSION} | describe(parameters)
    witness = _witness_so_far(run, out) if only else {}

    small = run_chapters(chosen, {})
    large = run_chapters(chosen, without_vectors_as_text(parameters) | {"full_size": True})
    out.mkdir(parents=True, exist_ok=True)
    for path in chosen:
        stored = tables_of(large[path.stem])
        for name, csv in stored.items():
            _write(out / f"{name}.csv", _inert(csv))
        witness[path.stem] = {
            "stored": sorted(stored),
            "sizes": size_settings(path),
            "tables": tables_of(small[path.stem]),
        }
    run["tables"] = sorted(name for page in witness.values() for name in page["stored"])
    _write(out / "witness.json", json.dumps(witness, indent=1, ensure_ascii=False) + "\n")
    _write(out / "run.json", json.dumps(run, indent=2) + "\n")
    print(f"Wrote the tables of {len(chosen)} pages to {out}.")


def tables_of(page: dict[str, Any]) -> dict[str, str]:
    """What a page that has run gave to ``compare``, as CSV by name."""
    return {record["table"]: record["csv"] for record in page["records"] if "table" in record}


def size_settings(page: Path) -> list[str]:
    """The lines of a page's code that ``full_size`` acts on, which no default build tries."""
    cells = [cell for cell in nbformat.read(page, 4).cells if cell.cell_type == "code"]
    lines = [line.partition("#")[0].strip() for cell in cells for line in cell.source.splitlines()]
    return [line for line in lines if "full_size" in line]


def _witness_so_far(run: dict[str, Any], out: Path) -> dict[str, Any]:
    if not (out / "witness.json").exists():
        raise InputError(f"{out}: holds no reference run to add to. Leave out --only.")
    earlier = json.loads((out / "run.json").read_text("utf-8"))
    now = json.loads(json.dumps(run))
    for name in SETTINGS:
        if earlier[name] != now[name]:
            raise InputError(
                f"{out}: its run has {name} {earlier[name]!r}, and this one {now[name]!r}. "
                "Give the same text and options, or leave out --only."
            )
    return dict(json.loads((out / "witness.json").read_text("utf-8")))


def _write(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, "utf-8", newline="\n")


def _inert(csv: str) -> str:
    """Put a space before any field that a spreadsheet would take for a formula."""
    return re.sub(r'(?m)((?:^|,)"?)(?=[=+@]|-(?!(?:[\d.e+-]+|inf)(?:,|$)))', r"\1 ", csv)
