"""The built chapters, as someone who reads them through meets them."""

import re

import pytest
from bs4 import BeautifulSoup

from helpers.publish.sources import chapters

pytestmark = pytest.mark.book

TWO_NUMBERS = re.compile(r"[−+]?[\d.,%]+ ?(\(|/|±|to) ?[−+]?\d")


@pytest.fixture(params=chapters(), ids=lambda path: path.stem)
def chapter(request, site):
    return article(site, f"notebooks/{request.param.stem}")


def article(site, name):
    return BeautifulSoup((site / f"{name}.html").read_text("utf-8"), "html.parser").article


def crowded(page):
    return [cell.text for cell in page.select("td") if TWO_NUMBERS.match(cell.text.strip())]


def test_a_chapter_opens_with_a_question_and_ends_with_its_answer(chapter):
    assert "?" in chapter.h1.find_next("p").text
    assert chapter.select_one("#what-we-found > p > strong")


def test_a_cell_holds_one_number(chapter):
    assert crowded(chapter) == []


def test_a_cell_of_the_speed_page_holds_one_number(site):
    assert crowded(article(site, "book/speed")) == []
    old_style = BeautifulSoup("<td>2.09 / 2.91 / 308</td><td>0.5 (0.4 to 0.6)</td>", "html.parser")
    assert len(crowded(old_style)) == 2
