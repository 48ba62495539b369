import numpy as np
import pytest

import helpers as h
from helpers.claims.corollary import window_intercepts


@pytest.fixture(scope="module")
def text():
    return h.simulate(20, 10, 200_000, scale=0.5, chain_length=23)


@pytest.mark.parametrize("q", [2, 5, 10])
def test_gamma_belongs_to_a_rate_per_window(text, q):
    found = window_intercepts(*text, q)
    assert found["share of all pairs"] == pytest.approx(0, abs=0.03)
    assert found["per window"] == pytest.approx(np.log(q * (q - 1) / 2), abs=0.03)


def test_no_window_crosses_a_sentences_end(text):
    assert np.isfinite(window_intercepts(*text, 23)["per window"])
    with pytest.raises(h.InputError, match="24 words"):
        window_intercepts(*text, 24)
