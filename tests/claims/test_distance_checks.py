import numpy as np
import pytest

import helpers as h
from helpers.claims import distance_checks as checks
from helpers.claims.distance import centred

N = 60
AXES = np.linalg.qr(centred(np.random.default_rng(0).normal(size=(N, N))))[0].T
LIKE, UNLIKE = 4 * np.outer(AXES[0], AXES[0]), -2 * np.outer(AXES[1], AXES[1])


def drawn(pmi, seed=0):
    return np.random.default_rng(seed).poisson(2000 * np.exp(pmi), (2, 10, N, N))


def test_the_unpredicted_share_is_the_negative_part():
    assert checks.unpredicted_share(drawn(LIKE + UNLIKE))[0] == pytest.approx(0.2, abs=0.02)


def test_a_negative_diagonal_alone_leaves_no_share_without_it():
    topics = 20 * np.outer(AXES[0], AXES[0])
    assert checks.share_without_diagonal(drawn(topics - 3 * np.eye(N)))[0] < 0.05
    assert checks.share_without_diagonal(drawn(LIKE + UNLIKE))[0] == pytest.approx(0.2, abs=0.03)


def test_a_plant_is_read_back_where_noise_is_slight():
    assert checks.planted_share(drawn(LIKE), axes=2, seed=1)[0] == pytest.approx(0.25, abs=0.03)


def test_the_net_share_sees_what_a_common_part_swamps():
    common = 20 * np.outer(AXES[2], AXES[2])
    found = checks.net_share(drawn(common + LIKE + UNLIKE), drawn(common, seed=1))
    assert found[0] == pytest.approx(0.2, abs=0.02)


def test_the_error_of_one_phrase_is_a_quarter_of_its_gap():
    phrase = np.zeros((N, N))
    phrase[0, 1] = phrase[1, 0] = 2
    assert checks.held_out_error(drawn(phrase))[0] == pytest.approx(1, abs=0.02)
    assert checks.held_out_error(drawn(LIKE + np.eye(N))).tolist() == [0, 0, 0]


def test_vectors_score_on_scalar_products_and_not_on_noise():
    assert checks.held_out_score(drawn(10 * LIKE), dim=5)[1] > 0.8
    assert abs(checks.held_out_score(drawn(0 * LIKE), dim=5)[0]) < 0.1


def test_boilerplate_goes_whatever_its_numerals():
    stock = [["the", "town", "had", str(size), "people"] for size in (10, 20, 30)]
    others = [["the", "town", "grew"]] * 2 + [["it", "grew"]] * 3
    text = checks.without_boilerplate(h.read_corpus(stock + others, min_count=1))
    left = [text.words[word] for word in text.ids() if word >= 0]
    assert left == [word for sentence in others for word in sentence]
