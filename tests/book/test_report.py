"""The audit's report, as a file that was mailed."""

import numpy as np
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

import helpers as h
from helpers.cli import main

pytestmark = pytest.mark.book

ODD_WORDS = ["<img/src=x/onerror=console.error(1)>", "</script>", "$x_1$", "a_b"]


def test_a_report_opens_offline_with_its_figures_and_words_stay_text(tmp_path, tab):
    corpus, _ = h.simulate(12, 3, 60_000, chain_length=100)
    names = np.array([*ODD_WORDS, *"cdefghij", "\n", "\n"])
    (folder := tmp_path / "texts").mkdir()
    (folder / "novel.txt").write_text(" ".join(names[corpus.ids()]))
    page = folder / "report.html"
    command = ["audit", str(folder), "--tokenize", "whitespace", "--html", str(page)]
    first, second = (CliRunner().invoke(main, command, catch_exceptions=False) for _ in range(2))
    assert first.exit_code == 0 and first.stdout == second.stdout  # a report is no text
    assert str(tmp_path) not in page.read_text("utf-8")

    tab.goto(page.as_uri())
    for figure in tab.locator(".ld-figure").all():
        figure.scroll_into_view_if_needed()
        expect(figure.locator(".main-svg").first).to_be_visible(timeout=90_000)
    assert tab.locator(".ld-figure").count() == 2
    shown = " ".join(tab.locator("main").inner_text().split())
    assert " ".join(first.stdout.split("\n\n")[0].split()) in shown
    assert all(word in shown for word in [*ODD_WORDS, "tokenize = whitespace", np.__version__])
    assert tab.locator("img[src=x]").count() == 0 and tab.faults == []
