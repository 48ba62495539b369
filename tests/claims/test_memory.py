import numpy as np
import pandas as pd
import pytest

import helpers as h
from helpers.claims.memory import LAGS, late_drop_around_a_fixed_topic, step_of, topic_memory


def test_the_step_of_a_walk_is_recovered():
    text, _ = h.simulate(60, 10, 1_000_000, step=0.1, chain_length=10_000)
    memory, rates = topic_memory(text)
    assert step_of(rates.loc["early", "value"]) == pytest.approx(0.1, rel=0.15)
    expected = (1 - 0.1**2 / 2) ** (np.array(LAGS) - 8)
    assert memory["value"].to_numpy() == pytest.approx(expected, abs=0.07)


def test_short_documents_give_nan():
    memory, rates = topic_memory(h.read_corpus([list("abcab")], min_count=1))
    assert memory.isna().all(axis=None) and rates.isna().all(axis=None)


def test_a_walk_around_a_fixed_topic_predicts_its_own_late_drop():
    memory = pd.DataFrame({"value": 2 * 0.99 ** np.array(LAGS) + 0.3})
    drop = memory["value"][4] - memory["value"][6]
    assert late_drop_around_a_fixed_topic(memory) == pytest.approx(drop)
    assert np.isnan(late_drop_around_a_fixed_topic(-memory))
