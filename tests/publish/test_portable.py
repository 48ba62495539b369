import contextlib
import io
import itertools
import re
import subprocess
import sys
import zipfile

import nbformat
import numpy as np
import papermill
import pytest
from nbconvert import HTMLExporter
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from helpers.publish import checks, student
from helpers.publish.plain import blocks
from helpers.publish.portable import export, portable
from helpers.publish.sources import notebooks
from helpers.publish.wheel import WHEEL, notebook_needs, wheel


def write(path, *cells):
    """A notebook from its cells: Markdown as a string, and code as a pair of tag and source."""
    made = [
        new_markdown_cell(cell)
        if isinstance(cell, str)
        else new_code_cell(cell[1], metadata={"tags": cell[0].split()})
        for cell in cells
    ]
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    path.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=made, metadata={"kernelspec": kernel}), path)


@pytest.mark.parametrize("path", notebooks(), ids=lambda path: path.stem)
def test_a_notebook_is_plain_and_runs_no_solution(path):
    source = nbformat.read(path, 4).cells
    solutions = [cell.source for cell in source if "solution" in cell.metadata.get("tags", [])]
    for is_student in False, True:
        notebook = nbformat.reads(portable(path, is_student), 4)
        nbformat.validate(notebook)
        text = "\n".join(cell.source for cell in notebook.cells)
        assert re.findall(r"(?m)\{[\w:]+\}`|```\{|^:\w+:|\.md[#)]|^\(\S+\)=$", text) == []
        assert [code in text for code in solutions] == [not is_student] * len(solutions)
        assert ("<summary>Solution" in text) == (bool(solutions) and not is_student)
        assert text.count("⚠ Erratum") == path.read_text("utf-8").count(":class: erratum")
        assert ("student.read(study)" in text) == ("\nstudy = " in text)
        for link in re.findall(r"\]\(([^)#]+\.ipynb)", text):
            assert (path.parent / link).exists()
        for cell in notebook.cells[1:]:
            if cell.cell_type == "code":
                assert cell.source not in solutions
                names = compile(cell.source, path.name, "exec").co_names
                assert "check" not in names or cell.source.startswith('check("')


def test_myst_reads_as_markdown_and_no_quote_mark_falls_inside_a_formula():
    myst = (
        "As {cite:t}`levy2014` say {cite:p}`arora2016,tifrea2019`, [see](../book/inputs.md#a).\n\n"
        "```{admonition} Lemma 1\n:class: theorem\n\nIf $a\n< b$,\n\n$$\nx\n> y\n$$\n```\n\n"
        "> So $c\n> d$.\n\n$$\na\n- b\n$$"
    )
    assert blocks(myst, "{}: {}".format, itertools.count()) == [
        "As Levy and Goldberg (2014) say (Arora et al., 2016; Tifrea et al., 2019), "
        "see: ../book/inputs.md#a.",
        "> **Lemma 1**\n> \n> If $a < b$,\n> \n> $$ x > y $$",
        "> So $c d$.",
        "$$\na\n- b\n$$",
    ]


def test_the_record_is_exported_below_the_chapters_with_links_that_work(tiny, tmp_path):
    erratum = "```{admonition} A sign\n:class: erratum\n:name: erratum-sign\n\nWrong.\n```"
    links = "[one](../01_one.ipynb), [works](../../book/bibliography.md)"
    write(tiny / "notebooks/record/full.ipynb", f"# Full\n\n{links}\n\n{erratum}")
    write(tiny / "notebooks/02_two.ipynb", "[all](record/full.ipynb), [sign](#erratum-sign)")
    toc = (tiny / "_toc.yml").read_text()
    (tiny / "_toc.yml").write_text(toc.replace("book/bibliography", "notebooks/record/full"))
    config = (tiny / "_config.yml").read_text("utf-8")
    address = "\nhtml:\n  baseurl: https://example.org/\n"
    (tiny / "_config.yml").write_text(config.replace("\nhtml:\n", address), "utf-8")

    export(tmp_path / "all", student=False, with_wheel=False)
    chapter = (tmp_path / "all/02_two.ipynb").read_text("utf-8")
    assert "[all](record/full.ipynb), [sign](record/full.ipynb#erratum-sign)" in chapter
    page = nbformat.read(tmp_path / "all/record/full.ipynb", 4).cells[1].source
    assert "[one](../01_one.ipynb), [works](https://example.org/book/bibliography.html)" in page
    assert '<a id="erratum-sign">' in page

    export(tmp_path / "class", student=True, with_wheel=False)
    assert not (tmp_path / "class/record").exists()
    chapter = (tmp_path / "class/02_two.ipynb").read_text("utf-8")
    assert "[all](https://example.org/notebooks/record/full.html)" in chapter


def test_a_students_file_is_never_replaced(tiny, tmp_path):
    export(tmp_path / "out", student=True)
    (tmp_path / "out" / "01_one.ipynb").write_text("my answers")
    (tmp_path / "out" / "02_two.ipynb").unlink()
    told = export(tmp_path / "out", student=True)
    assert "Wrote 1" in told and "01_one" in told
    assert (tmp_path / "out" / "01_one.ipynb").read_text() == "my answers"
    assert (tmp_path / "out" / WHEEL).read_bytes() == wheel()


def test_the_wheel_carries_the_book():
    names = set(zipfile.ZipFile(io.BytesIO(wheel())).namelist())
    assert {"helpers/__init__.pyi", "helpers/_book/data/paper.json"} <= names
    assert sum(name.endswith(".ipynb") for name in names) == len(notebooks())


