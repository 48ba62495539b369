from dataclasses import replace

import numpy as np
import pytest

import helpers as h


@pytest.fixture(scope="module")
def planted():
    """Model text in which word 7 often follows word 20, and words 0 and 1 never meet."""
    text, truth = h.simulate(30, 4, 200_000, chain_length=50)
    ids = text.ids().copy()
    after = np.flatnonzero((ids[:-1] == 20) & (ids[1:] >= 0))[::2] + 1
    ids[after] = 7
    ids[1:][(ids[:-1] + ids[1:] == 1) & (ids[1:] >= 0) & (ids[:-1] >= 0)] = -1
    return text.rewritten(ids), truth


def test_a_planted_phrase_and_a_planted_taboo_lead_the_list(planted):
    text, truth = planted
    worst = h.residuals(h.count_pairs(text), truth, text, n=2).sort_values("miss")
    taboo, phrase = worst.itertuples()
    assert ({taboo.word, taboo.other}, taboo.seen) == (set(text.words[:2]), 0)
    assert (phrase.word, phrase.other) == (text.words[20], text.words[7])
    assert phrase.forward > 3 * phrase.backward and phrase.pmi > phrase.fitted + 1


@pytest.mark.parametrize("within", ["sentence", "document"])
@pytest.mark.parametrize(("window", "nearest", "close_gaps"), [(2, 1, False), (9, 4, True)])
def test_the_two_orders_add_up_to_the_count(planted, within, window, nearest, close_gaps):
    text, truth = planted
    blocks = np.array_split(text.ids(), 70)
    text = replace(text, blocks=blocks.__iter__, document_starts=text.document_starts[::3])
    counts = h.count_pairs(text, window, nearest, within, close_gaps=close_gaps)
    worst = h.residuals(counts, truth, text)
    assert (worst["forward"] + worst["backward"]).tolist() == worst["seen"].tolist()
    assert worst["seen"].sum() > 0


def test_the_order_needs_the_text_that_was_counted(planted):
    text, truth = planted
    assert h.residuals(h.count_pairs(text), truth)["forward"].isna().all()
    with pytest.raises(h.InputError, match="made from"):
        h.residuals(h.count_pairs(text), truth, text.first(0.5))
