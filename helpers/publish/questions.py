"""An exercise's check as a form on its page, for ``book/_static/figures/exercises.js``."""

import math
from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

from helpers.show.markup import as_text, escaped
from helpers.show.packing import Packer

QUESTION = "application/x-question+json"  # an output that the build turns into a form
FORMS = {"number": "a number", "word": "a word", "names": "names, with commas"}


def question(right: Any, accepts: Callable[[Any], bool]) -> dict[str, Any] | None:
    """What a page needs to judge an answer, or None if it is neither a number nor a choice."""
    if isinstance(right, np.ndarray) and not right.ndim:
        right = right.item()
    if isinstance(right, bool | np.bool_):
        return {"kind": "truth", "right": str(right)}
    if isinstance(right, str):
        return {"kind": "word", "right": right}
    if isinstance(right, set) and all(isinstance(name, str) for name in right):
        return {"kind": "names", "right": ", ".join(sorted(right))}
    if isinstance(right, Real) and math.isfinite(right):
        low, high = (_last_accepted(float(right), way, accepts) for way in (-1, 1))
        return {"kind": "number", "low": low, "high": high}
    return None


def _last_accepted(right: float, way: int, accepts: Callable[[Any], bool]) -> float:
    """One end of the range that the notebook's check accepts, found by asking it."""
    inside, outside = right, right + way * 1e6 * max(abs(right), 1)
    for _ in range(80):
        middle = (inside + outside) / 2
        if accepts(middle):
            inside = middle
        else:
            outside = middle
    return inside


def forms(questions: list[dict[str, Any]]) -> str:
    """The HTML for an exercise's questions. The answers are packed, so a glance does not tell."""
    return as_text("".join(map(_form, questions)))


def _form(asked: dict[str, Any]) -> str:
    name = escaped(asked["name"])
    if asked["kind"] == "truth":
        field = "<select><option></option><option>True</option><option>False</option></select>"
    else:
        plain = 'autocomplete="off" autocapitalize="none" spellcheck="false"'
        field = f'<input type="text" placeholder="{FORMS[asked["kind"]]}" {plain}>'
    return (
        f'<form class="ld-question" id="check-{name}"><label><code>{name}</code> = {field}</label>'
        f'<button>Check</button><p role="status"></p>{Packer().script(**asked)}</form>'
    )
