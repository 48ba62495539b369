"""What releases promised. They wrote the saved files beside this one: never remake those."""

import inspect
import json
import pkgutil
from pathlib import Path

import numpy as np
import pytest

import helpers as h
from helpers.cli import main
from tests.release.promised import names_on_the_api_page

HERE = Path(__file__).parent


def pinned(name):
    return json.loads((HERE / f"{name}.json").read_text("utf-8"))


def each(name):
    return pytest.mark.parametrize(("name", "released"), pinned(name).items(), ids=pinned(name))


@each("names")
def test_every_call_that_worked_still_binds(name, released):
    found = pkgutil.resolve_name(name)
    if released is None:
        assert found is not None
        return
    now = dict(inspect.signature(found).parameters)
    places = list(now)
    for place, (argument, kind, default) in enumerate(released):
        parameter = now.pop(argument)
        if kind == "KEYWORD_ONLY":
            assert parameter.kind.name in (kind, "POSITIONAL_OR_KEYWORD")
        else:
            assert parameter.kind.name == kind
            assert kind == "VAR_KEYWORD" or places[place] == argument
        assert default in (None, repr(parameter.default))
    assert [p for p in now.values() if p.default is p.empty and "VAR" not in p.kind.name] == []


def test_the_pinned_names_are_those_on_the_api_page():
    advice = "Pin them with `python -m tests.release.promised`. A lost name needs an upgrade step."
    assert set(names_on_the_api_page()) == set(pinned("names")), advice


@each("flags")
def test_flags_keep_their_spellings_and_defaults(name, released):
    command, flag = name.split()
    [now] = [p for p in main.commands[command].params if flag in p.opts]
    assert set(released["spellings"]) <= {*now.opts, *now.secondary_opts}
    assert now.required <= released["required"]
    assert released["default"] in (None, now.default)


def test_counts_of_format_1_open():
    """Both files were saved from the tokens a a b é, at window 3."""
    counts = h.load_counts(HERE / "version-1.counts")
    assert (counts.words, counts.n_tokens, counts.window) == (["a", "b", "é"], 4, 3)
    assert counts.word_counts.tolist() == [2, 1, 1]
    assert counts.to_dense().tolist() == [[2, 2, 1], [2, 0, 1], [1, 1, 0]]
    weighted = h.load_counts(HERE / "weighted.counts")
    assert weighted.to_dense().tolist() == [[2, 1.5, 0.5], [1.5, 0, 1], [0.5, 1, 0]]


def test_counts_of_format_2_open():
    """Saved from the sentences "a a" and "b é", for pairs 2 or 3 apart within the document."""
    counts = h.load_counts(HERE / "version-2.counts")
    assert (counts.words, counts.n_tokens, counts.window) == (["a", "b", "é"], 4, 4)
    assert (counts.nearest, counts.within, counts.diagonal) == (2, "document", "once")
    assert counts.to_dense().tolist() == [[0, 1, 2], [1, 0, 0], [2, 0, 0]]


@pytest.mark.parametrize("name", ["saved.vec", "saved.vec.gz"])
def test_saved_vectors_open(name):
    vectors = h.read_vectors(HERE / name)
    assert vectors.words == ["the", "new york", "nan", "é"]
    assert np.array_equal(vectors.array, np.float32([[1, -2.5], [0.1, 3e-7], [0, 1e20], [7, 8]]))


def leaves(value, path=()):
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {k: v for key, part in items for k, v in leaves(part, (*path, key)).items()}


def test_the_audit_keeps_its_keys_and_their_values():
    words = ["new", "york", "times"]
    text = h.read_corpus([words] * 40 + [[word, word] for word in words])
    now = leaves(h.audit(text, h.Vectors(words, [[1, 2], [3, 1], [0, 1]])))
    released = leaves(pinned("audit"))
    assert {key: now[key] for key in released} == pytest.approx(released)
