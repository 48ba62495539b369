"""The book's notebooks in a form that runs anywhere."""

import functools
import itertools
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from helpers._io.files import BOOK_ROOT, replacing
from helpers.errors import explained
from helpers.publish.checks import GAP, answer_names
from helpers.publish.execute import EVAL, declared, numbered, tags
from helpers.publish.plain import blocks, references
from helpers.publish.sources import chapters, notebooks, page_name, pages, settings
from helpers.publish.wheel import OURS, WHEEL, notebook_needs, wheel

# A folded cell: for JupyterLab, for Colab, and for nbconvert, which leaves its code out.
FOLDED = {
    "jupyter": {"source_hidden": True},
    "cellView": "form",
    "transient": {"remove_source": True},
}
INSTALL = """\
# Installs the book's package if it is missing. Run All fills in each {gap} below.
import importlib.metadata, os, sys
from packaging.version import Version

SITE = {site!r}  # the address of the book's site
# A helpers.py of your own must not hide the package, so its folder goes last.
sys.path.sort(key=lambda folder: os.path.isfile(os.path.join(folder, "helpers.py")))
installed = importlib.metadata.distributions(name="latent-discourse")
if all(Version(found.version) < Version("{version}") for found in installed):
    wheel = "{up}{wheel}"
    if not os.path.exists(wheel):
        wheel = os.path.basename(wheel)
    if not os.path.exists(wheel):
        assert SITE, f"Set SITE, or put the site's _sources/notebooks/{{wheel}} in this folder."
        wheel = f"{{SITE.rstrip('/')}}/_sources/notebooks/{{wheel}}"
    # Only what a notebook needs, so that this Jupyter stays as it is.
    %pip install --quiet {needs}
    %pip install --quiet --no-deps "{{wheel}}"
    importlib.invalidate_caches()
    print("If a slider does not show, save this notebook and reload the page.")
from helpers.publish import student
from helpers.publish.checks import check, say as _say"""


def export(out: Path, student: bool, with_wheel: bool = True) -> str:
    """Write the notebooks that ``out`` lacks, since any other may hold work. Says what it did.

    The record goes into ``record/``. It has no student edition.
    """
    files = {
        f"{_place(page_name(path))}.ipynb": portable(path, student).encode()
        for path in (chapters() if student else notebooks())
    }
    new = {name: data for name, data in files.items() if not (out / name).exists()}
    kept = [name for name in files if name not in new and (out / name).read_bytes() != files[name]]
    for name, data in (new | ({WHEEL: wheel()} if with_wheel else {})).items():
        with explained(f"{(out / name).parent}: cannot make this folder", "Choose another."):
            (out / name).parent.mkdir(parents=True, exist_ok=True)
        with replacing(out / name) as draft:
            draft.write_bytes(data)
    note = f" Kept yours, which differ: {', '.join(kept)}. Move one away to get ours."
    return f"Wrote {len(new)} notebooks to {out}.{note if kept else ''}"


def portable(path: Path, student: bool) -> str:
    """A notebook's JSON. Its solutions are folded text, which does not run, or are left out."""
    notebook, site = nbformat.read(path, 4), settings()["html"].get("baseurl", "")
    link = functools.partial(_link, page_name(path), site, student)
    paragraphs = functools.partial(blocks, link=link, exercises=itertools.count(1))
    cells = [_install(path, site)]
    for k, cell in enumerate(notebook.cells):
        if solves := re.match(r"`+\{solution\} (\S+)", cell.source):
            hidden = list(itertools.takewhile(_hidden, notebook.cells[k + 1 :]))
            solution, *rest = paragraphs(cell.source)
            cells += _workplace(solves[1], hidden)
            cells += _prose(rest if student else [_with_code(solution, hidden), *rest])
        elif cell.cell_type == "markdown":
            cells += _prose(paragraphs(cell.source))
        elif "setup" in tags(cell):
            cells.append(new_code_cell(_setup(cell.source, declared(path)), metadata=cell.metadata))
        elif "hide-input" in tags(cell):
            cells.append(new_code_cell(_titled(cell.source), metadata=cell.metadata | FOLDED))
        elif not _hidden(cell):
            cells.append(cell)
    cells += _prose(references("\n".join(cell.source for cell in notebook.cells)))
    notebook.cells = numbered(cells)
    return f"{nbformat.writes(notebook)}\n"


