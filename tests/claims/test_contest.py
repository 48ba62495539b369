import numpy as np
import pandas as pd
import pytest

import helpers as h
from helpers.claims import contest, geometry
from helpers.model.controls import with_diagonal
from helpers.text.counts import smoothed_pmi

N = 40
V = np.random.default_rng(0).normal(0, 0.4, (80, 3))


def rms(table):
    return np.sqrt(np.mean(table**2))


def drawn_halves(pmi, expected=200):
    return [contest.drawn(pmi, expected, seed) for seed in (0, 1)]


def split(sentences):
    return contest.halves(h.read_corpus(sentences, min_count=1), 20)


def fits_of(sentences):
    return geometry.predictions(h.count_pairs(split(sentences)[0]), 4, 8)


def test_rewriting_the_held_out_half_changes_no_fit():
    ids = np.random.default_rng(0).integers(30, size=(300, 8))
    text = [[f"s{k}", *(f"w{i}" for i in row)] for k, row in enumerate(ids)]
    corpus = h.read_corpus(text, min_count=1)
    held = {corpus.words[i] for i in np.flatnonzero(corpus.half(1).word_counts)}
    flood = ["new", "w29", "w0"] * 7  # would head the vocabulary, if it had a say
    other_test = [flood if sentence[0] in held else sentence for sentence in text]
    other_training = [sentence if sentence[0] in held else sentence[:5] for sentence in text]

    assert split(text)[0].words == split(other_test)[0].words
    assert not np.array_equal(split(text)[1].word_counts, split(other_test)[1].word_counts)
    before, same, different = fits_of(text), fits_of(other_test), fits_of(other_training)
    for name, fit in before.items():
        assert np.array_equal(fit, same[name])
        assert not np.allclose(fit, different[name])


def test_a_word_seen_once_in_training_is_kept_and_one_never_seen_there_is_not():
    corpus = h.read_corpus([[f"w{k}"] for k in range(20)], min_count=1)
    seen = {corpus.words[i] for i in corpus.half(0).ids() if i >= 0}
    assert set(contest.halves(corpus, 20)[0].words) == seen < set(corpus.words)


def test_the_halves_share_out_every_pair():
    corpus = h.simulate(N, 3, 5_000)[0]
    parts = [h.count_pairs(half) for half in contest.halves(corpus, N)]
    order = [corpus.words.index(word) for word in parts[0].words]
    whole = h.count_pairs(corpus).to_dense()[np.ix_(order, order)]
    assert np.array_equal(parts[0].to_dense() + parts[1].to_dense(), whole)


def test_a_resample_scores_as_a_table_that_repeats_the_drawn_words():
    miss = np.random.default_rng(1).normal(size=(N, N))
    picked = np.repeat(np.arange(N), contest.resamples(N, 0)[1])
    no_copy = (picked != picked[:, None]) | np.eye(N, dtype=bool)
    errors = contest.resampled_errors({"fit": miss}, np.ones((N, N), bool), 0)["fit"]
    assert errors[0] == pytest.approx(rms(miss))
    assert errors[1] == pytest.approx(rms(miss[np.ix_(picked, picked)][no_copy]))


def test_counting_noise_is_the_error_of_an_oracle_which_no_fit_beats():
    halves = [contest.drawn(V @ V.T, 200, seed) for seed in range(100)]
    first, second, *others = map(smoothed_pmi, halves)
    oracle = rms(np.mean(others, axis=0) - second)
    error = contest.held_out_errors(halves[0], halves[1], 4, 20).loc["all", 0]
    assert error["counting noise"] == pytest.approx(oracle, rel=0.05)
    assert oracle < error.drop("counting noise").min()
    assert error["flat"] < 1.15 * oracle
    assert error["constant"] == pytest.approx(rms(first.mean() - second))


def test_pmi_off_the_diagonal_does_not_read_it():
    counts, other = drawn_halves(V @ V.T)
    changed = with_diagonal(counts, other.with_table(50 * other.lower))
    assert np.allclose(contest.pmi_off_diagonal(counts), contest.pmi_off_diagonal(changed))


@pytest.mark.parametrize("diagonal", [True, False])
def test_only_negative_axes_gain_on_a_planted_one(diagonal):
    halves = drawn_halves(V * [1, 1, -1] @ V.T)
    gain = contest.gains(contest.geometry_errors(*halves, 4, diagonal=diagonal)).loc[0]
    assert gain["negative axes"] > 0.9
    assert gain["hyperbolic"] < 0.1


def test_a_net_gain_loses_the_larger_gain_of_a_control_and_is_never_raised():
    gains = {"real": [0.5, 0.5], "model": [0.1, -0.3], "shuffled": [0.2, -0.1]}
    draws = {(text, 2): pd.DataFrame([row] * 3, columns=["a", "b"]) for text, row in gains.items()}
    net = contest.net_gains(draws)
    assert list(net.index) == [("real", 2, "a"), ("real", 2, "b")]
    assert net["value"].tolist() == pytest.approx([0.3, 0.5])


def test_smoothing_x_alone_fakes_a_negative_axis_which_biases_remove():
    p = 1 / np.arange(1, 81) ** 1.5
    halves = drawn_halves(np.zeros((80, 80)), 2000 * np.outer(p, p))
    faked, cured = (contest.change_by_negative_axes(*halves, 3, "½ on X", b) for b in (False, True))
    assert faked[0] == 0
    assert faked.min() < -0.2
    assert cured.min() > -0.05
