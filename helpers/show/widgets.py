"""A figure in a notebook: plain outputs that are saved, and a live widget that covers them.

The plain outputs begin as plotly's own. The browser then sends a picture of each panel, which
any viewer or export can show.
"""

import json
import uuid
from collections.abc import Callable
from itertools import zip_longest
from typing import Any

import anywidget
import plotly.io
from IPython.display import display
from ipywidgets import Layout

from helpers.show.markup import add_styles, as_text, label, static, without_formulas
from helpers.show.packing import Packer, packed_plotly
from helpers.show.plots import Plot
from helpers.show.sliders import Slider

State = dict[str, Any]
WIDGET = "application/vnd.jupyter.widget-view+json"


class Still:
    """The plain outputs: one for each panel, and one for the readout and the caption."""

    def __init__(self, first: State, settings: str, caption: str, alt: str) -> None:
        self.caption, self.alt = caption, alt
        self.panels = [uuid.uuid4().hex for _ in first["plots"]]
        self.text = uuid.uuid4().hex
        add_styles()
        for name, plot in zip(self.panels, first["plots"], strict=True):
            display(_as_plotly(plot), raw=True, display_id=name)
        display(self._words(first["readout"], settings), raw=True, display_id=self.text)

    def replace(self, pictures: list[str], width: int, readout: str, settings: str) -> None:
        """Show these PNG pictures, in base64, and their words."""
        for name, picture in zip_longest(self.panels, pictures[: len(self.panels)]):
            shown = (
                {"image/png": picture, "text/plain": self.alt} if picture else {"text/plain": ""}
            )
            size = {"image/png": {"width": width}}
            display(shown, raw=True, metadata=size, display_id=name, update=True)
        display(self._words(readout, settings), raw=True, display_id=self.text, update=True)

    def _words(self, readout: str, settings: str) -> dict[str, str]:
        caption = f"<i>{label(self.caption)}</i> {label(settings)}"
        markup = f'<div class="ld-still">{readout}{caption}</div>'
        return {"text/html": without_formulas(as_text(markup)), "text/plain": self.caption}


class Live(anywidget.AnyWidget):
    """The page's own controls and panels. Its ``lab.js`` asks for a state as they move."""

    _esm = static("packing.js", "controls.js", "word-box.js", "panels.js", "saving.js", "lab.js")
    _css = static("controls.css", "figures.css", "boxes.css")

    def __init__(
        self,
        state: Callable[..., State],
        first: State,
        sliders: dict[str, Slider],
        frame: str,
        still: Still,
    ) -> None:
        super().__init__(layout=Layout(width="100%"))
        self.state, self.first, self.sliders = state, first, sliders
        self.frame, self.still = frame, still
        # An anywidget that takes over two seconds to load, as on a busy machine, drops every
        # message from then on. Its layout is a plain widget, so the two sides talk through that.
        self.layout.on_msg(self._reply)

    def _reply(self, layout: Layout, asked: dict[str, Any], _: Any) -> None:
        try:
            answer = self.answer(asked["want"], asked["given"])
        except Exception as error:  # a widget's traceback would go to a log that nobody opens
            answer = {"error": f"{type(error).__name__}: {error}"}
        layout.send(answer | {"id": asked["id"]})

    def answer(self, want: str, given: Any = None) -> dict[str, Any]:
        """The answer to one of the questions in ``lab.js``."""
        if want == "opening":
            controls = [slider.refined().about() for slider in self.sliders.values()]
            return {"frame": self.frame, "controls": controls, "state": _packed(self.first)}
        if want == "library":
            return {"library": packed_plotly()}
        if want == "state":
            return {"state": _packed(self.state(*map(Slider.read, self.sliders.values(), given)))}
        settings = _settings(self.sliders, given["texts"])
        self.still.replace(given["pictures"], given["width"], given["readout"], settings)
        return {}


def show_live(
    state: Callable[..., State],
    first: State,
    sliders: dict[str, Slider],
    frame: str,
    caption: str,
    alt: str,
) -> None:
    """Display a figure in a notebook."""
    opening = [slider.texts[slider.start] for slider in sliders.values()]
    still = Still(first, _settings(sliders, opening), caption, alt)
    live = Live(state, first, sliders, without_formulas(as_text(frame)), still)
    view = {"version_major": 2, "version_minor": 0, "model_id": live.model_id}
    display({WIDGET: view, "text/plain": ""}, raw=True)


def _settings(sliders: dict[str, Slider], texts: list[str]) -> str:
    pairs = zip(sliders.values(), texts, strict=True)
    listed = "; ".join(f"{slider.label}: {text}" for slider, text in pairs)
    return listed and f"({listed})"


def _packed(state: State) -> str:
    packer = Packer()
    return packer.script(state=packer.add(state))


def _as_plotly(plot: Plot) -> dict[str, Any]:
    """A panel on white, since it cannot see the notebook's theme."""
    layout = plot["layout"] | {"paper_bgcolor": "white"}
    if layout["meta"]:
        layout["title"] = {"text": layout["meta"], "font": {"size": 14}, "y": 0.98}
        layout["margin"] = layout["margin"] | {"t": 60}
    figure = json.loads(plotly.io.to_json({"data": plot["data"], "layout": layout}, validate=False))
    page = plotly.io.to_html(figure, full_html=False, include_plotlyjs="cdn", validate=False)
    return {"application/vnd.plotly.v1+json": figure, "text/html": page}
