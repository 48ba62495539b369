"""What a portable notebook calls: the checks of its exercises, and its computed prose.

A check runs the package's own copy of the chapter and of the model solution, unseen, with the
notebook's parameters. So it follows the student's text and seed, whatever has become of their
variables, and their notebook holds no answer.
"""

import json
import re
import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from IPython.display import Markdown, display
from IPython.utils.capture import capture_output

from helpers._io.files import BOOK_ROOT
from helpers.errors import InputError
from helpers.publish.questions import QUESTION, question
from helpers.publish.student import chosen
from helpers.show.markup import building, muted

GAP = "[…]"  # where a computed value goes

_chapters: dict[tuple[Path, str], dict[str, Any]] = {}  # their variables, by file and parameters


class _WrongForm(Exception):
    """An answer that is not even of the right kind. The message says what to give."""


class _Answer(NamedTuple):
    name: str
    accepts: Callable[[Any], bool]
    nudge: str

    def judge(self, given: Any) -> str:
        if given is ...:
            return "not attempted."
        try:
            return "right." if self.accepts(given) else f"wrong. {self.nudge}"
        except _WrongForm as error:
            return f"wrong. {error}"
        except Exception as error:  # a student's function may raise anything
            return f"wrong. {type(error).__name__}: {error}"


def answer(
    name: str,
    *,
    wrong: Any,
    nudge: str,
    within: float = 0.01,
    margin: float = 1e-9,
    at: Sequence[tuple[Any, ...]] = (),
    test: Callable[[Any], bool] | None = None,
) -> None:
    """Declare that the solution above left an answer in the variable ``name``.

    If it is a number or a choice, the built page gets a form that checks it.

    Parameters
    ----------
    wrong
        A plausible wrong answer. The chapter's own run warns if it would pass.
    nudge
        What a wrong answer is told.
    within, margin
        The relative and the absolute error allowed. Whole numbers get only the margin.
    at
        For a function, the arguments at which to compare it with the solution's.
    test
        Where many answers are right, says whether its argument is one.
    """
    scope = sys._getframe(1).f_globals
    right = scope[name]

    def accepts(given: Any) -> bool:
        if test:
            return _passes(test, given, right)
        if at and not callable(given):
            raise _WrongForm("Give a function.")
        pairs = [(given(*point), right(*point)) for point in at] or [(given, right)]
        return all(_agree(*pair, within, margin) for pair in pairs)

    if "_answers" in scope:
        scope["_answers"].append(_Answer(name, accepts, nudge))
    elif not accepts(right) or accepts(wrong):
        warnings.warn(f"The check of {name} cannot tell right from wrong here.", stacklevel=2)
    elif building() and (asked := question(right, accepts)):
        display({QUESTION: asked | {"name": name, "nudge": nudge}}, raw=True)


def check(label: str) -> None:
    """Say whether the caller's variables answer an exercise, and nudge where they do not."""
    theirs = sys._getframe(1).f_globals
    path, solution, declarations = _exercise(label)
    if all(theirs.get(name, ...) is ... for name in answer_names(declarations)):
        print("This exercise is not attempted.")
        return
    before = muted.set(True)
    try:
        with capture_output():
            scope: dict[str, Any] = _chapter(path) | {"_answers": []}
            exec(f"{solution}\n{declarations}", scope)
    finally:
        muted.reset(before)
    for expected in scope["_answers"]:
        print(f"{expected.name}: {expected.judge(theirs.get(expected.name, ...))}")


def answer_names(code: str) -> list[str]:
    """The variables that a cell tagged ``check`` asks for."""
    return re.findall(r'(?m)^answer\(\s*"(\w+)"', code)


def say(prose: str, *values: Any) -> None:
    """Display Markdown, with a value in each gap."""
    display(Markdown(filled(prose, values)))


def filled(prose: str, values: Sequence[Any]) -> str:
    """Put a value in each gap, escaped so that Markdown reads it as text."""
    signed = (re.sub(r"(?<![\w.])-(?=\d)", "−", " ".join(str(v).split())) for v in values)
    texts = (re.sub(r"[!-/:-@\[-`{-~]", lambda m: f"&#{ord(m[0])};", text) for text in signed)
    return re.sub(re.escape(GAP), lambda _: next(texts), prose)


def _cells(path: Path) -> list[dict[str, Any]]:
    cells = json.loads(path.read_bytes())["cells"]
    return [cell | {"source": "".join(cell["source"])} for cell in cells]


def _exercise(label: str) -> tuple[Path, str, str]:
    """An exercise's chapter, the code of its solution, and the code that declares its answers."""
    for path in (BOOK_ROOT / "notebooks").glob("*.ipynb"):
        sources = [cell["source"] for cell in _cells(path)]
        for k, source in enumerate(sources):
            if f"{{solution}} {label}\n" in source:
                return path, sources[k + 1], sources[k + 2]
    raise InputError(f"No exercise {label!r}. Install the wheel that came with this notebook.")


def _chapter(path: Path) -> dict[str, Any]:
    """The variables that a chapter leaves, without its exercises. It runs once in a kernel."""
    key = path, repr(chosen)
    if key not in _chapters:
        scope: dict[str, Any] = {"__name__": "__main__"}
        for cell in _cells(path):
            tags = set(cell["metadata"].get("tags", []))
            if cell["cell_type"] == "code" and not tags & {"solution", "check"}:
                exec(cell["source"], scope)
            if "parameters" in tags:
                scope |= chosen
        _chapters.clear()
        _chapters[key] = scope
    return _chapters[key]


def _passes(test: Callable[[Any], bool], given: Any, right: Any) -> bool:
    """Apply an author's test. If it breaks on an answer of another form, say what to give."""
    try:
        return test(given)
    except Exception:
        if _shape(right) is not None:
            _insist_on_shape(given, right)
        raise


def _agree(given: Any, right: Any, within: float, margin: float) -> bool:
    if isinstance(right, str | set):
        return isinstance(given, type(right)) and given == right
    _insist_on_shape(given, right)
    exact = np.asarray(right).dtype.kind in "iu"
    return np.allclose(given, right, 0 if exact else within, margin, equal_nan=True)


def _insist_on_shape(given: Any, right: Any) -> None:
    shape = np.shape(right)
    if _shape(given) == shape:
        return
    if isinstance(right, bool | np.bool_):
        raise _WrongForm("Give True or False.")
    if not shape:
        raise _WrongForm("Give a number.")
    raise _WrongForm(f"Give {' × '.join(f'{size:,}' for size in shape)} numbers.")


def _shape(value: Any) -> tuple[int, ...] | None:
    """The shape of a number or of an array of numbers, and None for anything else."""
    try:
        array = np.asarray(value)
    except ValueError:  # rows of unequal length
        return None
    return array.shape if array.dtype.kind in "biuf" else None
