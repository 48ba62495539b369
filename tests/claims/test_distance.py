import numpy as np
import pytest

import helpers as h
from helpers.claims.distance import centred, negative_share
from helpers.text.corpus import Corpus

SHARES = ["negative", "order"]


def corpus_of(documents, n_words):
    ids = np.concatenate(documents).astype(np.int32)
    starts = np.cumsum([0, *map(len, documents[:-1])])
    counts = np.bincount(ids, minlength=n_words)
    return Corpus([f"w{k}" for k in range(n_words)], counts, len(ids), 1, [ids].__iter__, starts)


def random_words(rng, shape, n_words=100):
    chances = 1 / np.arange(1, n_words + 1)
    return rng.choice(n_words, shape, p=chances / chances.sum())


def planted_chain(n_words=12):
    """A chain of words with a positive axis, a negative one and a direction; its true shares."""
    axes = np.linalg.qr(centred(np.random.default_rng(0).normal(size=(n_words, n_words))))[0].T
    turn = np.outer(axes[2], axes[3])
    table = 5 * np.outer(axes[0], axes[0]) - 3 * np.outer(axes[1], axes[1]) + 2 * (turn - turn.T)
    moves = np.exp(table) / np.exp(table).sum(axis=1, keepdims=True)
    stationary = np.linalg.matrix_power(moves, 1000)[0]
    joint = stationary[:, None] * moves
    values = np.linalg.eigvalsh(centred(np.log(joint + joint.T)))
    logs = centred(np.log(joint))
    truth = {
        "negative": np.sum(values[values < 0] ** 2) / np.sum(values**2),
        "order": np.sum((logs - logs.T) ** 2) / 4 / np.sum(logs**2),
    }
    return stationary, moves, truth


def written_by(stationary, moves, rng, n_documents=400, length=200):
    words = [rng.choice(len(moves), n_documents, p=stationary)]
    for luck in rng.random((length - 1, n_documents, 1)):
        words.append((luck > moves.cumsum(axis=1)[words[-1], :-1]).sum(axis=1))
    return list(np.transpose(words))


@pytest.mark.parametrize("one_file", [False, True])
def test_planted_shares_are_within_their_intervals_in_about_95_percent_of_trials(one_file):
    stationary, moves, truth = planted_chain()
    rows = []
    for seed in range(200):
        documents = written_by(stationary, moves, np.random.default_rng(seed), 100, 1000)
        corpus = corpus_of([np.concatenate(documents)] if one_file else documents, len(moves))
        rows.append(h.by_distance(corpus, [(1, 1)], seed=seed).iloc[0])
    for share in SHARES:
        covered = [row[f"{share}_low"] <= truth[share] <= row[f"{share}_high"] for row in rows]
        assert 0.9 <= np.mean(covered) <= 0.99, (share, np.mean(covered))


def test_noise_is_not_taken_for_negative_axes():
    rng = np.random.default_rng(0)
    u, v = np.linalg.qr(rng.normal(size=(300, 2)))[0].T
    noise = rng.normal(size=(2, 300, 300)) / np.sqrt(2)
    first, second = 100 * np.outer(u, u) - 50 * np.outer(v, v) + noise + noise.swapaxes(1, 2)
    assert negative_share(first, first) > 0.45
    assert negative_share(first, second) == pytest.approx(0.2, abs=0.03)


def test_model_text_has_no_negative_share_at_even_distances_even_if_its_steps_reverse():
    text, _ = h.simulate(40, 5, 400_000, step=1.95, chain_length=5000)
    curve = h.by_distance(text, [(k, k) for k in (1, 2, 3, 4)]).set_index("nearest")
    assert (curve.loc[[1, 3], "negative_low"] > 0.8).all()
    assert (curve.loc[[2, 4], "negative_high"] < 0.03).all()
    assert (curve["order_high"] < 0.02).all()


@pytest.mark.parametrize("n_tokens", [5_000, 50_000, 500_000])
def test_shuffled_text_gives_no_finding(n_tokens):
    for seed in range(5):
        text = corpus_of([random_words(np.random.default_rng(seed), n_tokens)], 100)
        curve = h.by_distance(text.shuffled(seed), seed=seed)
        assert curve[SHARES].isna().all(axis=None)
        assert (curve["signal_low"] == 0).all()


@pytest.mark.parametrize("copies", [2, 5])
@pytest.mark.parametrize("shape", [(1, 60_000), (300, 200), (6000, 10)])
@pytest.mark.parametrize("joined", [False, True])
def test_random_text_saved_again_gives_no_finding(copies, shape, joined):
    documents = list(random_words(np.random.default_rng(0), shape)) * copies
    text = corpus_of([np.concatenate(documents)] if joined else documents, 100)
    curve = h.by_distance(text, [(1, 1), (2, 2), (5, 8)])
    assert curve[SHARES].isna().all(axis=None)
    assert (curve["signal_low"] == 0).all()


def test_passages_shared_between_documents_give_no_finding():
    rng = np.random.default_rng(0)
    passages = random_words(rng, (300, 80))
    documents = [np.insert(random_words(rng, 200), 70, passages[k % 300]) for k in range(1200)]
    curve = h.by_distance(corpus_of(documents, 100), [(1, 1), (5, 8)])
    assert curve[SHARES].isna().all(axis=None)
    assert (curve["signal_low"] == 0).all()


def test_copies_do_not_narrow_an_interval():
    stationary, moves, _ = planted_chain()
    documents = written_by(stationary, moves, np.random.default_rng(0))
    once, tenfold = (
        h.by_distance(corpus_of(text, len(moves)), [(1, 1)]).iloc[0]
        for text in (documents, documents * 10)
    )
    widths = [row["order_high"] - row["order_low"] for row in (once, tenfold)]
    assert widths[1] == pytest.approx(widths[0], rel=0.05)


def test_a_band_that_few_documents_reach_is_nan():
    stationary, moves, _ = planted_chain()
    rng = np.random.default_rng(0)
    documents = written_by(stationary, moves, rng) + written_by(stationary, moves, rng, 3, 400)
    curve = h.by_distance(corpus_of(documents, len(moves)), [(1, 1), (300, 307), (900, 900)])
    assert curve["pairs"].tolist() == [400 * 199 + 3 * 399, 3 * sum(range(93, 101)), 0]
    assert curve.iloc[0].notna().all()
    assert curve.iloc[1:, 3:].isna().all(axis=None)


@pytest.mark.parametrize("words", [["a"], ["a"] * 5000, list("ab") * 5000])
def test_a_text_with_nothing_to_split_gives_no_share(words):
    assert h.by_distance(h.read_corpus([words], min_count=1))[SHARES].isna().all(axis=None)


def test_leaving_out_the_intervals_changes_no_value():
    text, _ = h.simulate(30, 5, 50_000)
    full, quick = (h.by_distance(text, [(1, 2)], intervals=flag) for flag in (True, False))
    assert quick.dropna(axis=1).equals(full[["nearest", "farthest", "pairs", *SHARES, "signal"]])
