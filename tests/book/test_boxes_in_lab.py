"""The boxes in JupyterLab, where the kernel answers."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from tests.book.lab_server import Lab, running_lab

pytestmark = pytest.mark.book
expect.set_options(timeout=90_000)

CELL = """
import helpers as h
from helpers.show.own_text import own_text_box
from helpers.show.word_boxes import analogy_box

words = ["man", "king", "woman", "queen", "boy", "prince"]
array = [[1, 0, 0, 0], [1, 0, 0, 1], [0, 1, 0, 0], [0, 1, 0, 1], [0, 0, 1, 0], [0, 0, 1, 1]]
analogy_box(h.Vectors(words, array), rare=["duke"], caption="An analogy.")

text, _ = h.simulate(20, 5, 30_000)
own_text_box(text, "our text", caption="Two curves.")
with open("my novel.txt", "w") as file:
    file.write(" ".join(text.words[word] for word in text.ids()[:25_000] if word >= 0))
"""


def enter(figure, text):
    box = figure.locator("[type=search]").first
    box.fill(text)
    box.press("Enter")
    return figure.locator(".ld-readout")


def test_the_kernel_answers_and_an_export_keeps_the_last_answers(tab, tmp_path):
    cells = [new_markdown_cell("# Boxes"), new_code_cell(CELL)]
    with running_lab(tmp_path, f"--ServerApp.root_dir={tmp_path}") as server:
        lab = Lab(tab, tmp_path, *server)
        lab.open("boxes.ipynb", new_notebook(cells=cells))
        lab.run_all()
        expect(tab.locator(".ld-figure[data-state]")).to_have_count(2)
        analogy, own_text = tab.locator(".ld-figure").all()

        expect(enter(analogy, "duke kign boy")).to_contain_text("“duke” is too rare")
        expect(analogy).to_contain_text("“kign” is not in the vocabulary. Near it: king,")
        expect(enter(analogy, "Man king boy")).to_contain_text("as “boy” is to “prince”")
        expect(enter(own_text, "lost.txt")).to_contain_text("lost.txt")
        expect(enter(own_text, "my novel.txt")).to_contain_text("In your text")
        expect(own_text).to_contain_text("opposites that attract: none for sure")
        expect(own_text.locator(".legendtext")).to_have_text(["our text", "your text"] * 2)

        expect(tab.locator(".ld-still").first).to_contain_text("“prince”")
        expect(tab.locator(".ld-still").last).to_contain_text("In your text")
        exported = lab.export()
        lab.stop_kernels()
    tab.goto(exported.as_uri())
    expect(tab.locator(".jp-RenderedImage img:visible")).to_have_count(3)
    shown = tab.locator(".jp-OutputArea").inner_text()
    assert "“prince”" in shown and "In your text" in shown
