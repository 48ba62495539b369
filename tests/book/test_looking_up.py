"""A reader who looks something up: an item of the paper, an erratum, or a function."""

import ast
import inspect
import pkgutil
import re
from urllib.parse import quote

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import helpers as h
from helpers.publish.search import mentioned
from helpers.publish.sources import notebooks, page_name, record_pages, settings
from tests.book.reader import visit

pytestmark = pytest.mark.book

# Every numbered result, table, figure and footnote of the paper. Footnote 2 only points to Lemma 9.
ITEMS = {
    "Assumption": range(1, 5),
    "Lemma": (1, 2, 3, 7, 9),
    "Proposition": (4, 8),
    "Theorem": (5,),
    "Corollary": (6,),
    "Table": range(1, 8),
    "Figure": range(1, 13),
    "Footnote": (1, 3, 4, 5, 6, 7, 8),
    "Eq.": (4, 28, 30, 32, 39, 44),
}


def hits(tab, site, query):
    """The addresses that a search gives, best first."""
    tab.goto(f"{(site / 'search.html').as_uri()}?q={quote(query)}")
    expect(tab.locator("#search-results h2")).to_have_text("Search Results", timeout=90_000)
    return [a.get_attribute("href") for a in tab.locator("ul.search > li > a").all()]


def parsed(site, name):
    return BeautifulSoup((site / f"{name}.html").read_text("utf-8"), "html.parser")


def from_root(link):
    return link["href"].replace("../", "")


def links(element):
    return {from_root(a) for a in element.select("a[href]")}


@pytest.mark.parametrize("kind", ITEMS)
def test_each_item_of_the_paper_is_the_first_hit_for_its_name(site, tab, kind):
    for number in ITEMS[kind]:
        page, anchor = hits(tab, site, f"{kind} {number}")[0].split("#")
        assert page.startswith("notebooks/")
        assert anchor == f"{kind.lower().strip('.')}-{number}"
        assert (site / page).read_text("utf-8").count(f' id="{anchor}"') == 1
    assert tab.faults == []


def test_a_search_takes_an_item_however_it_is_written(site, tab):
    for query in "fig. 1", "FIGURE1", "the curve in figure 1":
        assert hits(tab, site, query)[0] == "notebooks/04_variation.html#figure-1"
    assert hits(tab, site, "equation (25)")[0].startswith("notebooks/05_")  # it has no label
    assert hits(tab, site, "Lemma 10") == []
    assert any("glossary" in hit for hit in hits(tab, site, "jackknife"))


def test_a_reader_follows_a_hit_to_the_lemma(site, tab):
    hits(tab, site, "Lemma 2")
    expect(tab.locator("ul.search > li").first).to_contain_text("Lemma 2 (in Chapter 3")
    tab.locator("ul.search > li > a").first.click()
    expect(tab.locator("#lemma-2 > .admonition-title")).to_be_in_viewport(timeout=90_000)


def test_items_are_told_from_other_numbers():
    text = "Lemma 10, Eqs. 4, 5 and 9, footnote 3. Theorem 2.2 and Theorem 12.1 are Arora's."
    assert mentioned(text) == ["lemma-10", "eq-4", "eq-5", "eq-9", "footnote-3"]


def test_every_erratum_is_listed_and_links_both_ways_with_its_verdicts(site):
    pages = {page_name(path): parsed(site, page_name(path)) for path in record_pages()}
    boxes = {
        f"{name}.html#{box['id']}": box
        for name, page in pages.items()
        for box in page.select(".erratum, .ld-verdict")
    }
    verdicts = {
        from_root(tr.a): tr for tr in parsed(site, "book/verdicts").select("tr:has(.ld-status)")
    }
    errata = parsed(site, "book/errata")
    rows = {from_root(tr.a): tr for tr in errata.select(".ld-list tbody tr")}
    assert len(rows) == sum(
        path.read_text("utf-8").count(":class: erratum") for path in notebooks()
    )
    assert set() < links(errata.select_one("article dl")) < rows.keys()
    pairs = {(erratum, link) for erratum, row in rows.items() for link in links(row) - {erratum}}
    for erratum, verdict in pairs:
        assert verdict in links(boxes[erratum])
        assert erratum in links(boxes[verdict]) & links(verdicts[verdict])

    named = {(erratum.split("#")[1], boxes[verdict].b.text) for erratum, verdict in pairs}
    assert ("erratum-variation-exponent", "Proposition 4") in named
    for erratum, items in settings()["sphinx"]["config"]["erratum_verdicts"].items():
        assert {(erratum, item) for item in items} <= named


def test_a_link_to_an_erratum_lands_on_its_note(site, tab):
    visit(tab, site, "book/errata")
    link = tab.locator("article dt a").first
    title = link.inner_text()
    link.click()
    tab.wait_for_url("**/notebooks/record/*")
    tab.evaluate("window.MathJax?.startup?.promise")
    note = tab.locator(".erratum:target > .admonition-title")
    expect(note).to_contain_text(title)
    expect(note).to_be_in_viewport(timeout=90_000)


def test_the_api_page_has_every_public_name_and_only_real_parameters(site):
    entries = {dt["id"]: dt for dt in parsed(site, "book/api").select("dt.sig[id]")}
    wanted = {f"helpers.{name}" for name in [*h.__all__, "model.priors.draw_vectors"]}
    assert wanted <= entries.keys()
    described = []
    for name, entry in entries.items():
        for field in entry.find_next_sibling("dd").select(":scope > .field-list > dt"):
            if field.text.startswith("Parameters"):
                real = inspect.signature(pkgutil.resolve_name(name)).parameters
                terms = field.find_next_sibling("dd").select("li > p:first-child, :scope > p")
                described += [(name, term.strong.text, real) for term in terms]
    assert len(described) > 50
    garbled = [
        (name, text)
        for name, text, real in described
        if not {word.strip("*") for word in text.split(", ")} <= real.keys()
    ]
    assert garbled == []


def names_from_helpers(path):
    """The full names that a notebook imports from the package, or takes from one of its modules."""
    cells = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    nodes = list(ast.walk(ast.parse("\n".join(cells))))
    imported = {"h": "helpers"}
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module.startswith("helpers"):
            imported |= {a.asname or a.name: f"{node.module}.{a.name}" for a in node.names}
    modules = {k for k, name in imported.items() if inspect.ismodule(pkgutil.resolve_name(name))}
    yield from (name for k, name in imported.items() if k not in modules)
    for node in nodes:
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in modules:
            yield f"{imported[node.value.id]}.{node.attr}"


def test_notebooks_use_only_documented_names(site):
    pages = parsed(site, "book/api"), parsed(site, "book/methods")
    documented = {dt["id"] for page in pages for dt in page.select("dt.sig[id]")}
    used = {name for path in notebooks() for name in names_from_helpers(path)}
    drawings = {name for name in used if name.startswith("helpers.show.drawings.")}
    colours = {name for name in used if re.fullmatch(r"helpers\.show\.[A-Z]+", name)}
    assert used - documented - drawings - colours == set()
    assert [n for n in drawings if "._" in n or not pkgutil.resolve_name(n).__doc__] == []


def test_each_main_function_has_an_example():
    functions = [getattr(h, name) for name in h.__all__ if re.match("[a-z]", name)]
    assert [f.__name__ for f in functions if ">>>" not in f.__doc__] == []
