import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import helpers as h
from helpers.publish import build
from helpers.publish.execute import as_page, execute, prepared, records

pytestmark = pytest.mark.slow

PARAMETERS = {
    "source": "simulated",
    "vectors_file": None,
    "min_count": None,
    "seed": 7,
    "reading": {},
}


def written(folder, *cells):
    opening = new_code_cell("seed = 0  # any", metadata={"tags": ["parameters"]})
    notebook = new_notebook(cells=[opening, *cells])
    notebook.metadata["kernelspec"] = {"name": "python3", "language": "python", "display_name": "P"}
    nbformat.write(notebook, folder / "01_test.ipynb")
    return folder / "01_test.ipynb"


def test_a_notebook_becomes_a_page(tmp_path):
    source = written(
        tmp_path,
        new_code_cell("import sys; print('noise', file=sys.stderr); word = '*<b>'"),
        new_markdown_cell("{eval}`-seed` and {eval}`word`"),
        new_markdown_cell("```{admonition} A slip\n:class: erratum\n:name: slip\n\nText.\n```"),
        new_markdown_cell("```{solution} one\n:class: dropdown\n\nBecause.\n```"),
        new_code_cell("1", metadata={"tags": ["solution"]}),
    )
    notebook = execute(source, PARAMETERS, shared=False)
    assert "".join(as_page(notebook)) == "noise\n"
    parameters, noisy, prose, _, start, _, end = notebook.cells
    assert (parameters.source, noisy.outputs) == ("seed = 7  # any", [])
    assert prose.source == "−7 and &#42;&#60;b&#62;"
    assert start.source == "```{solution-start} one\n:class: dropdown\n```\n\nBecause.\n"
    assert "{solution-end}" in end.source
    assert records(notebook) == [{"erratum": "slip", "title": "A slip"}]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (new_code_cell("x = 1 / 0"), r"cell 2 \(x = 1 / 0\): ZeroDivisionError"),
        (new_markdown_cell("{eval}`missing`"), r"cell 2 \(an \{eval\} in its prose\): NameError"),
    ],
)
def test_a_failure_names_its_place_and_keeps_the_last_site(tmp_path, monkeypatch, cell, message):
    monkeypatch.setattr(build, "notebooks", lambda: [written(tmp_path, cell)])
    (site := tmp_path / "site").mkdir()
    (site / "index.html").write_text("good")
    build.install(site, tmp_path / "out")
    with pytest.raises(h.InputError, match=f"01_test.ipynb, {message}"):
        build.build(PARAMETERS, tmp_path / "out")
    assert (tmp_path / "out" / "index.html").read_text() == "good"


def test_a_plain_plotly_figure_stays_in_the_page(tmp_path):
    code = "import plotly.graph_objects as go; go.Figure(go.Bar(y=[1, 2])).show()"
    notebook = execute(written(tmp_path, new_code_cell(code)), PARAMETERS, shared=False)
    as_page(notebook)
    assert "ld-figure" in notebook.cells[-1].outputs[-1].data["text/html"]


def test_the_page_shows_no_folder_of_the_builder(tmp_path):
    source = written(tmp_path, new_code_cell("import os", metadata={"tags": ["setup"]}))
    source.write_text(source.read_text().replace("seed = 0  # any", "source = 'wikitext-2'"))
    notebook = prepared(source, {"source": (str(tmp_path / "novel.txt"), "texts/more.txt")})
    as_page(notebook)
    assert notebook.cells[0].source.startswith("source = ['novel.txt', 'texts/more.txt']\n")


def test_vectors_among_the_texts_reach_no_chapter_as_text(tmp_path):
    for name in "novel.txt", "my.vec":
        (tmp_path / name).write_text("a 1 2")
    given = {"source": str(tmp_path), "vectors_file": str(tmp_path / "my.vec")}
    assert build.without_vectors_as_text(given)["source"] == [str(tmp_path / "novel.txt")]
    assert build.without_vectors_as_text(given | {"vectors_file": "hf:name"})["source"] == str(
        tmp_path
    )
