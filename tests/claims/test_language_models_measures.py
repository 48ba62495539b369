import numpy as np
import pytest

import helpers as h
from helpers.claims import language_models
from helpers.vectors.hidden import passages


@pytest.fixture(scope="module")
def model():
    return h.simulate(100, 10, 300_000)


@pytest.fixture(scope="module")
def walk(model):
    return language_models.walking_states(model[1], 0.2)


def test_a_walks_step_and_memory_are_recovered_and_shuffling_loses_them(walk):
    value = language_models.measure_states(walk)["value"]
    assert value["first", "real", "as stored"] == pytest.approx(0.2, rel=0.01)
    assert value["early", "real", "as stored"] == pytest.approx(0.2, rel=0.15)
    assert value["memory 8", "real", "as stored"] == pytest.approx(0.98**8, abs=0.02)
    assert abs(value["memory 1", "shuffled", "centred"]) < 0.05


def test_a_shift_of_every_word_spreads_z_only_at_the_stored_origin(walk):
    shifted = walk._replace(matrix=walk.matrix + np.float32(5))
    before, after = (language_models.measure_states(s)["value"] for s in (walk, shifted))
    for origin in "centred", "fitted":
        key = "spread", "visited", origin
        assert after[key] == pytest.approx(before[key], rel=1e-3)
    unit = "spread", "random, length 1", "as stored"
    assert after[unit] == pytest.approx(5, rel=0.1)  # ⟨μ, c⟩ has the spread ‖μ‖ / √d


def test_the_bound_is_chapter_4s(walk):
    lengths = np.random.default_rng(0).uniform(1, 2, (*walk.real.shape[:2], 1))
    found = language_models.measure_states(walk._replace(real=walk.real * lengths))["value"]
    R, eta, LR, bound = (found[k, "visited", "centred"] for k in ("R", "η", "LR", "log(1 + Δ_η)"))
    assert (R, eta) == pytest.approx((1.05, 0.9), abs=0.02)
    assert bound == pytest.approx(np.log1p(h.delta(R, eta, LR / R, 10)))


def test_the_fitted_origin_finds_a_planted_shift_and_gains_nothing_from_noise():
    rng = np.random.default_rng(0)
    states, shift = rng.normal(size=(12, 20, 50)), rng.normal(size=50)
    flat, found = language_models.flattened(states @ shift, states)
    assert found == pytest.approx(shift, abs=0.1)
    assert flat.std() < 0.03 * (states @ shift).std()
    noise = rng.normal(size=(12, 20))
    assert language_models.flattened(noise, states)[0].std() > noise.std()


def test_true_vectors_obey_the_law_beyond_frequency_at_any_origin(model):
    corpus, truth = model
    shifted = h.Vectors(truth.words, truth.array + 1)
    score = language_models.measure_laws(shifted, corpus)["value"]["beyond frequency"]
    assert score["real, q = 10", "centred"] > 0.8
    assert score["real, q = 10", "as stored"] == pytest.approx(
        score["real, q = 10", "centred"], abs=1e-3
    )
    assert abs(score["shuffled, q = 10", "centred"]) < 0.1


def test_a_passage_is_words_and_full_stops():
    corpus = h.read_corpus([["a", "b"], ["b", "rare", "a"]], min_count=2)
    assert passages(corpus)[0] == " a b. b a."
