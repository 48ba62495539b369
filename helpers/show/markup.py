"""Text and tables as HTML. Whatever comes from a corpus is only ever text."""

from __future__ import annotations

import json
import math
import os
import re
from contextvars import ContextVar
from html import escape
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np
from IPython import get_ipython
from IPython.display import display

from helpers._io.files import BOOK_ROOT

if TYPE_CHECKING:  # pandas is slow to import, and a first figure does not need it
    import pandas as pd

RECORD = "latent_discourse"  # the key of an output's metadata that the build collects
FIGURE = re.compile(r"[−–]?[\d,.]*%?")  # a number that is already formatted, or none
collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)  # by a Page
muted = ContextVar("muted", default=False)  # while a check runs a chapter unseen


class Html(str):
    """Markup of a chapter's own, which is shown as it is. Escape any word put into it."""


def building() -> bool:
    """Whether outputs go to a page, which has no kernel: the built book's, or a ``Page``."""
    return "LATENT_DISCOURSE_BUILD" in os.environ or collected.get() is not None


def static(*names: str) -> str:
    """Some of the page's scripts or style sheets, for a notebook."""
    return "".join((BOOK_ROOT / "book/_static/figures" / name).read_text("utf-8") for name in names)


def literal(word: str) -> str:
    """A corpus's word, marked so that a label or a sentence gives it no subscript."""
    return word.replace("_", "\N{WORD JOINER}_")


def escaped(text: object) -> str:
    """Text that neither a browser nor plotly reads as markup."""
    return escape(str(text), quote=False).replace("\N{WORD JOINER}_", "_")


def label(text: object) -> str:
    """Like ``escaped``, but a lone letter may have a subscript, as in Z_c or v_{w'}."""
    pattern = r"(?<!\w)([^\W\d_])_(?:\{([^{}]{1,9})\}|(\w{1,3})(?!\w))"
    parts = map(escaped, str(text).split("\N{WORD JOINER}"))
    return "".join(re.sub(pattern, r"\1<sub>\2\3</sub>", part) for part in parts)


def number(value: Any, spec: str | None = None) -> str:
    """A cell of a table: three significant digits unless ``spec`` says otherwise."""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if not isinstance(value, Real):
        import pandas as pd

        return "–" if value is None or value is pd.NA else escaped(value)
    if math.isnan(value):
        return "–"
    if spec is None:
        large = 100 <= abs(value) < 1e12  # type: ignore[operator]
        spec = ",.0f" if large or isinstance(value, Integral) else "#.3g" if value else ".0f"
    return re.sub(r"^-(?=[0.]+$)", "", format(value, spec)).replace("-", "−").replace("inf", "∞")


def with_interval(estimate: Any, spec: str = ".2f") -> str:
    """A value and its interval, from the first three of some numbers: 0.51 (0.49 to 0.53)."""
    return "{} ({} to {})".format(*(number(value, spec) for value in list(estimate)[:3]))


def table_html(frame: pd.DataFrame, formats: dict[str, str] | None = None) -> str:
    """A frame as a table. ``formats`` maps a column, or a group of columns, to a format spec."""
    import pandas as pd

    bare = frame.index.names == [None] and pd.api.types.is_integer_dtype(frame.index)
    above, columns = [""] * (frame.columns.nlevels - 1), []
    for level, name in enumerate([] if bare else frame.index.names):
        keys = frame.index.get_level_values(level)
        cells = [number(key, ",g" if isinstance(key, float) else None) for key in keys]
        columns.append([*above, *_words([label(name or ""), *cells])])
    for name, column in frame.items():
        heads = name if above else [name]
        cells = [label(heads[-1]), *(number(v, (formats or {}).get(heads[0])) for v in column)]
        wordy = pd.api.types.is_string_dtype(column) and not all(map(FIGURE.fullmatch, cells[1:]))
        columns.append([*map(label, heads[:-1]), *(_words(cells) if wordy else cells)])
    rows, depth = list(zip(*columns, strict=True)), frame.columns.nlevels
    head = pd.MultiIndex.from_arrays(rows[:depth]) if above else list(rows[0])
    table = pandas_html(pd.DataFrame(rows[depth:], columns=head, dtype=object))
    return f'<div class="ld-scroll" tabindex="0" data-keys="{frame.index.nlevels}">{table}</div>'


def pandas_html(cells: pd.DataFrame) -> str:
    """A table of cells that are HTML already, without the class that a theme would restyle."""
    return str(cells.to_html(index=False, escape=False, border=0)).replace("dataframe", "", 1)


def _words(cells: list[str]) -> list[str]:
    """Mark the cells that the style sheet sets to the left."""
    return [f'<span class="ld-word">{cell}</span>' for cell in cells]


def as_text(markup: str) -> str:
    """Wrap HTML so that MathJax leaves alone any word that looks like TeX."""
    return f'<div class="ld tex2jax_ignore mathjax_ignore">{markup}</div>'


def without_formulas(markup: str) -> str:
    """The same for JupyterLab, which ignores those classes but finds no formula across elements."""
    return re.sub(r"[$\\](?![^<>]*>)", r"<span>\g<0></span>", markup)


def add_styles() -> None:
    """Give a notebook our style sheets. An export would print a ``<style>`` element as text."""
    styles = json.dumps(static("outputs.css", "lab.css"))
    script = f"""(document.getElementById("ld-styles") ?? document.head.appendChild(
        Object.assign(document.createElement("style"), {{ id: "ld-styles" }})
    )).textContent = {styles};"""
    display({"application/javascript": script, "text/plain": ""}, raw=True)


def in_script() -> bool:
    """Whether there is only a terminal to show things in."""
    return not building() and not hasattr(get_ipython(), "kernel")


def emit(markup: str, text: str, record: dict[str, Any] | None = None) -> None:
    """Display HTML, with a plain text stand-in and a record for the build to collect."""
    page = collected.get()
    if muted.get():
        return
    if page is not None:
        page.append(as_text(markup))
    elif building():
        metadata = {RECORD: record} if record else {}
        display({"text/html": as_text(markup), "text/plain": text}, metadata=metadata, raw=True)
    elif in_script():
        print(text)
    else:
        add_styles()
        display({"text/html": without_formulas(as_text(markup)), "text/plain": text}, raw=True)


def html(markup: str, text: str = "") -> None:
    """Show HTML of your own, such as a heading. Escape any word that you put into it.

    ``text`` stands in for it in a terminal.
    """
    emit(markup, text)
