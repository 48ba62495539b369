"""Chapter 15's figure for a text of the reader's own.

A page reads the text itself, with ``book/_static/figures/own-text.js`` and a worker. A notebook
takes a file's name, and the kernel reads it.
"""

import functools
from typing import NamedTuple

import pandas as pd

from helpers import show
from helpers.claims.distance import shares_by_band
from helpers.claims.distance_tables import BANDS, Tables, band_name, band_tables
from helpers.claims.pair_stories import attracting_opposites, one_way_pairs
from helpers.errors import InputError
from helpers.show.boxes import data_element, sentence
from helpers.show.drawings.distance import two_shares
from helpers.show.figures import Part, present
from helpers.show.markup import Html, building, static
from helpers.show.sliders import Slider
from helpers.study import cached
from helpers.text.corpus import Corpus
from helpers.text.reading import read_corpus

SIZES = (100, 200)  # how many of the commonest words are counted
NAMES = [band_name(*band) for band in BANDS]
UNSURE = "none for sure"
WORKER = ("reading.js", "dealing.js", "eigen.js", "shares.js", "worker.js")


class _Measured(NamedTuple):
    words: list[str]
    tokens: int
    curve: pd.DataFrame
    halves: Tables  # by band and half


def own_text_box(corpus: Corpus, name: str, seed: int = 0, *, caption: str) -> None:
    """The curves of ``by_distance`` for a corpus, beside those of a text that the reader gives."""

    @functools.cache
    def our_text(words: int) -> _Measured:
        return _measured(corpus, words, seed)

    def own_text(words: int, distance: str, file: str = "") -> tuple[Part, ...]:
        ours = our_text(words)
        if not file:
            return *two_shares({name: ours.curve}), *_pairs(name, ours, distance)
        try:
            text = cached(read_corpus)(file.strip("\"'"))  # a file manager copies it in quotes
            theirs = _measured(text, words, seed)
        except InputError as error:
            return *two_shares({name: ours.curve}), sentence(str(error))
        panels = two_shares({name: ours.curve, "your text": theirs.curve})
        return *panels, *_pairs("your text", theirs, distance)

    def carried() -> str:
        about = {"bands": BANDS, "seed": seed}
        return data_element("own_text", about, [{"worker": static(*WORKER)}])

    controls = {
        "words": show.choice("commonest words", SIZES),
        "distance": show.choice("list the pairs at distance", NAMES),
    }
    if not building():
        controls = {"file": Slider("your file", [""], 0, False, typed=True)} | controls
    alt = "Two panels of curves, which start high for neighbours and fall with distance."
    present(own_text, controls, caption, alt, carried=carried)


def _measured(text: Corpus, words: int, seed: int) -> _Measured:
    curve, halves = cached(_curve_and_halves)(text, words, seed)
    return _Measured(text.words, text.n_tokens, curve, halves)


def _curve_and_halves(text: Corpus, words: int, seed: int) -> tuple[pd.DataFrame, Tables]:
    tables = band_tables(text, BANDS, words, seed)
    return shares_by_band(tables), tables.sum(axis=2)


def _pairs(name: str, text: _Measured, distance: str) -> list[Html]:
    """Sentences that name the pairs behind one band's two shares."""
    band, words = NAMES.index(distance), text.words
    place = f"In {name} ({text.tokens:,} words), at distance {distance}"
    if pd.isna(text.curve["negative"][band]):
        return [sentence(f"{place}, there is too little text to tell a pattern from noise.")]
    halves = text.halves[band]
    counts = halves.sum(axis=0)
    # Where a share may be 0, its largest terms may be noise.
    sure = text.curve.loc[band, ["negative_low", "order_low"]] > 0
    attracting = attracting_opposites(halves) if sure["negative_low"] else []
    ordered = one_way_pairs(halves, 3) if sure["order_low"] else []
    opposites = [f"{words[i]} + {words[j]}" for i, j in attracting]
    one_way = [f"“{words[i]} {words[j]}” {counts[i, j]:,} to {counts[j, i]:,}" for i, j in ordered]
    return [
        sentence(f"{place}, opposites that attract: {', '.join(opposites) or UNSURE}."),
        sentence(f"Pairs that prefer one order: {'; '.join(one_way) or UNSURE}."),
    ]
