"""What a student sees in JupyterLab, as our command starts it."""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from helpers.publish.portable import portable
from helpers.publish.sources import notebooks
from tests.book.lab_server import Lab, running_lab
from tests.book.reader import settings, type_in

pytestmark = pytest.mark.book
expect.set_options(timeout=90_000)

PROSE = "# Lines\n\nA slope is $\\Delta y / \\Delta x$."
FIGURES = """
import numpy as np
import pandas as pd
from helpers import show

x = np.linspace(0, 1, 20)

sliders = {"R": show.slider("R", 0, 3, 0.5, start=1), "k": show.choice("k", [1, 2, 50])}

@show.explore(caption="Lines.", alt="Up.", **sliders)
def lines(R, k):
    panels = [show.plot(show.line(x, slope * x), x="x", y="y") for slope in (R, k)]
    return *panels, f"The product is {R * k:.2f}."

show.table(pd.DataFrame({"word": ["$a$"], "share": [0.5]}), "A table.")
show.figure(show.plot(show.bars(["a"], [1]), x="x", y="y"), caption="A bar.", alt="A bar.")
"""
# The text outside formulas and code, the formulas that failed, and the signs ">" that were typeset.
READING = """() => {
    const copy = document.querySelector('.jp-Notebook').cloneNode(true);
    const count = selector => copy.querySelectorAll(selector).length;
    const counts = [count('mjx-merror'), count('mjx-container .mjx-c3E')];
    copy.querySelectorAll('mjx-container, pre, code, .jp-Editor').forEach(part => part.remove());
    const prose = [...copy.querySelectorAll('.jp-RenderedMarkdown')].map(cell => cell.textContent);
    return [prose.join('\\n'), ...counts];
}"""
STRAY = r"\$|\\[a-zA-Z]+|\{[\w:]+\}|\]\(|\*\*|```|:::|</?\w+>|(?m:^\s*>)"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with running_lab(folder, f"--ServerApp.root_dir={folder}") as (address, token):
        yield folder, address, token


@pytest.fixture
def lab(server, tab):
    lab = Lab(tab, *server)
    yield lab
    lab.stop_kernels()


def run_figures(lab, name):
    lab.open(name, new_notebook(cells=[new_markdown_cell(PROSE), new_code_cell(FIGURES)]))
    lab.run_all()
    expect(lab.tab.locator(".ld-figure[data-state]")).to_have_count(2)
    return lab.tab.locator(".ld-figure").first


def misread(lab, name, notebook, source):
    """What is wrong with a notebook's prose as Lab shows it, given its ``source``."""
    lab.open(name, notebook, kernel=False)
    text, failed, signs = lab.tab.evaluate(READING)
    formulas = "".join(re.findall(r"(?s)\$\$.+?\$\$|\$.+?\$", source))
    found = [text[max(0, m.start() - 30) : m.end() + 30] for m in re.finditer(STRAY, text)]
    found += ["a formula failed"] * failed
    return found + ["a quote's mark is typeset"] * (signs > len(re.findall(r">|\\gt", formulas)))


def test_every_notebook_reads_with_no_raw_tex_or_stray_mark(lab, tab):
    planted = new_notebook(cells=[new_markdown_cell("> $$\n> x\n> $$\n\n\\alpha and $a^b^c$")])
    assert len(misread(lab, "planted.ipynb", planted, "$$x$$")) == 3
    faults = {}
    for path in notebooks():
        source = "\n".join(c.source for c in nbformat.read(path, 4).cells if "outputs" not in c)
        notebook = nbformat.reads(portable(path, student=False), 4)
        faults[path.name] = misread(lab, path.name, notebook, source)
        for summary in tab.locator(".jp-RenderedMarkdown summary").all()[:1]:
            expect(summary).to_have_css("display", "list-item")  # which draws its triangle
    assert {name: found for name, found in faults.items() if found} == {}


def test_a_figure_is_live_and_leaves_its_last_picture_to_export_and_to_reopen(lab, tab):
    figure = run_figures(lab, "lines.ipynb")
    figure.locator("[type=text]").first.fill("")
    tab.keyboard.type("1.22\n")  # key by key, since digits are also Lab's shortcuts
    type_in(figure, 1, "45")
    expect(figure).to_have_attribute("data-state", "1.22|50")
    assert [box.input_value() for box in figure.locator("[type=text]").all()] == settings(figure)
    assert "The product is 61.00." in figure.text_content()
    expect(tab.locator(".ld-still").first).to_contain_text("(R: 1.22; k: 50)")
    pictures = tab.locator(".jp-RenderedImage img")
    expect(pictures).to_have_count(3)
    assert tab.locator(".jp-RenderedImage img:visible, .ld-still:visible").count() == 0
    assert tab.locator(".js-plotly-plot:visible").count() == 3
    expect(tab.locator("td:has(.ld-word)")).to_have_css("text-align", "left")
    expect(tab.locator("td:has(.ld-word)")).to_have_text("$a$")

    exported = lab.export()

    tab.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    type_in(figure, 0, "2.5")
    expect(figure.locator(".ld-message")).to_contain_text("run the notebook's cells again")
    expect(figure.locator(".ld-readout")).to_have_css("opacity", "0.25")

    lab.stop_kernels()
    lab.open("lines.ipynb", afresh=True)
    expect(tab.locator(".jp-RenderedImage img:visible")).to_have_count(3)
    expect(tab.get_by_text("Error displaying widget")).to_have_count(2)
    shown = tab.locator(".jp-OutputArea").inner_text()
    assert "The product is 61.00." in shown and "widget" not in shown

    tab.goto(exported.as_uri())
    expect(tab.locator("mjx-container")).to_have_count(1)
    assert pictures.evaluate_all("all => all.map(image => image.naturalWidth)") == [1120] * 3
    assert tab.locator("h1").text_content().startswith("Lines")
    shown = tab.locator(".jp-OutputArea").inner_text()
    assert "The product is 61.00." in shown and not re.search(r"[<{]|object", shown)
    assert [fault for fault in tab.faults if fault.startswith("request")] == []


def test_sliders_come_however_long_a_widget_takes_to_load(lab, tab):
    tab.add_init_script("""{
        const timeout = AbortSignal.timeout.bind(AbortSignal);
        AbortSignal.timeout = wait => timeout(wait === 2000 ? 0 : wait);  // anywidget's patience
    }""")
    figure = run_figures(lab, "busy.ipynb")
    type_in(figure, 0, "2.5")
    expect(figure.locator(".ld-readout")).to_have_text("The product is 2.50.")
    assert any("Failed to initialize model" in fault for fault in tab.faults)
