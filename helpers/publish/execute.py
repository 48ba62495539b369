"""Run one notebook under papermill, and turn the result into a page."""

import ast
import os
import re
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
from docutils.parsers.rst.directives.admonitions import Admonition
from markdown_it import MarkdownIt
from myst_parser.parsers.directives import parse_directive_text
from papermill.clientwrap import PapermillNotebookClient
from papermill.engines import NotebookExecutionManager
from papermill.parameterize import parameterize_notebook

from helpers.errors import InputError
from helpers.publish.checks import GAP, filled
from helpers.publish.questions import QUESTION, forms
from helpers.show.figures import from_plotly
from helpers.show.markup import RECORD

Notebook = Any  # nbformat's NotebookNode

EVAL = re.compile(r"\{eval\}`([^`]+)`")
PLOTLY = "application/vnd.plotly.v1+json"
VALUES = "application/x-eval+json"
WATCH = "import helpers._cache.watching as _w; _watch = _w.watching(); _read = _watch.__enter__()"

_running: set[Any] = set()


def declared(source: Path) -> list[str]:
    """The names of a notebook's parameters."""
    codes = [cell.source for cell in nbformat.read(source, 4).cells if "parameters" in tags(cell)]
    return [name for code in codes for name in _assignments(code)]


def prepared(source: Path, parameters: dict[str, Any]) -> Notebook:
    """``source`` ready to run, with those of the parameters that it declares."""
    notebook, cells = nbformat.read(source, 4), []
    for number, cell in enumerate(notebook.cells, 1):
        cell.metadata |= {"number": number, "tags": tags(cell)}
        cells.append(cell)
        # Sphinx has no kernel, so a cell of ours evaluates the prose's {eval} roles in its place.
        if cell.cell_type == "markdown" and (found := EVAL.findall(cell.source)):
            cells.append(_asking(f"[{', '.join(f'str({code})' for code in found)}]", number))
    notebook.cells, notebook.metadata["papermill"] = cells, {}
    given = {name: parameters[name] for name in declared(source) if name in parameters}
    given = {name: list(v) if isinstance(v, tuple) else v for name, v in given.items()}
    return parameterize_notebook(notebook, given, kernel_name="python3", language="python")


