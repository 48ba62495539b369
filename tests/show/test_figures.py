import subprocess
import sys

import ipywidgets
import numpy as np
import pytest

import helpers as h
from helpers import show
from helpers.show import figures, markup, widgets
from tests.book.packed import figures_in, pieces_in, states_of, unexplained

X = np.linspace(0, 1, 50)


def declare():
    sliders = {"a": show.slider("a", 0, 1, 0.5, start=0.5), "k": show.choice("k", [1, 2], start=2)}

    @show.explore(caption="Z_c <b>", alt='"alt"', **sliders)
    def draw(a, k):
        curves = [show.line(X, a * X + level) for level in range(k)]
        return show.plot(*curves, show.vline(a), x="x", y="y"), f"a = {a}"


def unpacked(page):
    [(_, states)] = figures_in(page)
    return states


def test_the_page_holds_every_state_and_each_array_once(displayed):
    declare()
    [(page, _)] = displayed
    states, pieces = unpacked(page), pieces_in(page)["pieces"]
    assert [len(state["plots"][0]["data"]) for state in states] == [1, 2] * 3
    np.testing.assert_allclose(states[3]["plots"][0]["data"][1]["y"], X / 2 + 1, rtol=1e-7)
    assert sum(isinstance(piece, dict) and "bdata" in piece for piece in pieces) == 6
    assert "Z<sub>c</sub> &lt;b&gt;" in page
    assert 'aria-label="&quot;alt&quot;"' in page


def test_numbers_beyond_float32_survive(displayed):
    show.figure(
        show.plot(show.line([1, 2], [1e-87, 1e47]), x="", y="", log="y"), caption="", alt=""
    )
    assert unpacked(displayed[0][0])[0]["plots"][0]["data"][0]["y"].tolist() == [1e-87, 1e47]


def test_a_notebook_recomputes_between_the_pages_steps_and_keeps_a_still(monkeypatch):
    shown, made = [], []
    for module in (widgets, markup):
        monkeypatch.setattr(module, "display", lambda thing, **_: shown.append(thing))
    monkeypatch.setattr(figures, "in_script", lambda: False)
    monkeypatch.setattr(ipywidgets.Widget, "_widget_construction_callback", made.append)
    declare()
    _, still, caption, _ = shown
    live = made[-1]
    assert [control["exact"] for control in live.answer("opening")["controls"]] == [True, False]
    data = pieces_in(live.answer("state", ["0.123", "2"])["state"])
    [state] = states_of(data | {"states": [data["state"]]})
    np.testing.assert_allclose(state["plots"][0]["data"][1]["y"], 0.123 * X + 1, rtol=1e-7)
    assert state["readout"] == "<p>a = 0.123</p>"
    assert len(still["application/vnd.plotly.v1+json"]["data"]) == 2
    assert "(a: 0.5; k: 2)" in caption["text/html"]


def test_a_script_prints_words_or_saves_a_page(capsys, tmp_path):
    declare()
    show.note("A note.")
    assert capsys.readouterr().out.splitlines() == [
        "[A figure: Z_c <b> To see it, save it with show.Page.]",
        "A note.",
    ]
    with show.Page("<Title>") as page:
        declare()
    page.save(tmp_path / "page.html")
    saved = (tmp_path / "page.html").read_text("utf-8")
    assert len(unpacked(saved)) == 6 and "<h1>&lt;Title&gt;</h1>" in saved
    assert capsys.readouterr().out == ""


def test_a_first_figure_waits_for_no_slow_import():
    code = "import sys, helpers.show.widgets; from helpers.show import explore, plot, slider; "
    code += "print({'pandas', 'scipy', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_exact_sliders_add_no_states(displayed):
    sliders = {"a": show.exact("a", 0, 1, start=0.5), "k": show.choice("k", ["one", "two"])}
    draw = lambda a, k: (show.plot(show.line(X, a * X), x="", y=""), f"{k} {a:.2f}")  # noqa: E731
    show.explore(caption="", alt="", **sliders)(draw)
    [(page, _)] = displayed
    assert [state["readout"] for state in unpacked(page)] == [
        "<p>one ⟦0.2f⟧</p>",
        "<p>two ⟦0.2f⟧</p>",
    ]
    assert "<p>one 0.50</p>" in page  # what stands there until the figure is drawn


@pytest.mark.parametrize(
    "use",
    [
        lambda a: 1 if a > 0.2 else 0,
        lambda a: h.delta(a),
        lambda a: np.sin(a),
        lambda a: np.add.accumulate(a * X),
        lambda a: np.sum(a * X[:, None], 1),
        lambda a: np.sum(a * X[:, None], axis=1),
        lambda a: a * X + X[:, None],
        lambda a: f"{a}",
        lambda a: str(a),
    ],
)
def test_what_the_browser_cannot_replay_is_refused(displayed, use):
    def draw(a):
        use(a)
        return "text"

    with pytest.raises(h.InputError):
        show.explore(caption="", alt="", a=show.exact("a", 0, 1, start=0.5))(draw)
    assert not displayed


@pytest.mark.parametrize(("why", "found"), [("", [2]), ("The dot is off the scale.", [])])
def test_a_lost_dot_is_noticed_unless_a_sentence_explains_it(displayed, why, found):
    @show.explore(caption="", alt="", y=show.choice("y", [0.1, 0.6, 0.7]))
    def draw(y):
        plot = show.plot(show.line(X, X), show.points(0, y), x="", y="", yrange=(0, 0.6))
        return plot, f"It is at {y}. {why * (y > 0.6)}"

    assert list(unexplained(unpacked(displayed[0][0]))) == found


def test_words_in_a_plot_stay_text():
    trace = show.points([1], [2], "<i>", text=["<a href=x>&"])
    assert (trace["name"], trace["text"]) == ("&lt;i&gt;", ["&lt;a href=x&gt;&amp;"])
    assert show.bars(["<b>"], [1])["x"] == ["&lt;b&gt;"]


def test_density_agrees_with_numpy():
    x, y = np.random.default_rng(0).normal(size=(2, 5000))
    tally = np.histogram2d(y, x, 10, [(-1, 3), (-2, 2)])[0]
    z = show.density(x, y, (-2, 2), (-1, 3), bins=10)["z"]
    assert np.array_equal(np.isnan(z), tally == 0)
    np.testing.assert_allclose(z[tally > 0], np.log10(tally[tally > 0]), atol=0.051)


def test_refusals():
    with pytest.raises(h.InputError, match="start"):
        show.choice("d", [1, 2], start=3)
    with pytest.raises(h.InputError, match="40,401 states"):
        show.explore(caption="", alt="", **dict.fromkeys("ab", show.slider("", 0, 200, 1, 0)))