def test_the_install_cell_is_not_fooled_by_a_helpers_py_and_asks_for_no_jupyter(tiny, tmp_path):
    cell = nbformat.reads(portable(tiny / "notebooks/01_one.ipynb", True), 4).cells[0].source
    code = re.sub(r"%pip (.*)", r"print(r'''\1 ''')", cell)
    absent = "import importlib.metadata as m; m.distributions = lambda **_: []"
    absent += "; import os, sys; sys.path.insert(0, os.getcwd())"  # as older kernels do
    (tmp_path / "helpers.py").write_text("raise SystemExit('the wrong helpers')")
    (tmp_path / WHEEL).touch()
    command = [sys.executable, "-c", f"{absent}\n{code}"]
    needs, ours, _ = subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()
    assert "--no-deps" in ours and "anywidget" in needs and len(notebook_needs()) > 10
    assert not re.search("ipykernel|ipywidgets|jupyter", needs)


@pytest.fixture
def reader(tiny, tmp_path):
    """Run a portable chapter that reads a text under papermill, and give the notebook."""
    setup = "import helpers as h\n\nstudy = h.Study(source, None, 1, reading=reading)"
    write(
        tiny / "notebooks/02_two.ipynb",
        "# Two",
        ("parameters", 'source = "wikitext-2"\nreading = {}'),
        ("setup", setup),
        ("hide-input", "size = study.corpus.n_tokens"),
        "It has {eval}`size` tokens.",
    )
    export(tmp_path, student=True, with_wheel=False)

    def run(**parameters):
        with contextlib.suppress(papermill.PapermillExecutionError):
            paths = tmp_path / "02_two.ipynb", tmp_path / "run.ipynb"
            papermill.execute_notebook(*paths, parameters, progress_bar=False)
        return nbformat.read(tmp_path / "run.ipynb", 4)

    return run


@pytest.mark.slow
def test_a_bad_source_is_named_at_the_top_and_an_export_shows_its_numbers(reader, tmp_path):
    (text := tmp_path / "novel.txt").write_text("un café au lait", "cp1252")
    for source, remedy in (tmp_path / "gone.txt", "gone.txt"), (text, 'reading = {"encoding"'):
        cells = reader(source=str(source)).cells
        [cell] = [c for c in cells if any("traceback" in o for o in c.get("outputs", []))]
        message = "\n".join(cell.outputs[-1].traceback).strip()
        assert cell.metadata.tags == ["setup"] and "jupyter" not in cell.metadata
        assert "parameter source" in message and remedy in message
        assert "--" not in message and "\n" not in message

    done = reader(source=str(text), reading={"encoding": "cp1252"})
    page, _ = HTMLExporter().from_notebook_node(done)
    assert "It has 4 tokens." in page and "{eval}" not in page and checks.GAP not in page


def checked(label, capsys, **variables):
    exec(f"check({label!r})", {"check": checks.check} | variables)
    return capsys.readouterr().out.strip()


@pytest.mark.parametrize(
    ("seed", "twice", "told"),
    [
        (3, ..., "This exercise is not attempted."),
        (3, 6, "twice: right."),
        (5, 6, "twice: wrong. Once more."),
        (500, 1001, "twice: wrong. Once more."),
        (3, "6", "twice: wrong. Give a number."),
        (3, [6, [6]], "twice: wrong. Give a number."),
        (3, np.nan, "twice: wrong. Once more."),
    ],
)
def test_a_check_follows_the_seed_and_reveals_nothing(tiny, capsys, seed, twice, told):
    student.begin(seed=seed)
    assert checked("double", capsys, twice=twice, seed="the student's own") == told


def test_a_check_needs_no_variable_of_the_students_and_says_how_long_a_vector_is(tiny, capsys):
    write(
        tiny / "notebooks/02_two.ipynb",
        ("setup", "import numpy as np\nfrom helpers import show"),
        ("", "from helpers.publish.checks import answer\ng = np.ones(300)\nshow.note('Seen.')"),
        "```{solution} across\n```",
        ("solution", "v = np.resize([1, -1], len(g))"),
        ("check", 'answer("v", wrong=g, nudge="Not across.", test=lambda v: g @ v == 0)'),
    )
    assert checked("across", capsys, v=np.resize([-2, 2], 300), g="mine") == "v: right."
    assert checked("across", capsys, v=np.ones(300)) == "v: wrong. Not across."
    assert checked("across", capsys, v=np.ones(3)) == "v: wrong. Give 300 numbers."


@pytest.mark.parametrize(
    ("right", "wrong", "near", "options"),
    [
        (1.0, 1.1, 1.005, {}),
        (0.0, 0.1, 0.04, {"margin": 0.05}),
        ({"a"}, {"a", "b"}, {"a"}, {}),
        (abs, lambda x: x, np.abs, {"at": [(2,), (-2,)]}),
        (4, 3, 10, {"test": lambda n: n % 2 == 0}),
    ],
)
def test_a_chapters_run_warns_of_a_check_that_cannot_fail(recwarn, right, wrong, near, options):
    for given, warnings in (wrong, 0), (near, 1):
        scope = {"x": right, "answer": checks.answer, "given": given, "options": options}
        exec("answer('x', wrong=given, nudge='', **options)", scope)
        assert len(recwarn) == warnings