def execute(source: Path, parameters: dict[str, Any], shared: bool) -> Notebook:
    """Run ``source`` in a fresh kernel. ``metadata.read`` gets the state of each file that it read.

    ``shared`` says that other notebooks are running, so that BLAS should keep to one thread.
    """
    notebook = prepared(source, parameters)
    files_read = _asking("_read | _w.own_modules()", 0)
    notebook.cells = [nbformat.v4.new_code_cell(WATCH), *notebook.cells, files_read]
    manager = NotebookExecutionManager(notebook, progress_bar=False, autosave_cell_every=0)
    manager.notebook_start()
    client = PapermillNotebookClient(manager, kernel_name="python3", startup_timeout=300)
    client.extra_arguments = ["--HistoryManager.enabled=False"]
    with tempfile.TemporaryDirectory(prefix="latent-discourse-") as scratch:
        environment = os.environ | {"LATENT_DISCOURSE_BUILD": "1", "TMPDIR": scratch}
        environment |= {"OPENBLAS_NUM_THREADS": "1"} if shared else {}
        _running.add(client)
        with suppress(RuntimeError):  # a kernel that died leaves its cell unfinished
            client.execute(env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _running.remove(client)
    for cell in notebook.cells:
        if cell.metadata.papermill.status != "completed":
            errors = [f"{o.ename}: {o.evalue}" for o in cell.get("outputs", []) if "ename" in o]
            start = "an {eval} in its prose" if cell.metadata.get("eval") else cell.source
            place = f"cell {cell.metadata.get('number', 0)} ({start.splitlines()[0][:60]})"
            raise InputError(
                f"{source.name}, {place}: {errors[0] if errors else 'its kernel stopped'}"
            )
    _, *notebook.cells, last = notebook.cells
    read = last.outputs[-1].data[VALUES].items()
    notebook.metadata["read"] = {name: state for name, state in read if scratch not in name}
    return notebook


def stop_kernels() -> None:
    """End the kernels that other threads are waiting for."""
    for client in list(_running):
        with suppress(AttributeError):  # it has not started, or has ended
            client.km.provisioner.process.kill()


def _asking(expression: str, number: int) -> Any:
    code = f"display({{{VALUES!r}: {expression}}}, raw=True)"
    return nbformat.v4.new_code_cell(code, metadata={"number": number, "eval": True, "tags": []})


def as_page(notebook: Notebook) -> list[str]:
    """Ready an executed notebook for Sphinx, in place. Returns what it wrote to standard error."""
    cells: list[Any] = []
    warnings = []
    for cell in notebook.cells:
        if cell.cell_type == "code":
            warnings += [o.text for o in cell.outputs if o.get("name") == "stderr"]
            cell.outputs = [o for o in cell.outputs if o.get("name") != "stderr"]
            for output in cell.outputs:
                if PLOTLY in output.get("data", {}):  # from a plain fig.show()
                    output.data = {"text/html": from_plotly(output.data[PLOTLY])}
        if cell.metadata.get("eval"):
            cells[-1].source = filled(
                EVAL.sub(GAP, cells[-1].source), cell.outputs[-1].data[VALUES]
            )
        elif "injected-parameters" in tags(cell):
            _show_parameters(cells[-1], cell.source)
        elif "setup" in tags(cell):  # one fold holds the parameters and the imports
            cells[-1].source = f"{cells[-1].source}\n\n{cell.source}"
            cells[-1].metadata["tags"] = ["hide-cell"]
            cells[-1].metadata["mystnb"] = {"code_prompt_show": "Show the parameters and imports"}
        elif "solution" in tags(cell):
            _fold_into_solution(cells, cell)
        elif (
            "hide-input" in tags(cell) and "hide-input" in tags(cells[-1]) and not cells[-1].outputs
        ):
            cell.source = f"{cells.pop().source}\n\n\n{cell.source}"  # one fold, not a stack
            cells.append(cell)
        elif "check" in tags(cell):
            _ask_before_solution(cells, cell)
        else:
            cells.append(cell)
    notebook.cells = numbered(cells)
    notebook.metadata.pop("papermill", None)
    return warnings


def records(notebook: Notebook) -> list[dict[str, Any]]:
    """What a page offers to the others: its errata, verdicts, comparisons and named figures."""
    found = []
    for cell in notebook.cells:
        for block in MarkdownIt().parse(cell.source) if cell.cell_type == "markdown" else ():
            if block.info.startswith("{admonition}"):
                title = block.info.removeprefix("{admonition}").strip()
                note = parse_directive_text(Admonition, title, block.content)
                if "erratum" in note.options.get("class", ()):
                    found.append({"erratum": note.options["name"], "title": title})
        outputs = cell.get("outputs", [])
        found += [o.metadata[RECORD] for o in outputs if RECORD in o.get("metadata", {})]
    return found


def _show_parameters(cell: Any, injected: str) -> None:
    """Print this build's values in place of the defaults."""
    values, lines = _assignments(injected), cell.source.splitlines()
    for name, default in _assignments(cell.source).items():
        if name not in values:
            continue
        line = lines[default.lineno - 1]
        value = repr(without_folders(ast.literal_eval(values[name])))
        lines[default.lineno - 1] = f"{name} = {value}{line[default.end_col_offset :]}"
    cell.source = "\n".join(lines)


def without_folders(value: Any) -> Any:
    """A parameter as a site may show it: an absolute path is cut to its last name."""
    if isinstance(value, dict):
        return {name: without_folders(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [without_folders(item) for item in value]
    is_path = isinstance(value, str) and os.path.isabs(value.removeprefix("hf:"))
    return Path(value).name if is_path else value


def _assignments(code: str) -> dict[str, ast.expr]:
    steps = ast.parse(code).body
    return {ast.unparse(s.targets[0]): s.value for s in steps if isinstance(s, ast.Assign)}


def _fold_into_solution(cells: list[Any], cell: Any) -> None:
    """Move a code cell inside the solution before it, by sphinx-exercise's gated form."""
    end = "```{solution-end}\n```"
    if cells[-1].source == end:
        cells.pop()
    else:
        folded = r"(`{3,})\{solution\}(.*\n(?::.*\n)*)((?s:.*?))\1\s*$"
        cells[-1].source = re.sub(folded, r"\1{solution-start}\2\1\n\3", cells[-1].source)
    cells += [cell, nbformat.v4.new_markdown_cell(end)]


def _ask_before_solution(cells: list[Any], check: Any) -> None:
    """Put a form for each of the check's questions between the exercise and its solution."""
    questions = [o.data[QUESTION] for o in check.outputs if QUESTION in o.get("data", {})]
    if questions:
        place = max(k for k, cell in enumerate(cells) if "{solution-start}" in cell.source)
        raw = f"```{{raw}} html\n{forms(questions)}\n```"
        cells.insert(place, nbformat.v4.new_markdown_cell(raw))


def tags(cell: Any) -> list[str]:
    """A cell's tags."""
    return list(cell.metadata.get("tags", []))


def numbered(cells: list[Any]) -> list[Any]:
    """The cells with their places as ids, so that the same source gives the same file."""
    return [nbformat.from_dict(cell | {"id": f"cell-{k}"}) for k, cell in enumerate(cells)]
