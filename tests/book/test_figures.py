"""What a reader can do with a figure: type, share, save, touch and print.

The figures are the tests' own, on a page of their own, with the scripts and styles of the book.
"""

import csv
import io
import json
import re
import struct
from contextlib import contextmanager
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from playwright.sync_api import expect
from scipy import sparse

import helpers as h
from helpers import show
from helpers._io.files import BOOK_ROOT
from helpers.show.figures import from_plotly
from helpers.show.formulas import OPERATIONS, Formula
from helpers.theory.variation import relative_gap
from tests.book.reader import computed, drawn, redrawn, saved, settings, tool, type_in, visit

pytestmark = pytest.mark.book

RADII = np.linspace(0, 3, 31)
BANDS = ["1", "5–8", "9–16", "33–40", "513–520"]
EYE = "figure => figure.querySelector('.js-plotly-plot')._fullLayout.scene._scene.getCamera().eye"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It holds flat.html, with two figures far apart, and globe.html."""
    folder = tmp_path_factory.mktemp("figures")
    with show.Page("Flat") as page:

        @show.explore(
            R=show.exact("radius R", 0.05, 3, start=1),
            eta=show.exact("width η", 0, 0.5, start=0.1),
            band=show.choice("distance", BANDS),
            caption="The gap.",
            alt="Rising curves.",
        )
        def gap(R, eta, band):
            curves = [show.line(RADII, relative_gap(RADII, eta, L), f"L = {L}") for L in (1, 2)]
            panels = [show.plot(*curves, x="R", y=name) for name in ("first", "second", "third")]
            return *panels, f"At R it is {relative_gap(R, eta, 1):#.4g}."

        show.html('<a href="#end">To the end</a><div style="height: 3000px"></div><p id="end">')
        show.figure(show.plot(show.line(RADII, RADII), x="x", y="y"), caption="Far.", alt="A line.")
    page.save(folder / "flat.html")
    with show.Page("Globe") as page:

        @show.explore(size=show.choice("size", [5, 9]), caption="", alt="")
        def globe(size):
            dots = show.trace("scatter3d", x=RADII, y=RADII**2, z=-RADII, marker={"size": size})
            return show.plot(dots, x="x", y="y", z="z")

        show.html('<div style="height: 3000px"></div>')
    page.save(folder / "globe.html")
    return folder


@pytest.fixture
def gap(folder, tab):
    visit(tab, folder, "flat")
    return drawn(tab.locator("#gap"))


@pytest.fixture
def cell(tab, tmp_path):
    """What is shown in a block under it is then opened in the tab."""

    @contextmanager
    def shown():
        with show.Page("A cell") as page:
            yield
        page.save(tmp_path / "cell.html")
        visit(tab, tmp_path, "cell")

    return shown


def test_the_browser_computes_what_the_package_does(gap, tab):
    points = np.random.default_rng(0).uniform([0.05, 0], [3, 0.5], (20, 2)).tolist()
    points += [[0.05, 0], [3, 1e-9]]
    for (R, eta), state in zip(points, computed(tab, "gap", points), strict=True):
        np.testing.assert_allclose(state["plots"][0]["data"][0]["y"], h.delta(RADII, eta), 1e-9)
        shown = float(re.search(r"is (\S+)\.<", state["readout"])[1])
        assert shown == pytest.approx(h.delta(R, eta), rel=1e-3)


def test_every_operation_that_may_be_recorded_is_replayed_as_numpy_does_it(tab):
    tab.add_script_tag(path=BOOK_ROOT / "book/_static/figures/formulas.js")
    x = np.array([-2, 0, 0.3, 1.5, np.inf, np.nan])
    for name in OPERATIONS:
        function, steps = getattr(np, name), []
        others = [0.3, 1][: getattr(function, "nin", 3 if name in ("clip", "where") else 1) - 1]
        values = x[:4] if name in ("sum", "min", "max") else x
        function(Formula(steps, ["slider", "a"]) * values, *others)
        replayed = tab.evaluate("steps => [...Formulas.run(steps, {a: 1}).at(-1)]", steps)
        with np.errstate(all="ignore"):
            np.testing.assert_allclose(replayed, function(values, *others), 1e-14, err_msg=name)


def test_a_reader_finds_where_the_gap_is_a_tenth_and_shares_it(gap, folder, tab):
    message, opening = gap.locator(".ld-message"), settings(gap)
    redrawn(gap, lambda: type_in(gap, 0, "2"))
    redrawn(gap, lambda: type_in(gap, 1, "0,0355"))
    assert gap.locator(".ld-readout").text_content() == "At R it is 0.1000."
    for wrong in ("0.51", "-1", "", "0x0", "one"):
        assert type_in(gap, 1, wrong).input_value() == "0.0355"
        assert message.text_content().endswith("type a number from 0 to 0.5.")

    tool(gap, "Copy link").click()
    told, button = gap.get_by_text(re.compile("link is copied|address bar")), tool(gap, "Copy link")
    assert abs(told.bounding_box()["y"] - button.bounding_box()["y"]) < 15
    link = tab.url
    tab.goto("about:blank")
    tab.goto(link)
    assert settings(drawn(gap)) == ["2", "0.0355", "1"]

    redrawn(gap, tool(gap, "Reset").click)
    assert settings(gap) == opening
    tab.wait_for_function("location.search === ''")
    visit(tab, folder, "flat", "?gap.R=<img src=x>&gap.eta=0.25")
    assert settings(drawn(gap)) == ["1", "0.25", "1"]
    assert "type a number" in message.text_content()
    assert tab.faults == []


def test_back_restores_the_figure_to_match_the_address(gap, tab):
    type_in(gap, 0, "2")
    tab.wait_for_url("**/*R=2*")
    tab.get_by_text("To the end").click()
    type_in(gap, 0, "3")
    type_in(gap, 1, "0.2")
    tab.wait_for_url("**/*eta=0.2*")
    tab.go_back()
    expect(gap).to_have_attribute("data-state", "2|0.1|1")


def test_a_typed_distance_goes_to_its_band_or_to_the_nearest(gap):
    message = gap.locator(".ld-message")
    for typed, band in ("9", "9–16"), ("33-40", "33–40"), ("8", "5–8"), ("9 - 16", "9–16"):
        redrawn(gap, lambda: type_in(gap, 2, typed))  # noqa: B023
        assert (settings(gap)[2], message.text_content()) == (band, "")
    type_in(gap, 2, "50")
    expect(message).to_contain_text("the nearest value computed is 33–40")
    type_in(gap, 2, "521")
    expect(message).to_contain_text("from 1 to 520")


def test_what_is_saved_is_what_is_on_screen(gap):
    redrawn(gap, lambda: type_in(gap, 1, "0.0355"))
    rows = list(csv.DictReader(io.StringIO(saved(gap, "CSV").decode("utf-8-sig"))))
    curve = np.array([[row["x"], row["y"]] for row in rows if row["series"] == "L = 1"], float)
    np.testing.assert_allclose(curve[:, 1], h.delta(curve[:, 0], 0.0355), rtol=1e-5)
    assert (len(curve), rows[0]["width η"]) == (3 * len(RADII), "0.0355")

    gap.locator(".legendtoggle").first.click()
    expect(gap.locator(".scatterlayer .trace")).to_have_count(5)
    redrawn(gap, lambda: type_in(gap, 0, "2"))
    picture = ElementTree.fromstring(saved(gap, "SVG"))
    assert len(picture.findall(".//*[@class='scatterlayer mlayer']/*")) == 5
    words = set(picture.itertext())
    assert {"At R it is 0.1000.", "radius R: 2; width η: 0.0355; distance: 1", "third"} <= words
    size = [2 * int(picture.get(side)) for side in ("width", "height")]
    assert list(struct.unpack(">II", saved(gap, "PNG")[16:24])) == size


def test_a_link_keeps_a_globes_rotation(folder, tab):
    visit(tab, folder, "globe")
    globe = drawn(tab.locator("#globe"))
    opening = globe.evaluate(EYE)
    globe.locator("canvas").first.hover()
    tab.mouse.down()
    tab.mouse.move(500, 300, steps=3)
    tab.mouse.up()
    tab.wait_for_url("**/*view=*")
    turned, link = globe.evaluate(EYE), tab.url
    assert turned != pytest.approx(opening, abs=0.2)
    tab.goto("about:blank")
    tab.goto(link)
    assert drawn(globe).evaluate(EYE) == pytest.approx(turned, abs=0.05)
    tool(globe, "Reset").click()
    tab.wait_for_function("location.search === ''")
    assert drawn(globe).evaluate(EYE) == pytest.approx(opening, abs=0.01)


def test_a_figure_of_plotlys_own_is_drawn(cell, tab):
    figure = go.Figure([go.Heatmap(z=np.arange(6).reshape(2, 3)), go.Scatter(y=np.array([1.5, 0]))])
    with cell():
        show.html(from_plotly(json.loads(figure.to_json())))
    plot = drawn(tab.locator(".ld-figure")).locator(".js-plotly-plot")
    shown = plot.evaluate("({data}) => [data[0].z.map(row => [...row]), [...data[1].y]]")
    assert (shown, tab.faults) == ([[[0, 1, 2], [3, 4, 5]], [1.5, 0]], [])


def test_a_table_is_saved_as_shown_and_keeps_its_labels_in_view(cell, tab):
    heads = pd.MultiIndex.from_product([["Z_c", "a & b"], list("pqrstu")])
    frame = pd.DataFrame(-1234.0, pd.Index(["=1+1", "a_b\\"], name="word"), heads)
    frame.iloc[1, :2] = np.nan, 0.25
    tab.set_viewport_size({"width": 390, "height": 800})
    with cell():
        show.table(frame, "")
    table = tab.locator("figure")
    rows = list(csv.reader(io.StringIO(saved(table, "CSV").decode("utf-8-sig"))))
    assert [row[:3] for row in rows] == [
        ["word", "Z_c: p", "Z_c: q"],
        ["'=1+1", "-1234", "-1234"],
        ["a_b\\", "", "0.25"],
    ]
    latex = saved(table, "LaTeX", "tex").decode()
    assert r" & \multicolumn{6}{c}{Z\textsubscript{c}} & \multicolumn{6}{c}{a \& b} \\" in latex
    assert r"a\_b\textbackslash{} & -- & 0.250 & $-$1,234" in latex
    assert tab.locator(".ld-scroll").evaluate("s => (s.scrollLeft = 999, s.scrollLeft)") > 200
    assert tab.get_by_text("=1+1").bounding_box()["x"] > 0


def test_the_look_up_knows_every_word_and_suggests_spellings(cell, tab):
    corpus, vectors = h.simulate(700, 5, 30_000)
    counts = h.count_pairs(corpus)
    words, (i, j, x), n = counts.words, counts.pairs(), len(counts.words)
    pmi = sparse.csr_array((counts.pmi_of(i, j, x), (i, j)), (n, n))
    tables = {"count": counts.to_sparse(), "PMI": pmi + sparse.tril(pmi, -1).T, "dot": vectors}
    with cell():
        show.lookup(words, tables | {"dense": counts.to_dense()}, (words[0], words[1]), "")
    picker = drawn(tab.locator("#lookup"))
    boxes, unseen = picker.locator("input").all(), counts.to_dense()[n - 1].argmin()
    for pair in [(i[-1], j[-1]), (j[len(j) // 2], i[len(i) // 2]), (n - 1, unseen), (300, 300)]:
        a, b = (words[k] for k in pair)
        for box, word in zip(boxes, (a, b), strict=True):
            box.fill(word)
            box.press("Enter")
        expect(picker).to_have_attribute("data-state", f"{a}|{b}")
        shown = [
            t.replace("−", "-").replace("∞", "inf") for t in picker.locator("td").all_inner_texts()
        ]
        wanted = [counts[a, b], counts.pmi(a, b), vectors[a] @ vectors[b], counts[a, b]]
        np.testing.assert_allclose(np.array(shown, float), wanted, rtol=0.0051)
    boxes[0].fill(f"x{words[-1]}")
    boxes[0].press("Enter")
    expect(picker.locator(".ld-readout")).to_contain_text(f"Near it: {words[-1]},")
    assert (picker.locator("td").count(), tab.faults) == (0, [])


def test_words_stay_text_in_choices_and_saved_files(cell, tab):
    words = ["=1+1", "<img src=x>", '@"a",b', "-2+3"]

    def odd(a, b):
        dots = show.points([-1, 2, 3, 4], [1, 2, 3, 4], a, text=words, labelled=True)
        return show.plot(dots, x=b, y="y", title=words[1])

    with cell():
        choices = {"a": show.choice("a", words[:2]), "b": show.choice("b", words * 2)}
        show.explore(caption="", alt="", **choices)(odd)
    figure = drawn(tab.locator("#odd"))
    assert figure.locator(".ld-control button").all_text_contents() == words[:2]
    assert figure.locator("option").all_text_contents() == words * 2
    rows = list(csv.DictReader(io.StringIO(saved(figure, "CSV").decode("utf-8-sig"))))
    assert [row["label"] for row in rows] == ["'=1+1", "<img src=x>", '\'@"a",b', "'-2+3"]
    assert [rows[0][key] for key in ("a", "series", "x axis", "x")] == ["'=1+1"] * 3 + ["-1"]
    assert set(words) <= set(ElementTree.fromstring(saved(figure, "SVG")).itertext())
    assert (tab.locator("img").count(), tab.faults) == (0, [])


def test_a_thumb_on_a_flat_plot_or_a_sphere_scrolls_the_page(browser, folder):
    with browser.new_context(viewport={"width": 390, "height": 800}, has_touch=True) as phone:
        phone.set_default_timeout(90_000)
        tab = phone.new_page()
        screen = phone.new_cdp_session(tab)
        for name in ("flat", "globe"):
            visit(tab, folder, name)
            box = drawn(tab.locator(".ld-figure").first).locator(".ld-plots").bounding_box()
            for k, kind in enumerate(["touchStart", *["touchMove"] * 6, "touchEnd"]):
                at = [{"x": 200, "y": box["y"] + 220 - 20 * k}] * (kind != "touchEnd")
                screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": at})
            tab.wait_for_function("scrollY > 50")


def test_a_phone_shows_each_panel_alone_in_turn(gap, tab):
    tab.set_viewport_size({"width": 390, "height": 800})
    for wanted in 0, 1, 2, 0:
        for k, panel in enumerate(gap.locator(".ld-plots > div").all()):
            if k == wanted:
                expect(panel).to_be_in_viewport(ratio=0.99, timeout=30_000)
            else:
                expect(panel).not_to_be_in_viewport(timeout=30_000)
        tool(gap, "Next panel").click()


def test_figures_follow_the_theme(gap, tab):
    ink = "document.querySelector('.js-plotly-plot').layout.font.color"
    assert tab.evaluate(ink) == "rgb(0, 0, 0)"
    tab.evaluate("document.body.style.color = 'red'; document.documentElement.dataset.theme = 'x'")
    tab.wait_for_function(f"{ink} === 'rgb(255, 0, 0)'")


def test_figures_keep_their_place_until_seen_and_are_whole_in_print(gap, tab):
    assert tab.locator(".ld-figure").last.get_attribute("data-state") is None
    heights = "[...document.querySelectorAll('.ld-plots')].map(plots => plots.offsetHeight)"
    waiting = tab.evaluate(heights)
    tab.pdf()
    assert tab.locator(".ld-figure:not([data-state])").count() == 0
    assert tab.evaluate(heights) == waiting

    tab.evaluate("Panels.draw = async () => {}")  # paper leaves no time to draw again
    tab.emulate_media(media="print")
    tab.set_viewport_size({"width": 500, "height": 900})
    cut = """grids => grids.map(grid => grid.getBoundingClientRect().right
        > grid.closest('.ld-plots > div').getBoundingClientRect().right)"""
    assert set(tab.locator(".ld-plots .gridlayer").evaluate_all(cut)) == {False}


def test_an_old_browser_is_told_why_it_has_no_figures(folder, tab):
    tab.add_init_script("delete window.DecompressionStream")
    visit(tab, folder, "flat")
    expect(tab.locator(".ld-message").first).to_contain_text("too old", timeout=90_000)
    assert tab.faults == []
