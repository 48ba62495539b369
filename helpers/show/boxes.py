"""Figures that answer for words which the reader types.

There are too many answers to compute beforehand, so each such figure is written twice. Python
draws the opening words, and any words in a notebook. On a page, a function of
``book/_static/figures/answers.js`` fills that drawing in for other words, from tables that are
loaded a part at a time. The browser tests hold the two to the same numbers.
"""

import difflib
import functools
import itertools
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from scipy import sparse

from helpers.errors import InputError
from helpers.show.figures import present
from helpers.show.markup import Html, escaped
from helpers.show.packing import Packer
from helpers.show.sliders import Slider, choice

PART = 200_000  # numbers in a part, on average
MOST_RARE = 100_000  # words
MODULUS = 16_777_213  # a prime, and small enough for float32


def word_box(label: str, words: list[str], start: str) -> Slider:
    """A box in which to type one of the ``words``, which come commonest first."""
    return choice(label, words, start)._replace(typed=True)


def opening_words(words: list[str], wanted: str) -> list[str]:
    """The words of ``wanted`` if all are among ``words``, or else as many of the commonest."""
    chosen = wanted.split()
    if set(chosen) <= set(words):
        return chosen
    return list(itertools.islice(itertools.cycle(words), len(chosen)))


def sentence(text: str) -> Html:
    """A paragraph of a readout, in which every word stays as it is spelt."""
    return Html(f"<p>{escaped(text)}</p>")


def word_figure(
    draw: Callable[..., Any],
    controls: dict[str, Slider],
    *,
    tables: dict[str, Any],
    settings: dict[str, Any] | None = None,
    rare: Iterable[str] = (),
    caption: str,
    alt: str,
) -> None:
    """Like ``explore``, where some controls are a ``word_box``, all over the same words.

    Parameters
    ----------
    draw
        A function of the controls. Its twin in ``answers.js`` has the same name.
    tables, settings
        What the twin needs: arrays, dense or sparse, with a row for each word, and anything small.
    rare
        All the text's words, so that one which the boxes lack can be called too rare.
    """
    boxes = [key for key, control in controls.items() if control.typed]
    words = controls[boxes[0]].values
    known = set(words)
    others = set(itertools.islice((word for word in rare if word not in known), MOST_RARE))

    @functools.wraps(draw)
    def checked(**values: Any) -> Any:
        typed = dict.fromkeys(values[key] for key in boxes)
        refusals = [_refusal(word, words, others) for word in typed if word not in known]
        return tuple(map(sentence, refusals)) or draw(**values)

    def carried() -> str:
        size = sum(table.size for table in tables.values())  # of a sparse one, what it stores
        rows = max(1, PART * len(words) // max(size, 1))
        parts = [
            {name: _rows(table, first, rows) for name, table in tables.items()}
            for first in range(0, len(words), rows)
        ]
        prints = np.unique([fingerprint(word) for word in others])
        about = {"rows": rows, "settings": settings or {}}
        return data_element(draw.__name__, about, [{"rare": prints}, *parts])

    if any(table.shape[0] != len(words) for table in tables.values()):
        raise InputError(f"Each table needs a row for each of the {len(words):,} words.")
    present(checked, controls, caption, alt, carried=carried)


def data_element(script: str, about: dict[str, Any], parts: list[dict[str, Any]]) -> str:
    """What a figure carries for the script of that name.

    ``about`` comes with the page. The build makes a file of each part, to be loaded when needed.
    """
    packer = Packer()
    markup = packer.script(top=packer.add(about))
    for part in parts:
        packer = Packer()
        markup += f"<template>{packer.script(top=packer.add(part))}</template>"
    return f'<div class="ld-data" data-script="{script}" hidden>{markup}</div>'


def fingerprint(word: str) -> int:
    """24 bits that stand for a rare word, so that a site does not spell out a private text's."""
    total = 0
    for byte in word.encode():
        total = (total * 65_599 + byte) % MODULUS
    return total


def _rows(table: Any, first: int, rows: int) -> Any:
    if not sparse.issparse(table):
        return table[first : first + rows]
    block = sparse.csr_array(table)[first : first + rows]
    return {"starts": block.indptr, "at": block.indices, "values": block.data}


def _refusal(word: str, words: list[str], rare: set[str]) -> str:
    if not word:
        return "Type a word in each box."
    if word in rare:
        return f"“{word}” is too rare. This figure knows only the {len(words):,} commonest words."
    near = ", ".join(difflib.get_close_matches(word[:40], words, 5, cutoff=0))
    return f"“{word}” is not in the vocabulary. Near it: {near}."
