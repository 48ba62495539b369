"""The student edition, as a student gets it from the site and works in it."""

import functools
import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import nbformat
import papermill
import pytest
from nbformat.v4 import new_code_cell

from helpers._io.files import BOOK_ROOT
from helpers.publish.checks import answer_names
from helpers.publish.execute import tags
from helpers.publish.portable import portable
from helpers.publish.sources import chapters, notebooks

WATCH = """
import ipywidgets
_widgets = []
ipywidgets.Widget.on_widget_constructed(_widgets.append)
"""
# Each slider goes to another value, which is off the page's grid where it can be.
MOVE = """
_figures = [_widget for _widget in _widgets if hasattr(_widget, "sliders")]
assert _figures
for _figure in _figures:
    _texts = []
    for _slider in _figure.sliders.values():
        _between = lambda low, *rest: repr(0.629 * low + 0.371 * rest[-1])
        _texts += [_between(*_slider.values) if _slider.continuous else _slider.texts[-1]]
    _figure.answer("state", _texts)
"""
FORGET = """
for _name in set(globals()) - _before - {kept!r} - {{"_before", "check"}}:
    if not _name.startswith("_"):
        globals()[_name] = "the student's own"
"""


@contextmanager
def served(folder):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.book
def test_the_site_carries_both_editions(site):
    for folder, student, paths in ("notebooks", False, notebooks()), ("student", True, chapters()):
        for path in paths:
            copy = site / "_sources" / folder / path.relative_to(BOOK_ROOT / "notebooks")
            assert copy.read_text("utf-8") == portable(path, student)


@pytest.mark.book
@pytest.mark.slow
@pytest.mark.parametrize("path", chapters(), ids=lambda path: path.stem)
def test_a_student_moves_every_slider_and_is_right_whatever_names_they_reuse(path, tmp_path):
    source = nbformat.read(path, 4).cells
    solutions = [cell.source for cell in source if "solution" in tags(cell)]
    names = [name for cell in source if "check" in tags(cell) for name in answer_names(cell.source)]
    notebook = nbformat.reads(portable(path, student=True), 4)
    checks = [cell for cell in notebook.cells if cell.source.startswith('check("')]
    work = [MOVE, *solutions]
    if not re.search(r"def |lambda", "".join(solutions)):  # a function needs its variables
        work.append(FORGET.format(kept=set(names)))
    notebook.cells = [
        new_code_cell(f"{WATCH}_before = set(globals())"),
        *(cell for cell in notebook.cells if cell not in checks),
        *map(new_code_cell, work),
        *checks,
    ]
    nbformat.write(notebook, tmp_path / path.name)
    options = {"progress_bar": False, "store_widget_state": False, "cwd": tmp_path}
    done = papermill.execute_notebook(tmp_path / path.name, None, **options)
    outputs = [output for cell in done.cells for output in cell.get("outputs", [])]
    assert [o.text for o in outputs if o.get("name") == "stderr" and "Warning" in o.text] == []
    told = "".join(o.text for cell in done.cells[-len(checks) :] for o in cell.outputs)
    assert told.splitlines() == [f"{name}: right." for name in names]


@pytest.mark.book
def test_a_download_gets_the_sites_address_and_a_missing_one_is_not_saved(tab, tmp_path):
    (folder := tmp_path / "_sources" / "notebooks" / "record").mkdir(parents=True)
    (folder / "here.ipynb").write_text("SITE = ''")
    link = '<a href="_sources/notebooks/record/{0}.ipynb">{0}</a> '.format
    (tmp_path / "index.html").write_text(link("gone") + link("here"))
    downloads = []
    tab.on("download", lambda download: downloads.append(download.suggested_filename))
    with served(tmp_path) as address:
        tab.goto(address)
        tab.add_script_tag(path=BOOK_ROOT / "book/_static/download.js")
        with tab.expect_event("dialog") as dialog:
            tab.evaluate("document.links[0].click()")
        assert "404" in dialog.value.message
        dialog.value.dismiss()
        with tab.expect_download() as download:
            tab.get_by_text("here").click()
    assert download.value.path().read_text() == f"SITE = '{address}'"
    assert downloads == ["here.ipynb"]


@pytest.mark.installed
def test_a_downloaded_notebook_runs_on_colabs_kernel_and_leaves_it_alone(site, tab, tmp_path):
    uv, python = [sys.executable, "-m", "uv", "--quiet"], tmp_path / "env" / "bin" / "python"
    subprocess.run([*uv, "venv", "--python", sys.executable, tmp_path / "env"], check=True)
    pins = ["ipykernel==6.17.1", "ipywidgets==7.7.1", "ipython==7.34.0"]
    subprocess.run(
        [*uv, "pip", "install", "--python", python, "pip", "nbconvert", *pins], check=True
    )
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment |= {"PIP_COMPILE": "0", "JUPYTER_PREFER_ENV_PATH": "1"}
    run = functools.partial(subprocess.run, env=environment, cwd=tmp_path)
    assert run([python, "-c", "import helpers"]).returncode
    (tmp_path / "helpers.py").write_text("mine = True")

    with served(site) as address:
        tab.goto(f"{address}/book/teaching.html")
        with tab.expect_download() as download:
            tab.locator("a[href$='03_extremes.ipynb']").click()
        download.value.save_as(path := tmp_path / download.value.suggested_filename)
        run([python, "-m", "nbconvert", "--execute", "--inplace", path], check=True)
    installed = run([python, "-m", "pip", "freeze"], capture_output=True, text=True).stdout
    assert set(pins) <= set(installed.split())
    assert "ld-still" in path.read_text("utf-8")
