"""The built book in Chromium, opened from disk with no server and no network."""

import itertools
import re

import pytest
from playwright.sync_api import expect

from helpers._io.files import BOOK_ROOT
from tests.book.packed import figures_in, missing, unexplained
from tests.book.reader import computed, draw_all, move, redrawn, settings, tool, visit

pytestmark = pytest.mark.book

PAGES = re.findall(r"(?:root|file): (\S+)", (BOOK_ROOT / "_toc.yml").read_text("utf-8"))
PICTURE = """figure => JSON.stringify([
    figure.querySelector('.ld-readout').textContent,
    [...figure.querySelectorAll('.js-plotly-plot')].map(p => [p.data, p.layout.shapes]),
])"""

EXACT_ENDS = """({id}) => Figure.all.get(id).controls.filter(control => control.exact)
    .map(({numbers}) => [numbers[0], numbers.at(-1)])"""

STRANDED = """() => [...document.querySelectorAll('article span.math')].filter(formula => {
    const after = formula.nextSibling, mark = new Range();
    if (!after?.data?.match(/^[.,;:?]/) || !formula.checkVisibility()) return false;
    mark.setStart(after, 0);
    mark.setEnd(after, 1);
    return mark.getBoundingClientRect().right < formula.getBoundingClientRect().right - 1;
}).map(formula => formula.textContent)"""

TOO_TALL = """() => [...document.querySelectorAll('.ld-figure:has(.ld-control)')].filter(figure => {
    const top = part => figure.querySelector(part).getBoundingClientRect().top;
    return top('.ld-tools') - top('.ld-controls') > innerHeight - 50;  // less the page's header
}).map(figure => figure.id)"""


@pytest.mark.parametrize("name", PAGES)
def test_every_control_moves_its_figure_and_the_page_fits_a_phone(browser, site, tab, name):
    visit(tab, site, name)
    for button in tab.locator(".solution.toggle-hidden .admonition-title").element_handles():
        button.dispatch_event("click")
    draw_all(tab)
    for figure in tab.locator(".ld-figure").all():
        assert figure.locator("figcaption").text_content()
        assert figure.locator(".ld-plots").get_attribute("aria-label")
        for k, control in enumerate(figure.locator(".ld-control").all()):
            picture, before = figure.evaluate(PICTURE), settings(figure)
            redrawn(figure, lambda: move(control))  # noqa: B023
            assert figure.evaluate(PICTURE) != picture, f"{control.text_content()} changes nothing"
            moved = [a != b for a, b in zip(before, settings(figure), strict=True)]
            assert moved == [other == k for other in range(len(moved))]
            redrawn(figure, lambda: tool(figure, "Reset").dispatch_event("click"))  # noqa: B023
            assert settings(figure) == before
        ends = figure.evaluate(EXACT_ENDS)
        corners = [list(corner) for corner in itertools.product(*ends)] if ends else []
        assert not any(map(missing, computed(tab, figure.get_attribute("id"), corners)))
    assert tab.locator("mjx-merror, mjx-container[tabindex='0']").count() == 0
    tab.set_viewport_size({"width": 390, "height": 800})
    tab.wait_for_function("document.documentElement.scrollWidth <= 390", timeout=20_000)
    assert tab.evaluate(STRANDED) == [], "a line starts with the mark that follows a formula"
    assert tab.evaluate(TOO_TALL) == [], "controls, plot and readout do not fit one screen"
    assert tab.faults == []


@pytest.mark.parametrize("name", PAGES)
def test_every_state_has_its_marks_or_says_why_not(site, name):
    figures = figures_in((site / f"{name}.html").read_text("utf-8"))
    assert figures or not re.match(r"notebooks/\d", name)
    assert {caption: lost for caption, states in figures if (lost := unexplained(states))} == {}


def test_the_search_icon_leaves_the_first_letter_clear(browser, site, tab):
    visit(tab, site, "book/intro")
    tab.keyboard.press("Control+k")
    assert_clear(tab.locator("dialog form.bd-search"))
    visit(tab, site, "search")
    assert_clear(tab.locator(".bd-search-container form.bd-search"))


def assert_clear(form):
    icon = form.locator(".fa-magnifying-glass").bounding_box()
    start = (
        "box => box.getBoundingClientRect().left + parseFloat(getComputedStyle(box).paddingLeft)"
    )
    assert icon["x"] + icon["width"] <= form.locator("input").evaluate(start)


def test_the_menu_opens_on_a_phone(browser, site, tab):
    tab.set_viewport_size({"width": 390, "height": 800})
    visit(tab, site, "book/intro")
    tab.locator("button.primary-toggle:visible").click()
    tab.locator("dialog").get_by_role("link", name="Glossary").click()
    assert tab.url.endswith("glossary.html")


def test_the_menu_closes_after_a_choice_on_the_same_page(browser, site, tab):
    tab.set_viewport_size({"width": 390, "height": 800})
    visit(tab, site, "notebooks/04_variation")
    tab.locator("button.secondary-toggle:visible").click()
    tab.locator("dialog[open]").get_by_role("link", name="Exercises").click()
    expect(tab.locator("dialog[open]")).to_have_count(0)
    assert tab.url.endswith("#exercises")
