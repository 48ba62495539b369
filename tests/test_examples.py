"""Every example that a user can copy, run with no name defined and in an empty folder."""

import doctest
import importlib
import pkgutil
import re
import shlex

import pytest

import helpers
from helpers._io.files import BOOK_ROOT
from helpers.cli import main

PAGES = [BOOK_ROOT / "README.md", BOOK_ROOT / "CHANGELOG.md", BOOK_ROOT / "CONTRIBUTING.md"]
PAGES += sorted((BOOK_ROOT / "book").glob("*.md"))


def blocks(language):
    for page in PAGES:
        found = re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))
        yield from (pytest.param(text, id=f"{page.stem}-{k}") for k, text in enumerate(found))


def docstrings():
    for found in pkgutil.walk_packages(helpers.__path__, "helpers."):
        source = found.module_finder.find_spec(found.name).loader.get_source(found.name)
        if ">>>" in (source or ""):
            for test in doctest.DocTestFinder().find(importlib.import_module(found.name)):
                if test.examples:
                    yield pytest.param(test.docstring, id=test.name)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("text", [*docstrings(), *blocks("pycon")])
def test_an_example_gives_what_it_shows(text):
    example = doctest.DocTestParser().get_doctest(text, {"__name__": "__main__"}, "", "", 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example)
    assert failed == 0 < tried


@pytest.mark.parametrize("code", list(blocks("python")))
def test_a_script_runs(code):
    names = {"__name__": "__main__"}
    exec(code, names)
    assert len(names) > 2


def commands():
    for block in blocks("console"):
        for line in block.values[0].splitlines():
            program, *arguments = shlex.split(line, comments=True) or [""]
            if program.endswith("latent-discourse"):
                yield pytest.param(arguments, id=" ".join(arguments))


@pytest.mark.parametrize("arguments", list(commands()))
def test_a_command_has_the_options_that_are_shown(arguments):
    name, *options = arguments
    assert main.commands[name].make_context(name, options).params
