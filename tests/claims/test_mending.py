from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import xlogy

import helpers as h
from helpers.claims import mending
from helpers.model.controls import with_phrases
from helpers.model.planting import planted_model, with_false_topics

BANDS = [(1, 1), (2, 2), (33, 40)]


@pytest.fixture(scope="module")
def texts():
    return mending.halves(planted_model().sample(600_000))


@pytest.fixture(scope="module")
def model(texts):
    return h.fit_model(texts[0], classes=6, dim=4)


def test_the_halves_share_out_the_documents_and_one_document_is_cut_into_blocks(texts):
    assert [len(half.document_starts) for half in texts] == [300, 300]
    single = replace(texts[0], document_starts=[0])
    first, second = mending.halves(single, words=30)
    assert len(first.document_starts) == len(second.document_starts) == 75
    assert first.words == second.words and len(first.words) == 30
    whole = single.select(first.words).word_counts
    assert np.array_equal(first.word_counts + second.word_counts, whole)


def test_the_right_model_explains_what_noise_allows_with_grammar_near_and_topic_far(texts, model):
    shares = mending.explained(model, texts[1], BANDS)["value"].unstack()
    assert shares.loc["both", "1"] == pytest.approx(shares.loc["noise allows", "1"], abs=0.02)
    assert shares.loc["grammar", "1"] > 0.8 and shares.loc["topic", "1"] < 0.1
    assert abs(shares.loc["grammar", "33–40"]) < 0.01 and shares.loc["topic", "33–40"] > 0.3


def test_classes_gain_nothing_on_shuffled_text(texts):
    training, held_out = (half.shuffled() for half in texts)
    shares = mending.explained(h.fit_model(training, classes=6, dim=4), held_out, BANDS)
    assert (shares.xs("grammar")["low"] < 1e-4).all()
    assert (shares.xs("both")["value"] < shares.xs("topic")["value"] + 0.002).all()


def test_a_text_is_scored_by_its_words_and_not_by_their_ids(texts, model):
    renumbered = texts[1].select(texts[1].words[::-1])
    scores = [mending.explained(model, text, BANDS[:1]) for text in (texts[1], renumbered)]
    pd.testing.assert_frame_equal(*scores)


def test_a_band_longer_than_the_documents_has_no_score(texts, model):
    assert mending.explained(model, texts[1], [(2000, 2000)]).isna().all(axis=None)


@pytest.mark.parametrize("mean", [0.01, 1, 30, 1e4])
def test_the_expected_deviance_is_that_of_poisson_draws(mean):
    counts = np.random.default_rng(0).poisson(mean, 1_000_000)
    drawn = 2 * np.mean(xlogy(counts, counts / mean) - counts + mean)
    assert mending.poisson_deviance(np.array([mean])) == pytest.approx(drawn, rel=0.03)


def test_the_law_returns_without_the_chain_unless_there_is_more_than_the_chain(texts, model):
    found = mending.without_grammar(model, texts[1], intervals=False)["value"]
    counted, rest = found["as counted"], found["less the chain"]
    assert counted["violations"] > 50 and rest["violations"] == 0
    assert counted["explained"] < 0.1 and rest["explained"] > 0.5
    assert 0.7 < rest["slope"] < 1.3

    phrases = mending.without_grammar(model, with_phrases(texts[1], 0.1), intervals=False)
    assert phrases["value"]["less the chain", "violations"] > 0
    assert phrases["value"]["less the chain", "explained"] < 0.2

    false = mending.without_grammar(with_false_topics(model, texts[0]), texts[1], intervals=False)
    assert false["value"]["less the chain", "slope"] < 0.3


def test_violations_against_chance_are_those_of_psd_violations(texts):
    counts = h.count_pairs(texts[1])
    seen = counts.to_dense().astype(float)
    expected = np.outer(seen.sum(axis=0), seen.sum(axis=0)) / seen.sum()
    assert mending._violations(seen, expected) == np.sum(h.psd_violations(counts)["z"] > 5) > 0


def test_the_chain_predicts_the_negative_axes_and_the_topic_does_not(texts, model):
    overlaps = mending.negative_axes(model, *texts, axes=2)["value"]
    assert overlaps["both", "1"] > 0.8 and overlaps["topic", "1"] < 0.2


def test_a_fit_to_a_planted_text_writes_its_curve(texts, model):
    real = mending.curve(texts[1], intervals=False)
    gaps = mending.gaps(real, mending.written_curve(model, texts[1].n_tokens))["value"]
    assert real["negative"]["2"] > 0.2
    assert gaps[["1", "2", "3–4", "33–40"]].abs().max(skipna=False) < 0.08


def test_a_gaps_interval_combines_the_two_facing_ends():
    columns = ["negative", "negative_low", "negative_high"]
    real, written = (pd.DataFrame([row], columns=columns) for row in ([50, 45, 53], [40, 36, 52]))
    assert mending.gaps(real, written).iloc[0].tolist() == [-10, -15, 3]
