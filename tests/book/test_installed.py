"""The wheel, used in an empty folder, on texts other than the default."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

import helpers as h
from helpers._io.files import BOOK_ROOT
from helpers.publish.execute import declared
from helpers.publish.sources import chapters, notebooks, page_name
from tests.book.lab_server import ask, running_lab
from tests.book.reader import draw_all

pytestmark = pytest.mark.installed

ODD_WORDS = ["<img/src=x/onerror=console.error(1)>", "$\\bad{$", "=1+1", "</script>", "\\(", "nan"]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """An environment in which ``helpers`` is the wheel's. Nothing may be written into it."""
    folder = tmp_path_factory.mktemp("installed")
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "build", BOOK_ROOT, "--out-dir", folder / "dist"], check=True)
    [wheel], target = (folder / "dist").glob("*.whl"), folder / "packages"
    subprocess.run([*uv, "pip", "install", "--no-deps", "--target", target, wheel], check=True)
    environment = os.environ | {"PYTHONPATH": str(target), "PYTHONDONTWRITEBYTECODE": "1"}
    where = [sys.executable, "-c", "from helpers._io.files import BOOK_ROOT; print(BOOK_ROOT)"]
    assert str(target) in subprocess.check_output(where, env=environment, cwd=folder, text=True)
    before = {path: path.stat().st_mtime_ns for path in target.rglob("*")}
    yield environment
    assert {path: path.stat().st_mtime_ns for path in target.rglob("*")} == before


def run(environment, folder, *arguments):
    command = [sys.executable, "-m", "helpers", *arguments]
    return subprocess.check_output(command, env=environment, cwd=folder, text=True)


def test_the_book_builds_on_simulated_text_with_no_download(installed, tmp_path):
    cache = tmp_path / "cache"
    run(
        installed | {"LATENT_DISCOURSE_CACHE": str(cache)},
        tmp_path,
        "build",
        "--corpus",
        "simulated",
    )
    report = json.loads((tmp_path / "_build" / "html" / "build.json").read_text("utf-8"))
    assert [chapter["warnings"] for chapter in report["chapters"].values()] == [0] * len(
        notebooks()
    )
    assert not (cache / "downloads").exists()


def test_a_small_text_of_odd_words_with_its_own_vectors(installed, tmp_path, tab):
    corpus, truth = h.simulate(600, 10, 30_000, scale=(0, 1.8), chain_length=12)
    names = [*ODD_WORDS, *(f"сло́во{k}" for k in range(len(ODD_WORDS), 600))]
    text = " ".join(np.array([*names, "\n", "\n"])[corpus.ids()])
    (tmp_path / "мой текст.txt").write_text(text, "utf-8")
    h.Vectors(names[:500], truth.array[:500]).save(tmp_path / "mine.vec")
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "notes.txt").write_text("mine")
    options = ["--vectors", "mine.vec", "--tokenize", "whitespace", "--no-unwrap"]

    assert json.loads(run(installed, tmp_path, "audit", "мой текст.txt", "--json", *options))
    corpus_file = tmp_path / "мой текст.txt"
    run(installed, tmp_path, "build", "--corpus", corpus_file, "--out", "site", *options)
    files = (path for path in (tmp_path / "site").rglob("*") if path.is_file())
    assert [path for path in files if str(tmp_path).encode() in path.read_bytes()] == []
    assert (tmp_path / "site" / "notes.txt").read_text() == "mine"
    shown = ""
    for path in (path for path in notebooks() if "source" in declared(path)):
        tab.goto((tmp_path / "site" / f"{page_name(path)}.html").as_uri())
        draw_all(tab)
        tab.evaluate("window.MathJax?.startup?.promise")
        assert tab.locator("mjx-merror, img[src=x]").count() == 0
        shown += tab.locator("article").inner_text()
    assert tab.faults == []
    assert all(word in shown for word in ODD_WORDS)


def test_lab_copies_the_notebooks_and_keeps_a_students_own(installed, tmp_path):
    (folder := tmp_path / "work").mkdir()
    (edited := folder / chapters()[0].name).write_text("my answers")
    with running_lab(tmp_path, cwd=folder, environment=installed) as server:
        served = sorted(entry["name"] for entry in ask(*server, "contents")["content"])
        assert served == sorted(path.name for path in folder.iterdir())
        assert served == [*(path.name for path in chapters()), "record"]
    assert edited.read_text() == "my answers"
