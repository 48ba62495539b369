"""The figures of Chapters 3 and 4, as a reader on a laptop meets them."""

import re

import pytest

import helpers as h
from helpers.theory.extremes import stationary
from tests.book.reader import drawn, redrawn, type_in, visit

pytestmark = pytest.mark.book


def readout(figure, *typed):
    """The numbers under a figure, once some values are typed into its first boxes."""
    for k, text in enumerate(typed):
        redrawn(figure, lambda k=k, text=text: type_in(figure, k, text))
    shown = figure.locator(".ld-readout").text_content()
    return [float(number) for number in re.findall(r"\d+\.\d+(?:e[-+]?\d+)?", shown)]


def test_the_gap_and_its_sliders_are_on_the_first_screen_of_a_laptop(site, tab):
    tab.set_viewport_size({"width": 1280, "height": 800})
    visit(tab, site, "notebooks/04_variation")
    figure = tab.locator("#variation")
    tab.wait_for_function("document.querySelector('#variation').dataset.state")
    assert tab.evaluate("scrollY") == 0
    parts = figure.locator("[type=range], .js-plotly-plot, .ld-readout").all()
    assert len(parts) == 7
    for box in (part.bounding_box() for part in parts):
        assert box["y"] >= 0 and box["y"] + box["height"] <= 800


def test_the_smallest_ring_still_shows_how_far_apart_its_extremes_are(site, tab):
    visit(tab, site, "notebooks/03_extremes")
    shown = readout(drawn(tab.locator("#ring")), "0.5", "0", "0.25")
    assert shown == pytest.approx([100 * h.delta(0.5, 0, 0.25, d=2)], rel=1e-3)


def test_the_smallest_sphere_still_tells_a_saddle_from_a_pit_and_a_peak(site, tab):
    visit(tab, site, "notebooks/03_extremes")
    pit, saddle, peak = (stationary(k, 0.5, 0.5).value for k in (1, 2, 3))
    shown = readout(drawn(tab.locator("#sphere")), "0.5", "0.5")
    assert shown == pytest.approx([pit, saddle - pit, peak - pit], rel=1e-3)
