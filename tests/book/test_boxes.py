"""The reader types words into the built chapters, and gets the package's answers."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

import helpers as h
from helpers import show
from helpers.claims.distance_tables import band_tables
from helpers.claims.pair_stories import ordered_pmi
from helpers.show import word_boxes
from helpers.show.drawings.analogies import parallelogram
from helpers.show.drawings.psd import pair_entries, two_words
from tests.book.reader import drawn, plotted, redrawn, tool, type_in, type_words, visit

pytestmark = pytest.mark.book


@pytest.fixture(scope="module")
def study():
    return h.Study()


@pytest.fixture
def opened(site, tab):
    """Opens a figure of a chapter. No test may leave an error, or a request to another host."""

    def figure(chapter, name, ending=""):
        visit(tab, site, f"notebooks/{chapter}", ending)
        return drawn(tab.locator(f"#{name}"))

    yield figure
    assert tab.faults == []


def readout(figure):
    return figure.locator(".ld-readout").text_content()


def assert_same_marks(shown, panel):
    for seen, wanted in zip(shown, panel["data"], strict=True):
        assert seen.get("visible", True) == wanted.get("visible", True)
        if seen.get("visible", True):
            for axis in "xy":
                np.testing.assert_allclose(np.array(seen[axis], float), wanted[axis], 1e-4, 1e-4)


def test_a_word_gets_its_nearest_and_three_get_their_analogy(opened, study, tab):
    vectors = study.vectors(dim=100, window=6, method="pmi")
    figure = opened("06_analogies", "nearest")
    for word in "storm", vectors.words[-1], "the":
        type_words(figure, word)
        bars, wanted = plotted(figure)[0][0], vectors.nearest(word)
        assert bars["y"] == list(wanted.index)
        np.testing.assert_allclose(bars["x"], wanted, atol=1e-5)

    figure = drawn(tab.locator("#analogy"))
    for question in "man king woman", "take took give", "city city road", "was is is":
        type_words(figure, question)
        wanted = vectors.analogy(*question.split(), n=5)
        assert ", ".join(f"{w} {cosine:.2f}" for w, cosine in wanted.items()) in readout(figure)
        corners = parallelogram(vectors, [*question.split(), wanted.index[0]])
        assert_same_marks(plotted(figure)[0], corners)


def test_data_waits_for_a_word_and_a_link_brings_it_back(opened, tab):
    parts = []
    tab.on("request", lambda request: parts.append(request.url) if "_parts" in request.url else 0)
    figure = opened("06_analogies", "nearest")
    box = figure.get_by_label("Word", exact=True)
    box.fill("Quee")
    assert figure.locator("datalist option").first.get_attribute("value") == "queen"
    assert parts == []

    type_words(figure, "Queen")
    answer = readout(figure)
    assert answer.startswith("Nearest to “queen”") and parts
    tab.wait_for_url("**/*nearest.word=queen*")
    link = tab.url
    tab.goto("about:blank")
    tab.goto(link)
    assert readout(drawn(figure)) == answer


def test_a_pair_gets_its_numbers_and_an_unknown_word_gets_none(opened, study):
    counts, vectors = study.counts(window=2), study.vectors(dim=50).scaled()
    figure = opened("10_where_it_fails", "lookup")
    for a, b in ("united", "states"), ("the", "the"), (counts.words[-1], counts.words[-2]):
        type_words(figure, f"{a} {b}")
        cells = [re.sub(",", "", cell) for cell in figure.locator("td").all_text_contents()]
        shown = [float(cell.replace("−", "-").replace("∞", "inf")) for cell in cells[:3]]
        np.testing.assert_allclose(
            shown, [counts[a, b], counts.pmi(a, b), vectors[a] @ vectors[b]], rtol=0.0051
        )

    type_words(figure, "notre dame")
    assert re.findall("“(\\w+)” is too rare", readout(figure)) == ["notre", "dame"]
    type_words(figure, "goverment of")
    assert "“goverment” is not in the vocabulary. Near it: government," in readout(figure)
    first, second = figure.locator("input").all()
    second.fill("the")
    redrawn(figure, lambda: second.press("Enter"))
    assert (first.input_value(), figure.locator("td").count()) == ("goverment", 0)
    redrawn(figure, tool(figure, "Reset").click)
    assert figure.locator("td").count() == 4


def test_two_words_get_their_test_of_eq_44(opened, study):
    counts = study.counts(window=2)
    figure = opened("12_not_psd", "two_words")
    outcomes = set()
    for pair, beta in ("united states", -9), ("storm winds", -12), ("of the", 0), ("had had", -8):
        type_words(figure, pair)
        redrawn(figure, lambda: type_in(figure, 0, str(beta)))  # noqa: B023
        *panels, outcome = two_words(pair_entries(counts, *pair.split()), beta)
        for shown, panel in zip(plotted(figure), panels, strict=True):
            assert_same_marks(shown, panel)
        assert outcome in readout(figure)
        outcomes.add(outcome.split(". ")[-1])
    assert len(outcomes) >= 3

    type_words(figure, "in the")
    allowed = int(np.sqrt(counts["in", "in"] * counts["the", "the"]))
    assert f"allows {allowed:,} meetings. They meet {counts['in', 'the']:,} times" in readout(
        figure
    )
    redrawn(figure, lambda: type_in(figure, 0, "-10"))
    own, other, shared = (counts.pmi(*p) + 10 for p in (["in"] * 2, ["the"] * 2, ["in", "the"]))
    assert f"have to be {shared / np.sqrt(own * other):.2f}." in readout(figure)


def test_two_words_get_their_pmi_against_distance(opened, study):
    words = study.corpus.words
    bands = {0: (1, 1), 5: (33, 40)}
    wanted = list(map(ordered_pmi, band_tables(study.corpus, bands.values(), 750)))
    figure = opened("13_distance", "pair")
    for pair in "united states", "storm winds", f"{words[749]} the":
        type_words(figure, pair)
        i, j = map(words.index, pair.split())
        for curve, cell in zip(plotted(figure)[0], [(i, j), (j, i)], strict=True):
            for band, (pmi, reach) in zip(bands, wanted, strict=True):
                assert curve["y"][band] == pytest.approx(pmi[cell], abs=1e-4)
                assert curve["error_y"]["array"][band] == pytest.approx(reach[cell], rel=0.05)
    type_words(figure, f"{words[750]} the")
    assert "too rare. This figure knows only the 750 commonest" in readout(figure)


def test_words_stay_text_and_rare_ones_stay_off_the_page(tab, tmp_path):
    words = ["<img>", "a_b", "$x$", "&amp;", "Paris", "naïve"]
    vectors = h.Vectors(words, np.random.default_rng(0).uniform(size=(6, 3)))
    with show.Page("Odd words") as page:
        word_boxes.nearest_box(vectors, rare=[*words, "ångström"], caption="")
    page.save(tmp_path / "odd.html")
    visit(tab, tmp_path, "odd")
    figure = drawn(tab.locator("#nearest"))
    for word in words[::-1]:
        type_words(figure, word)
        nearest = list(vectors.nearest(word).index)
        assert readout(figure) == f"Nearest to “{word}”: {', '.join(nearest[:3])}."
        assert set(figure.locator(".ytick").all_text_contents()) == set(nearest)
    type_words(figure, "<img/src=x>")
    assert readout(figure).startswith("“<img/src=x>” is not in the vocabulary")
    type_words(figure, "Ångström")
    assert "too rare" in readout(figure)
    carried = tab.evaluate("Figure.all.get('nearest').carried.part(0)")
    assert "ngstr" not in json.dumps(carried, default=list)
    assert (tab.locator("img").count(), tab.faults) == (0, [])


def test_data_that_is_missing_is_not_replaced_by_an_old_answer(site, tab):
    tab.route("**/_parts/**", lambda route: route.abort())
    visit(tab, site, "notebooks/10_where_it_fails")
    figure = drawn(tab.locator("#lookup"))
    type_words(figure, "of the")
    assert readout(figure) == "The numbers for these words could not be loaded."
    tab.unroute("**/_parts/**")
    type_words(figure, "in the")
    expect(figure.locator("td")).to_have_count(4)
