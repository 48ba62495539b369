import json
import subprocess
import sys
import time

import nbformat
import psutil
import pytest

from helpers.publish import build
from helpers.publish.sources import chapters

pytestmark = pytest.mark.slow


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_change_reruns_what_it_touches(tiny, monkeypatch):
    def ran(seed=3):
        results = build.run_chapters(chapters(), {"seed": seed})
        return [name for name, result in results.items() if result["ran"]]

    assert ran() == ["01_one", "02_two"]
    edit(chapters()[1], "Some fruit", "Other fruit")
    assert ran() == []
    edit(chapters()[1], ".read()", ".read().upper()")
    assert ran() == ["02_two"]
    (tiny / "data.txt").write_text("pears")
    assert ran() == ["02_two"]
    assert ran(seed=4) == ["01_one"]
    monkeypatch.setattr(build, "package_state", lambda: ["edited"])
    assert ran() == ["01_one", "02_two"]


def test_a_change_to_a_module_that_a_notebook_imports_reruns_it(tiny, monkeypatch):
    monkeypatch.chdir(tiny)
    edit(chapters()[1], "print(open", "import mine; print(mine.FRUIT, open")
    for fruit in "figs", "quinces":
        (tiny / "mine.py").write_text(f"FRUIT = {fruit!r}")
        page = build.run_chapters(chapters()[1:], {})["02_two"]["page"]
        assert page.cells[-1].outputs[0].text == f"{fruit} apples\n"


def test_an_incremental_site_equals_a_clean_one(tiny, tmp_path, empty_cache, monkeypatch):
    def built(name, seed):
        build.build({"seed": seed}, tmp_path / name)
        files = (path for path in (tmp_path / name).rglob("*") if path.is_file())
        site = {path.relative_to(tmp_path / name).as_posix(): path.read_bytes() for path in files}
        assert json.loads(site.pop("build.json"))["seed"] == seed  # it also holds run times
        index = json.loads(site["searchindex.js"].removeprefix(b"Search.setIndex(")[:-1])
        terms = {term: pages for term, pages in index["terms"].items() if pages != []}
        return site | {"searchindex.js": index | {"terms": terms}}

    edit(tiny / "_config.yml", 'url: ""', 'url: "https://github.com/owner/fork"')
    first = built("site", 3)
    untouched = empty_cache / "pages/stage/_build/.doctrees/notebooks/02_two.doctree"
    read_at = untouched.stat().st_mtime_ns
    edit(chapters()[0], "A secret", "A mystery")
    second = built("site", 4)
    assert untouched.stat().st_mtime_ns == read_at
    monkeypatch.setenv("LATENT_DISCOURSE_CACHE", str(tmp_path / "another"))
    clean = built("clean", 4)
    assert [name for name in clean | second if clean.get(name) != second.get(name)] == []

    page = second["notebooks/01_one.html"].decode()
    assert "revealed 8" in page and "Once more" not in page and first != second
    assert "/github/owner/fork/blob/portable/portable/notebooks/01_one.ipynb" in page
    assert "/v2/gh/owner/fork/portable?urlpath=lab/tree/portable/notebooks/01_one.ipynb" in page
    assert ".nojekyll" in second


def test_sigterm_leaves_no_kernel_and_no_temporary_file(tiny, tmp_path, monkeypatch):
    notebook, started = nbformat.read(chapters()[1], 4), tmp_path / "started"
    notebook.cells[-1].source = f"import time; open({str(started)!r}, 'w'); time.sleep(600)"
    nbformat.write(notebook, chapters()[1])
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    script = f"""import pathlib, helpers.cli, helpers.publish.build as build
build.notebooks, build.describe = lambda: [pathlib.Path({str(chapters()[1])!r})], dict
helpers.cli.main(["build", "--out", {str(tmp_path / "site")!r}])"""
    with subprocess.Popen([sys.executable, "-c", script]) as command:
        while not started.exists():
            assert command.poll() is None
            time.sleep(0.1)
        [kernel] = psutil.Process(command.pid).children()
        command.terminate()
        assert command.wait(120) > 0  # it exited, and was not simply ended
    assert not kernel.is_running()
    assert list(scratch.iterdir()) == []
