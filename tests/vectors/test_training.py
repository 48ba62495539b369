import itertools

import numpy as np
import pytest
from scipy import sparse

import helpers as h
from benchmarks.judge import WEIGHT, loss
from helpers.vectors.schedule import rounds_of, rows_of
from helpers.vectors.training import WEIGHTS, Descent, sn_epochs

EVERY_TRAINER = pytest.mark.parametrize("train", [h.train_sn, h.train_glove])
EVERY_OPTIMIZER = pytest.mark.parametrize("optimizer", ["adagrad", "fast"])


@pytest.mark.parametrize("both_orders", [False, True])
def test_rounds_hold_every_pair_once_and_never_share_a_word(small_model, both_orders):
    counts = small_model[0]
    rows, size = rows_of(len(counts.words))
    table = np.zeros((size, size))
    for blocks in rounds_of(counts, lambda x: x, both_orders, np.random.default_rng(0)):
        touched = [{*block["i"], *block["j"]} for block in blocks]
        assert not any(a & b for a, b in itertools.combinations(touched, 2))
        for block in blocks:
            np.add.at(table, (block["i"], block["j"] % size), block["f"])
    table = table if both_orders else table + table.T
    assert np.array_equal(table[np.ix_(rows, rows)], counts.to_dense())


@EVERY_OPTIMIZER
def test_sn_recovers_planted_scalar_products(optimizer):
    planted = np.random.default_rng(0).normal(0, 0.5, (40, 4))
    X = np.exp(((planted[:, None] + planted) ** 2).sum(axis=2) + 5).round().astype(np.int64)
    counts = h.Counts(list(map(str, range(40))), X.sum(1), 1, 2, sparse.csr_array(np.tril(X)))
    found = h.train_sn(counts, 4, epochs=1500, optimizer=optimizer).array
    np.testing.assert_allclose(found @ found.T, planted @ planted.T, atol=0.05)


@EVERY_OPTIMIZER
@pytest.mark.parametrize("objective", ["sn", "glove"])
def test_the_reported_loss_is_the_objective(small_model, objective, optimizer):
    counts = small_model[0]
    descent = Descent(objective, counts, 3, 0, optimizer, None, WEIGHT[objective])
    losses = list(itertools.islice(descent.epochs(), 400))
    assert losses[-1] < losses[0] / 2
    assert losses[-1] == pytest.approx(loss(objective, counts, descent.fit()), rel=0.1)


@EVERY_TRAINER
@EVERY_OPTIMIZER
def test_the_seed_fixes_the_result(small_model, train, optimizer):
    a, b, c = (train(small_model[0], 5, 3, seed, optimizer) for seed in (1, 1, 2))
    assert (a.array.shape, len(a.losses), a.words) == ((60, 5), 3, small_model[0].words)
    assert np.array_equal(a.array, b.array)
    assert not np.array_equal(a.array, c.array)


def test_weights():
    x = np.array([1.0, 16, 100, 10_000])
    assert WEIGHTS["paper"]["sn"](x).tolist() == [1, 16, 100, 100]
    assert WEIGHTS["paper"]["glove"](x) == pytest.approx([1, 8, 100**0.75, 100])
    assert WEIGHTS["glove"]["sn"](x) == pytest.approx([0.01**0.75, 0.16**0.75, 1, 1])


@EVERY_TRAINER
@EVERY_OPTIMIZER
def test_divergence_names_the_epoch_and_the_rate(small_model, train, optimizer):
    with pytest.raises(h.InputError, match=r"epoch 1 at learning rate 1e\+200"):
        train(small_model[0], 5, optimizer=optimizer, rate=1e200)


@pytest.mark.parametrize(
    "options",
    [
        {"dim": 0},
        {"dim": 10_001},
        {"epochs": 0},
        {"seed": -1},
        {"optimizer": "adam"},
        {"rate": float("nan")},
        {"weight": "none"},
        {"weight": np.negative},
        {"weight": np.zeros_like},
    ],
)
def test_refusals_name_the_option(small_model, options):
    with pytest.raises(h.InputError, match=next(iter(options))):
        h.train_sn(small_model[0], **options)


def test_the_cited_recipe_equals_a_plain_loop_over_the_same_pairs(small_model):
    counts = small_model[0].top(20)
    run, twin = (Descent("sn", counts, 4, 0, "cited", None, "glove") for _ in range(2))
    V, squares, C = twin.table[:, :4].astype(float), np.ones((len(twin.table), 4)), 0.0
    assert 0.11 < abs(V).max() <= 1 / 8
    for r in twin.rng.permutation(len(twin.rounds)):
        for i, j, log_x, f in np.concatenate(twin.rounds[r]).tolist():
            s = V[i] + V[j]
            error = s @ s + C - log_x
            C -= 0.05 * 2 * f * error
            for row in i, j:
                squares[row] += (4 * f * error * s) ** 2
                V[row] -= 0.05 * 4 * f * error * s / np.sqrt(squares[row])
    next(run.epochs())
    assert np.allclose(run.fit().word, V[twin.rows], atol=1e-5)
    assert run.fit().constant == pytest.approx(C, abs=1e-4)


def test_the_cited_recipe_is_for_sn_with_gloves_weight(small_model):
    with pytest.raises(h.InputError, match='weight="glove"'):
        h.train_sn(small_model[0], optimizer="cited")
    with pytest.raises(h.InputError, match="optimizer must be"):
        h.train_glove(small_model[0], optimizer="cited", weight="glove")


def test_the_vectors_after_each_epoch_are_those_of_train_sn():
    counts = h.count_pairs(h.read_corpus([list("abracadabra")] * 10))
    _, *later = itertools.islice(sn_epochs(counts, 4, seed=1), 4)
    for epochs, vectors in enumerate(later, 1):
        assert np.array_equal(vectors.array, h.train_sn(counts, 4, epochs, seed=1).array)
