"""Figures and their sliders. The built page gets every state precomputed; Lab gets widgets."""

import base64
import html
import itertools
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np

from helpers.errors import InputError
from helpers.show.formulas import Formula
from helpers.show.markup import Html, as_text, building, emit, in_script, label, muted, table_html
from helpers.show.packing import Packer
from helpers.show.plots import Plot
from helpers.show.sliders import Slider

if TYPE_CHECKING:
    import pandas as pd

Part: TypeAlias = "Plot | pd.DataFrame | str"
Draw = TypeVar("Draw", bound="Callable[..., Part | tuple[Part, ...]]")
MOST_STATES = 10_000


def figure(*parts: Part, caption: str, alt: str, name: str = "") -> None:
    """Show panels side by side, or stacked on a phone. See ``explore`` for the arguments."""
    present(lambda: parts, {}, caption, alt, name)


def explore(*, caption: str, alt: str, name: str = "", **sliders: Slider) -> Callable[[Draw], Draw]:
    """Decorate a function of the sliders' values, to show what it returns as they move.

    The function returns a ``plot``, or a tuple of plots, sentences and small frames. The build
    calls it for every combination of values, so cache what is slow. Its name goes into links.

    Parameters
    ----------
    caption
        What to see in the figure.
    alt
        What it looks like, for a reader who cannot see it.
    name
        Lets a page without code repeat the figure, with the directive ``chapter-figure``.
    **sliders
        A ``slider``, a ``choice`` or an ``exact`` for each of the function's arguments.
    """
    size = math.prod(len(slider.grid) for slider in sliders.values())
    if size > MOST_STATES:
        raise InputError(f"The sliders have {size:,} states, over {MOST_STATES:,}. Use fewer.")

    def show(draw: Draw) -> Draw:
        present(draw, sliders, caption, alt, name)
        return draw

    return show


def present(
    draw: Callable[..., Any],
    sliders: dict[str, Slider],
    caption: str,
    alt: str,
    name: str = "",
    carried: Callable[[], str] = str,
) -> None:
    """Display a figure in the way that suits where the code runs.

    ``carried`` gives any further HTML that the figure needs on a page, which has no kernel.
    """

    def state(*values: Any) -> dict[str, Any]:
        return _state(draw(**dict(zip(sliders, values, strict=True))))

    if muted.get():
        return
    if in_script():
        print(f"[A figure: {caption} To see it, save it with show.Page.]")
        return
    first = state(*(slider.values[slider.start] for slider in sliders.values()))
    title = getattr(draw, "__name__", "")
    if building():
        shown = {key: one for key, one in sliders.items() if len(one.values) > 1 or one.typed}
        _validate(first["plots"])
        data = _every_state(state, sliders, shown) + carried()
        markup = _frame(first, shown, title, caption, alt, data)
        emit(markup, alt, {"figure": name, "html": as_text(markup)} if name else None)
    else:
        from helpers.show.widgets import show_live  # the build needs no widgets

        show_live(state, first, sliders, _frame(first, sliders, title, caption, alt), caption, alt)


def from_plotly(figure: dict[str, Any]) -> str:
    """The HTML for a figure of plotly's own, from the JSON that ``fig.show()`` displays."""
    figure = _with_arrays(figure)
    layout = {"height": 450, "uirevision": "kept"} | figure.get("layout", {}) | {"meta": ""}
    state = _state(Plot(data=figure["data"], layout=layout))
    alt = layout.get("title", {}).get("text", "A figure.")
    return as_text(_frame(state, {}, "", "", alt, _every_state(lambda: state, {}, {})))


def _with_arrays(value: Any) -> Any:
    """plotly's JSON, with its encoded arrays as NumPy's."""
    if isinstance(value, list):
        return [_with_arrays(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "bdata" not in value:
        return {key: _with_arrays(item) for key, item in value.items()}
    shape = [int(size) for size in value.get("shape", "-1").split(",")]
    return np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"]).reshape(shape)


def _validate(plots: list[Plot]) -> None:
    """Let plotly refuse a misspelt property, which the browser would ignore."""
    from plotly.graph_objects import Figure

    for plot in plots:
        Figure(dict(plot))


def _frame(
    first: dict[str, Any],
    sliders: dict[str, Slider],
    title: str,
    caption: str,
    alt: str,
    data: str = "",
) -> str:
    """A figure's HTML. Until it is drawn, its controls and panels hold their places."""
    panel = '<div><p class="ld-title">{meta}</p><div style="height:{height}px"></div></div>'
    panels = "".join(panel.format_map(plot["layout"]) for plot in first["plots"])
    return (
        f'<figure class="ld-figure" data-name="{html.escape(title)}">'
        f'<div class="ld-controls">{"".join(slider.place() for slider in sliders.values())}</div>'
        f'<div class="ld-plots" role="img" aria-label="{html.escape(alt)}">{panels}</div>'
        f'<div class="ld-readout" aria-live="polite">{first["readout"]}</div>'
        f'<div class="ld-tools"></div><noscript>{label(alt)}</noscript>'
        f"<figcaption>{label(caption)}</figcaption>{data}</figure>"
    )


def _every_state(
    state: Callable[..., dict[str, Any]], sliders: dict[str, Slider], shown: dict[str, Slider]
) -> str:
    """The element that carries a state for each combination of the sliders' values."""
    packer, states = Packer(), []
    for values in itertools.product(*(slider.grid for slider in sliders.values())):
        steps: list[Any] = []  # from the exact sliders to this state's numbers
        traced = [
            Formula(steps, ["slider", key]) if sliders[key].exact else value
            for key, value in zip(sliders, values, strict=True)
        ]
        states.append(packer.add(state(*traced) | {"steps": steps}))
    controls = [slider.about() | {"key": key} for key, slider in shown.items()]
    return packer.script(states=states, controls=controls)


def _state(result: "Part | tuple[Part, ...]") -> dict[str, Any]:
    """Plots, and the HTML of all the rest."""
    plots, readout = [], ""
    for part in result if isinstance(result, tuple) else (result,):
        if isinstance(part, Plot):
            plots.append(part)
        elif isinstance(part, str):
            readout += part if isinstance(part, Html) else f"<p>{label(part)}</p>"
        elif hasattr(part, "columns"):
            readout += table_html(part)
        else:
            raise InputError(f"A figure is made of plots, text and frames, not of {part!r:.60}.")
    return {"plots": plots, "readout": readout}
