"""The reader answers an exercise in the page."""

import math

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from helpers.publish.sources import chapters
from tests.book.reader import visit

pytestmark = pytest.mark.book


def verdicts(tab, name, *answers):
    """What the page says to each answer, given by the keyboard."""
    form, said = tab.locator(f"#check-{name}"), []
    for answer in answers:
        if form.locator("select").count():
            form.locator("select").select_option(answer)
            form.locator("button").press("Enter")
        else:
            form.locator("input").fill(answer)
            form.locator("input").press("Enter")
        expect(form.locator("[role=status]")).not_to_be_empty()
        said.append(form.get_attribute("data-verdict"))
    return " ".join(said)


def test_a_number_has_the_notebooks_tolerance_and_nudge(site, tab):
    visit(tab, site, "notebooks/06_analogies")
    right = 0.1 * 25 * math.sqrt(25 / 1200)  # its check allows 12%
    tried = [str(right * factor) for factor in (0.879, 0.881, 1.119, 1.121)]
    assert verdicts(tab, "offset_error", *tried) == "wrong right right wrong"
    expect(tab.locator("#check-offset_error")).to_contain_text("Keep the equations' factor 1/d")
    assert verdicts(tab, "offset_error", "0,36", "1/3", "36%", "<b>", "") == (
        "right right right blank blank"
    )
    assert verdicts(tab, "free_winner", "queen", '"Woman"') == "wrong right"

    link = tab.url
    tab.goto("about:blank")
    tab.goto(link)
    expect(tab.locator("#check-free_winner")).to_have_attribute("data-verdict", "right")
    assert tab.faults == []


def test_a_choice_is_true_or_false_or_a_set_of_names(site, tab):
    visit(tab, site, "notebooks/01_random_walk")
    assert verdicts(tab, "chances_change", "True", "False") == "wrong right"
    visit(tab, site, "notebooks/15_your_corpus")
    assert verdicts(tab, "changed", "Bo and Cy", "Ann", "{'Cy'}", "cy") == "wrong wrong right right"


@pytest.mark.parametrize("path", chapters(), ids=lambda path: path.stem)
def test_each_chapter_asks_outside_its_folded_solutions(site, path):
    page = BeautifulSoup((site / f"notebooks/{path.stem}.html").read_text("utf-8"), "html.parser")
    forms = page.select(".ld-question")
    assert forms and not page.select(".solution .ld-question")
    for form in forms:
        assert form.code.text in form.find_previous(class_="exercise").text
