"""Run Jupyter Book, in a folder that is kept so that Sphinx redoes little."""

import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import nbformat
import yaml

from helpers._cache.keys import fingerprint
from helpers._cache.watching import package_state
from helpers._io.files import BOOK_ROOT
from helpers.errors import InputError
from helpers.publish.portable import export
from helpers.publish.sources import REPORT, book_files, chapters, settings

# jsonschema does without rfc3987_syntax, whose grammar takes over a second to load.
JUPYTER_BOOK = """import sys; sys.modules["rfc3987_syntax"] = None
from jupyter_book.cli.main import main; main()"""
WORKLOAD = re.compile("<!-- workload -->")
LEVELS = ("easy", "medium", "hard")
# What one page shows of another: headings, labels, citations and exercises' numbers.
SHARED = re.compile(r"(?m)^#+ .*|^\(.*\)=|^:(?:label|name):.*|\{cite\S*`[^`]*`|\{exercise\}.*")
# Pages that are always rendered: those that quote results.
ALWAYS = re.compile(r"\{(run|verdicts|errata|build-table|chapter-figure)\}")


def render(stage: Path, notebooks: dict[str, Any], report: dict[str, Any]) -> Path:
    """Render the book in ``stage``, with warnings as errors. Returns the site."""
    names = [name for name in book_files() if name.startswith(("book/", "_"))]
    texts = {name: (BOOK_ROOT / name).read_text("utf-8") for name in names if name.endswith(".md")}
    prose = [c.source for n in notebooks.values() for c in n.cells if c.cell_type == "markdown"]
    shared = SHARED.findall("\n".join([*texts.values(), *prose]))
    records = [r for chapter in report["chapters"].values() for r in chapter["records"]]
    shared += [r.get("verdict") or r.get("title") for r in records]  # these link to each other
    fixed = [BOOK_ROOT / name for name in names if name not in texts or "glossary" in name]
    frame = stage / fingerprint([package_state(), str(report["versions"]), fixed, shared], {})
    if not frame.exists():  # every page may change, or the last rendering did not finish
        shutil.rmtree(stage, ignore_errors=True)
        shutil.copytree(BOOK_ROOT / "book", stage / "book", copy_function=shutil.copyfile)
        shutil.copyfile(BOOK_ROOT / "_toc.yml", stage / "_toc.yml")
        (stage / "notebooks" / "record").mkdir(parents=True)
    frame.unlink(missing_ok=True)
    texts = {name: WORKLOAD.sub(lambda _: _workload(), text) for name, text in texts.items()}
    texts |= {f"{name}.ipynb": nbformat.writes(n) for name, n in notebooks.items()}
    for name, text in (texts | {"_config.yml": _config(), REPORT: json.dumps(report)}).items():
        path = stage / name
        if not path.exists() or path.read_text("utf-8") != text or ALWAYS.search(text):
            path.write_text(text, "utf-8")

    site = stage / "_build" / "html"
    shutil.rmtree(site / "_static", ignore_errors=True)  # pages link otherwise to what is there
    with ThreadPoolExecutor(1) as pool:
        downloads = pool.submit(_export_downloads, stage / "_build" / "downloads")
        _run_jupyter_book(stage)
    shutil.copy(stage / REPORT, site)
    (site / ".nojekyll").touch()
    for edition in downloads.result().iterdir():  # in place of Sphinx's copies of the pages
        shutil.rmtree(site / "_sources" / edition.name, ignore_errors=True)
        edition.rename(site / "_sources" / edition.name)
    frame.touch()
    return site


def _run_jupyter_book(stage: Path) -> None:
    command = [sys.executable, "-c", JUPYTER_BOOK, "build", "-W", "--keep-going", "-q", "."]
    run = subprocess.run(command, cwd=stage, capture_output=True, text=True, errors="replace")
    if run.returncode:
        log = re.sub(r"\x1b\[[\d;]*m", "", run.stderr).replace(str(stage), ".").splitlines()
        causes = [line for line in log if re.search("WARNING|ERROR|CRITICAL|Error", line)]
        raise InputError("Jupyter Book stopped: " + "\n".join(causes or log[-3:]))


def _export_downloads(folder: Path) -> Path:
    """Write what the site's download buttons give."""
    export(folder / "notebooks", student=False)
    export(folder / "student", student=True, with_wheel=False)
    return folder


def _config() -> str:
    config = settings()
    config["sphinx"]["config"].setdefault("html_js_files", []).append("download.js")
    if config["repository"]["url"]:  # the workflow in .github/ keeps this branch
        config["repository"] |= {"branch": "portable", "path_to_book": "portable"}
        config["html"]["use_repository_button"] = True
        config["launch_buttons"] = {
            "binderhub_url": "https://mybinder.org",
            "colab_url": "https://colab.research.google.com",
            "notebook_interface": "jupyterlab",
        }
    return yaml.safe_dump(config)


def _workload() -> str:
    """A row for each chapter: its reading time, its exercises by level, its student edition."""
    rows = []
    for path in chapters():
        cells = nbformat.read(path, 4).cells
        prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        found = list(enumerate(re.findall(r"\{exercise\} *(.*)", prose), 1))
        numbers = [", ".join(str(k) for k, level in found if level == x) for x in LEVELS]
        link = f'<a href="../_sources/student/{path.name}" download>notebook</a>'
        minutes = 5 * round(len(prose.partition("## Exercises")[0].split()) / 300)
        rows.append(
            f"| [](../notebooks/{path.name}) | {minutes} | {' | '.join(numbers)} | {link} |"
        )
    return "\n".join(rows)
