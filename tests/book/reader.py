"""What a reader does to a page and its figures."""

import json

STATES = """async ([id, points]) => {
    const figure = Figure.all.get(id);
    await figure.queue;
    const exact = figure.controls.filter(control => control.exact);
    return JSON.stringify(points.map(point => {
        point.forEach((value, k) => exact[k].enter(String(value)));
        return figure.state('black');
    }), (_, value) => ArrayBuffer.isView(value) ? [...value] : value);
}"""

PLOTTED = """async figure => {
    await Figure.all.get(figure.id).queue;
    const traces = [...figure.querySelectorAll('.js-plotly-plot')].map(panel => panel.data);
    return JSON.stringify(traces, (_, value) => ArrayBuffer.isView(value) ? [...value] : value);
}"""


def visit(tab, site, name, ending=""):
    tab.goto((site / f"{name}.html").as_uri() + ending)
    tab.evaluate("window.MathJax?.startup?.promise")


def draw_all(tab):
    """Figures wait until they are in view, or until the page is printed."""
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    tab.wait_for_function("!document.querySelector('.ld-figure:not([data-state])')")


def drawn(figure):
    figure.scroll_into_view_if_needed()
    figure.page.wait_for_function("f => f.dataset.state", arg=figure.element_handle())
    return figure


def settings(figure):
    """The controls' texts, as the figure was last drawn."""
    return figure.get_attribute("data-state").split("|")


def computed(tab, name, points):
    """What a figure would draw at each of some settings of its exact sliders."""
    return json.loads(tab.evaluate(STATES, [name, points]))


def redrawn(figure, action):
    """Do something, and wait until the figure has drawn another state."""
    before = figure.get_attribute("data-state")
    action()
    figure.page.wait_for_function(
        "([f, s]) => f.dataset.state !== s", arg=[figure.element_handle(), before]
    )


def move(control):
    """Send a slider to its far end, or take another choice, by the keyboard."""
    if (slider := control.locator("[type=range]")).count():
        near_end = int(slider.input_value()) > int(slider.get_attribute("max")) / 2
        slider.press("Home" if near_end else "End")
    elif (box := control.locator("[type=search]")).count():
        box.fill("and")
        box.press("Enter")
    elif (menu := control.locator("select")).count():
        menu.select_option(index=int(menu.evaluate("menu => menu.selectedIndex") == 0))
    else:
        control.locator("[aria-pressed=false]").last.press("Enter")


def type_in(figure, k, text):
    box = figure.locator("[type=text]").nth(k)
    box.fill(text)
    box.press("Enter")
    return box


def type_words(figure, words):
    """Type a phrase into the first box, which passes its later words on. Wait for the answer."""
    box = figure.locator("[type=search]").first
    box.fill(words)
    redrawn(figure, lambda: box.press("Enter"))


def plotted(figure):
    """The traces of each panel, as they are drawn. NaN becomes None."""
    return json.loads(figure.evaluate(PLOTTED))


def tool(figure, name):
    return figure.locator(f".ld-tools [name='{name}']")


def saved(figure, kind, ending=None):
    """The bytes of the file that a button saves."""
    with figure.page.expect_download() as download:
        tool(figure, kind).click()
    assert download.value.suggested_filename.endswith(f".{ending or kind.lower()}")
    return download.value.path().read_bytes()