def _install(path: Path, site: str) -> Any:
    code = INSTALL.format(
        gap=GAP,
        site=site,
        version=OURS.version,
        up="../" * _place(page_name(path)).count("/"),
        wheel=WHEEL,
        needs=" ".join(f'"{need}"' for need in notebook_needs()),
    )
    return new_code_cell(code, metadata=FOLDED)


def _setup(code: str, parameters: list[str]) -> str:
    """The setup cell, which also notes the parameters and reads the text."""
    given = ", ".join(f"{name}={name}" for name in parameters)
    code = re.sub(r"(?m)^from helpers.publish.checks import answer\n?", "", code).strip()
    code = re.sub(r"(?ms)^study = .*?\)$", r"\g<0>\nstudent.read(study)", code, count=1)
    return f"# Any checks of exercises follow these parameters.\nstudent.begin({given})\n\n{code}"


def _titled(code: str) -> str:
    """Folded code, whose first line stays in view."""
    return code if code.startswith("#") else f"# Click to see the code\n{code}"


def _hidden(cell: Any) -> bool:
    return bool({"solution", "check"} & set(tags(cell)))


def _workplace(label: str, hidden: list[Any]) -> list[Any]:
    """A cell to answer in, and the check if the exercise has one."""
    names = [name for cell in hidden for name in answer_names(cell.source)]
    if not names:
        return [new_code_cell("# Your work")]
    blanks = "\n".join(f"{name} = ..." for name in names)
    return [new_code_cell(blanks), new_code_cell(f'check("{label}")')]


def _with_code(solution: str, hidden: list[Any]) -> str:
    """A folded solution, with its code inside the fold."""
    code = [f"```python\n{cell.source}\n```\n\n" for cell in hidden if "solution" in tags(cell)]
    return f"{solution.removesuffix('</details>')}{''.join(code)}</details>"


def _prose(paragraphs: list[str]) -> Iterator[Any]:
    """Cells of Markdown. A paragraph with computed values is the output of a folded cell."""
    for computed, group in itertools.groupby(paragraphs, lambda text: "{eval}" in text):
        text = "\n\n".join(group)
        if computed:
            gapped, values = EVAL.sub(GAP, text), ", ".join(EVAL.findall(text))
            code = f"# Text, with this run's numbers\n_say({gapped!r}, {values})"
            unrun = new_output("display_data", {"text/markdown": gapped})
            yield new_code_cell(code, metadata=FOLDED, outputs=[unrun])
        else:
            yield new_markdown_cell(text)


def _place(page: str) -> str:
    """Where a notebook lies among the exported ones."""
    return page.removeprefix("notebooks/")


def _link(here: str, site: str, student: bool, text: str, target: str) -> str:
    """A link from the page ``here``: to a notebook that comes with it, or else to the site."""
    file, _, anchor = target.partition("#")
    if file.endswith((".ipynb", ".md")):
        page = posixpath.normpath(posixpath.join(here, "..", posixpath.splitext(file)[0]))
    else:
        anchor = anchor or file
        page = _labels(BOOK_ROOT).get(anchor, here)
    text, anchor = text or posixpath.basename(page), anchor and f"#{anchor}"
    if page.startswith("notebooks/") and not (student and page.startswith("notebooks/record/")):
        file = "" if page == here else f"{posixpath.relpath(page, posixpath.dirname(here))}.ipynb"
        return f"[{text}]({file}{anchor})"
    if site:
        return f"[{text}]({site.rstrip('/')}/{page}.html{anchor})"
    return f"{text} (on the book's site)"


@functools.cache
def _labels(root: Path) -> dict[str, str]:
    """The page that has each label."""
    found = {}
    for page in pages():
        for path in root.glob(f"{page}.*"):
            for name in re.findall(r":name: *([\w-]+)|\(([\w-]+)\)=", path.read_text("utf-8")):
                found["".join(name)] = page
    return found
