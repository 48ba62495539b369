"""An audit's results: a dict, which prints for a terminal and shows as a page."""

import textwrap
from collections.abc import Iterator
from typing import Any

import pandas as pd

from helpers._io.files import StrPath, as_path
from helpers.auditing import tables
from helpers.errors import InputError

TITLE = "Is PMI a scalar product? An audit"
WIDTH = 88  # of a paragraph in a terminal


class Report(dict[str, Any]):
    """What ``audit`` found, in plain values that are ready for ``json.dumps``.

    It prints as text, and shows with its figures in a notebook. What is not defined is None.

    - ``summary``: the opening sentences.
    - ``version``, ``seed``, ``corpus``, ``vectors``, ``versions``: what was audited, and how. The
      format's version is 1. The command adds ``inputs``.
    - ``by_distance``: the rows of that function for the ``text``, and for it with each document
      ``shuffled``, among so many ``words``. Only the first has intervals. None for saved counts.
    - ``beyond_frequency``: the headline score, on held-out text if the audit trained the vectors.
    - ``worst_pairs``: the rows of ``residuals``.
    - ``comparison``, ``differences``: with several sets of vectors, each one's figures, and under
      ``near`` and ``far`` their ``scores`` and how far each is ``behind_best``.
    - ``regressions``, ``partition``, ``set_m``, ``violations``, ``certificate``: the paper's tests.
    - ``baselines``: each figure's ``value``, ``low`` and ``high``, under ``observed``,
      ``frequency_only``, ``random``, ``shuffled`` and ``shuffled_real_diagonal``.
    - ``paper``: its figures at the nearest window and dimension, and whether that is the
      ``same_setting``.
    """

    def __init__(self, found: dict[str, Any], pairs: pd.DataFrame) -> None:
        super().__init__(found)
        self._pairs = pairs  # too many for JSON: the points of the figure of PMI

    def __repr__(self) -> str:
        return "\n\n".join(_paragraphs(self))

    def _ipython_display_(self) -> None:
        from helpers.show.markup import in_script

        if in_script():
            print(self)
        else:
            self.show()

    def show(self, *parts: str) -> None:
        """Show the report in a notebook, or only some parts of it.

        They are ``"summary"``, ``"text"``, ``"distance"``, ``"vectors"``, ``"pairs"`` and
        ``"details"``.
        """
        from helpers.auditing.page import show_report  # Jupyter is slow to import

        show_report(self, self._pairs, parts)

    def save(self, path: StrPath) -> None:
        """Write one HTML file that opens offline. It replaces only an earlier report."""
        from helpers import show

        check_replaceable(path)
        with show.Page(TITLE) as page:
            self.show()
        page.save(path)


def check_replaceable(path: StrPath) -> None:
    """Refuse to save a report over a file that holds something else."""
    target = as_path(path)
    if target.is_file() and target.stat().st_size and not is_report(target):
        raise InputError(f"{target}: exists and holds no report, so it is kept. Use another name.")


def is_report(path: StrPath) -> bool:
    """Whether a file starts as ``Report.save`` starts one."""
    if not as_path(path).is_file():
        return False
    with as_path(path).open("rb") as file:
        return f"<title>{TITLE}</title>".encode() in file.read(400)


def _paragraphs(report: Report) -> Iterator[str]:
    yield _wrapped(report["summary"])
    yield _wrapped(tables.as_read(report))
    if report["by_distance"]:
        yield _table(tables.curve(report))
        yield _wrapped([tables.curve_note(report)])
    if report["differences"]:
        yield _table(tables.differences(report))
    if report["worst_pairs"]:
        yield f"The pairs that the vectors fit worst:\n{_table(tables.worst_pairs(report), 20)}"
    yield _table(tables.beside_baselines(report))
    yield _table(tables.beside_the_theory(report))
    yield _wrapped(tables.notes(report))


def _wrapped(lines: list[str]) -> str:
    printable = [_printable(line) for line in lines]
    return "\n".join(
        textwrap.fill(line, _room(line, WIDTH), subsequent_indent="  ") for line in printable
    )


def _table(frame: pd.DataFrame, key_width: int = 36) -> str:
    keys = []
    for key in map(_printable, frame.index):
        room = _room(key, key_width)
        keys.append(key if len(key) <= room else f"{key[: room - 3]}...")
    with pd.option_context("display.unicode.east_asian_width", True):
        text = frame.set_axis(keys).to_string()
    return "\n".join(line.rstrip() for line in text.splitlines())


def _printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def _room(text: str, columns: int) -> int:
    """How many characters surely fit. Those of East Asia take two columns."""
    return columns if max(text, default="") < "\u2e80" else columns // 2
