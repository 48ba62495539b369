"""A slider, declared once for the built page and for JupyterLab."""

import math
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from helpers.errors import InputError
from helpers.show.markup import label, number


class Slider(NamedTuple):
    """Values to offer. Lab offers those between if ``continuous``, and the page if ``exact``."""

    label: str
    values: list[Any]
    start: int  # a position in values
    continuous: bool
    exact: bool = False
    typed: bool = False  # a box for a word, which may be none of the values

    @property
    def texts(self) -> list[str]:
        """The values as the reader sees them."""
        return [v if isinstance(v, str) else number(v, ",.12g") for v in self.values]

    @property
    def grid(self) -> list[Any]:
        """The values for which a page carries a state. The browser works out any others."""
        return [self.values[self.start]] if self.exact or self.typed else self.values

    def read(self, text: str) -> Any:
        """The value that a control's text stands for."""
        if self.typed:
            return text
        return self.values[self.texts.index(text)] if text in self.texts else float(text)

    def refined(self) -> "Slider":
        """The slider where a kernel can compute any value."""
        ends, start = (self.values[0], self.values[-1]), self.values[self.start]
        return exact(self.label, *ends, start) if self.continuous else self

    def place(self) -> str:
        """The control's label, in the element that the control will fill."""
        return f'<div class="ld-control"><span>{label(self.label)}</span></div>'

    def about(self) -> dict[str, Any]:
        """What ``book/_static/figures/controls.js`` needs to build the control."""
        names = [str(value) for value in self.values if isinstance(value, str | bool)]
        named = not all(re.fullmatch(r"\d+(–\d+)?", name) for name in names)
        kind = {"exact": self.exact, "named": named, "typed": self.typed}
        return {"texts": self.texts, "start": self.start} | kind


def slider(label: str, low: float, high: float, step: float, start: float) -> Slider:
    """A slider over a real number: in steps of ``step`` on the page, and of any value in Lab."""
    if not (step > 0 and low + step <= high and low <= start <= high):
        raise InputError(f"Slider {label!r} needs low <= start <= high, and room for one step.")
    values = (low + step * np.arange(int((high - low) / step + 1e-9) + 1.0)).round(10) + 0.0
    return Slider(label, values.tolist(), int(np.abs(values - start).argmin()), True)


def exact(label: str, low: float, high: float, start: float) -> Slider:
    """A slider that takes any value on the page too, because the browser does the computing.

    The figure's function may do only elementwise NumPy with it: see the page on figures.
    """
    step = 10.0 ** math.floor(math.log10((high - low) / 100)) if low < high else 0
    return slider(label, low, high, step, start)._replace(exact=True)


def choice(label: str, values: Iterable[Any], start: Any = None) -> Slider:
    """A slider over numbers or bands ("5–8"), or buttons for names. By default at the first."""
    listed = [value.item() if isinstance(value, np.generic) else value for value in values]
    if not listed or (start is not None and start not in listed):
        raise InputError(f"Slider {label!r} must start at one of its values, {listed}.")
    return Slider(label, listed, 0 if start is None else listed.index(start), False)
