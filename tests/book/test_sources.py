"""What every chapter must have, read from its notebook."""

import builtins
import re
import symtable

import nbformat
import pytest

from helpers._io.files import BOOK_ROOT
from helpers.publish.checks import answer_names
from helpers.publish.execute import declared
from helpers.publish.sources import chapters, notebooks, record_pages

each_chapter = pytest.mark.parametrize("path", chapters(), ids=lambda path: path.stem)
each_notebook = pytest.mark.parametrize("path", notebooks(), ids=lambda path: path.stem)

DEFAULTS = {"source": "wikitext-2", "vectors_file": None, "min_count": None, "seed": 0}
DEFAULTS |= {"reading": {}, "full_size": False, "model": None, "save_to": None}


def tagged(cells, tag):
    return [k for k, cell in enumerate(cells) if tag in cell.metadata.get("tags", [])]


def test_every_notebook_is_in_the_contents():
    assert sorted((BOOK_ROOT / "notebooks").glob("*.ipynb")) == chapters()
    assert sorted((BOOK_ROOT / "notebooks/record").glob("*.ipynb")) == sorted(record_pages())


def test_chapters_are_numbered_in_their_order():
    for number, path in enumerate(chapters(), 1):
        assert path.name.startswith(f"{number:02}_")
        assert nbformat.read(path, 4).cells[0].source.startswith(f"# {number}. ")


@each_notebook
def test_no_outputs_are_stored(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
    assert "widgets" not in notebook.metadata


@each_notebook
def test_parameters_and_imports_come_first(path):
    cells = nbformat.read(path, 4).cells
    assert (tagged(cells, "parameters"), tagged(cells, "setup")) == ([1], [2])
    values = {}
    exec(cells[1].source, {}, values)
    assert values.items() <= DEFAULTS.items()


@each_notebook
def test_what_the_page_folds_is_folded_in_lab_too(path):
    cells = nbformat.read(path, 4).cells
    for k in tagged(cells, "hide-input") + tagged(cells, "solution"):
        assert cells[k].metadata.get("jupyter", {}).get("source_hidden"), cells[k].source


@each_chapter
def test_three_exercises_have_solutions_that_run(path):
    cells = nbformat.read(path, 4).cells
    prose = "\n".join(cell.source for cell in cells)
    exercises = re.findall(r"\{exercise\}.*\n:label: (\S+)", prose)
    assert len(exercises) >= 3
    assert re.findall(r"\{solution\} (\S+)\n:class: dropdown", prose) == exercises
    solved = [k + 1 for k, cell in enumerate(cells) if "{solution}" in cell.source]
    assert len(solved) == len(exercises)
    assert set(solved) <= set(tagged(cells, "solution"))
    assert set(tagged(cells, "check")) <= {k + 1 for k in solved}


def names(cells, use):
    """The names that some cells of code read, or those that they bind outside any function."""
    found = set()
    for code in (cell.source for cell in cells if cell.cell_type == "code"):
        if use == "bound":
            symbols = symtable.symtable(code, "cell", "exec").get_symbols()
            found |= {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}
        else:
            tables = [symtable.symtable(code, "cell", "exec")]
            for table in tables:
                tables += table.get_children()
                found |= {s.get_name() for s in table.get_symbols() if s.is_global()}
    return found


@each_chapter
def test_an_exercise_has_a_level_a_hint_and_a_check_that_stands_alone(path):
    cells = nbformat.read(path, 4).cells
    assert tagged(cells, "check")
    apart = tagged(cells, "solution") + tagged(cells, "check")
    chapter = names([cell for k, cell in enumerate(cells) if k not in apart], "bound")
    answers = []
    for k in (k for k, cell in enumerate(cells) if "{solution}" in cell.source):
        question = cells[k - 1].source
        assert re.search(r"\{exercise\} (easy|medium|hard)\n", question), question
        assert "```{hint}\n:class: dropdown" in question
        if k + 2 not in tagged(cells, "check"):
            assert re.search(r"\b(Prove|Show that|Explain)\b", question), question
            continue
        own, asked = cells[k + 1 : k + 3], answer_names(cells[k + 2].source)
        assert asked and all(f"`{name}" in question for name in asked)
        assert set(asked) <= names(own[:1], "bound") - chapter
        assert names(own, "read") - names(own, "bound") - chapter <= {*dir(builtins), "display"}
        answers += asked
    assert len(set(answers)) == len(answers)


def test_labels_of_exercises_are_distinct():
    labels = re.findall(r":label: ([\w-]+)", "".join(p.read_text("utf-8") for p in chapters()))
    assert len(set(labels)) == len(labels) > 0


@each_notebook
def test_every_parameter_is_used(path):
    _, _, *rest = nbformat.read(path, 4).cells
    assert set(declared(path)) <= names(rest, "read")


@each_chapter
def test_a_chapter_leaves_the_proof_to_a_page_of_the_record_that_it_links(path):
    text = "\n".join(cell.source for cell in nbformat.read(path, 4).cells)
    assert not re.search(r"show\.(verdict|compare|sources)\(|:class: erratum|full_size", text)
    assert any(f"(record/{page.name}" in text for page in record_pages())
