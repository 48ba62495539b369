import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import helpers as h
from helpers.model.grammar import Chain, _expected_counts
from helpers.model.pairs import Symbols, with_margins
from helpers.model.planting import planted_model, recovery, with_false_topics
from helpers.model.topics import Topics
from helpers.text.corpus import GAP, STOP, Corpus


@pytest.fixture(scope="module")
def truth():
    return planted_model()


@pytest.fixture(scope="module")
def text(truth):
    return truth.sample(400_000, seed=1)


@pytest.fixture(scope="module")
def model(text):
    return h.fit_model(text, classes=6, dim=4)


def arrays(model):
    return [*model.topics, *model.chain, model.stops, model.lengths]


def test_a_planted_model_is_recovered(truth, model):
    found = recovery(truth, model)
    assert found["words in the right class"] == 1
    assert found["worst error of a move's chance"] < 0.05
    assert found["correlation of the scalar products"] > 0.9
    assert 0.7 < found["slope of the scalar products"] < 1.1  # classes weaken the written topic
    assert found["error of the share kept"] < 0.1
    assert found["error of the persistence"] < 0.01
    assert model.chain.shares @ model.stops @ model.chain.shares == pytest.approx(0.05, abs=0.005)


def test_another_model_is_not_taken_for_the_planted_one(model):
    found = recovery(planted_model(seed=1), model)
    assert found["worst error of a move's chance"] > 0.05
    assert abs(found["correlation of the scalar products"]) < 0.2


def test_the_same_seed_gives_the_same_bits_on_any_threads(text, model):
    with threadpool_limits(2):
        again = h.fit_model(text, classes=6, dim=4)
    assert all(map(np.array_equal, arrays(model), arrays(again)))
    assert not np.array_equal(model.chain.says, h.fit_model(text, 6, 4, seed=1).chain.says)
    assert np.array_equal(model.sample(5000, 3).ids(), again.sample(5000, 3).ids())
    assert not np.array_equal(model.sample(5000, 3).ids(), model.sample(5000, 4).ids())


def test_one_class_is_the_topic_model_alone(text, model):
    alone = h.fit_model(text, classes=1, dim=4)
    assert np.array_equal(alone.topics.vectors, model.topics.vectors)
    frequencies = text.word_counts / text.n_tokens
    assert np.allclose(alone.chain.pairs(1)[:-1, :-1], np.outer(frequencies, frequencies))


def test_a_sample_is_a_corpus_with_documents_that_the_tests_accept(model):
    sample = model.sample(200_500)
    ids = sample.ids()
    assert sample.n_tokens == np.sum(ids != STOP) == 200_500
    assert np.array_equal(sample.document_starts, np.arange(0, 200_500, 1000))
    assert np.array_equal(sample.word_counts, np.bincount(ids[ids >= 0]))
    assert (np.diff(sample.word_counts) <= 0).all() and GAP in ids
    assert all(block[-1] == STOP for block in sample.blocks())

    neighbours = np.sum((ids[:-1] >= 0) & (ids[1:] >= 0))
    assert h.count_pairs(sample).total == 2 * neighbours
    near, far = h.by_distance(sample, [(2, 2), (33, 40)], intervals=False)["negative"]
    assert near > 0.2 and far < 0.05
    assert "200,500" in str(h.audit(sample))


def test_text_without_a_topic_has_the_pairs_of_its_chain(truth):
    still = truth._replace(topics=truth.topics._replace(vectors=0 * truth.topics.vectors))
    written = Symbols(still.sample(300_000).select(truth.words))
    for distance in 1, 3:
        seen = written.pairs(distance, distance)
        expected = seen.sum() * truth.chain.pairs(distance)
        assert np.mean((seen - expected) ** 2 / expected) == pytest.approx(1, abs=0.06)


@pytest.mark.parametrize("distance", [20, 100, 5000])
def test_text_without_classes_has_the_pmi_of_its_topics(distance):
    # Two rare words leave the partition function nearly constant. The documents span passages.
    topics = Topics(np.array([[0.5], [-0.5], [0]]), kept=0.3, persistence=0.98)
    chain = Chain(np.ones(1), np.ones((1, 1)), np.array([[0.05, 0.05, 0.9]]))
    plain = planted_model()._replace(
        words=["a", "b"], topics=topics, chain=chain, stops=np.zeros((1, 1)), lengths=[6000]
    )
    text = Symbols(plain.sample(3_000_000).select(plain.words))
    (aa, ab), (ba, bb) = text.pairs(distance - 8, distance + 8)[:2, :2]
    assert np.log(aa * bb / ab / ba) == pytest.approx(topics.memory(distance), rel=0.2)


def test_pairs_cross_stops_and_gaps_but_not_documents():
    ids = np.array([0, STOP, 1, GAP, STOP, 0, 0, STOP], np.int32)
    text = Symbols(Corpus(["a", "b"], np.array([3, 1]), 5, 1, [ids].__iter__, [0, 3]))
    assert text.pairs(1, 1).tolist() == [[1, 1, 0], [0, 0, 1], [0, 0, 0]]
    assert text.pairs(2, 9).tolist() == [[0, 0, 1], [0, 0, 0], [0, 0, 0]]
    assert text.pairs_across_stops().tolist() == [[0, 1, 0], [0, 0, 0], [0, 0, 0]]


def test_a_prediction_takes_a_tables_margins_and_keeps_its_odds():
    ratios, table = np.array([[4.0, 1], [1, 1]]), np.array([[1.0, 9], [20, 5]])
    fitted = with_margins(ratios, table)
    assert np.allclose([fitted.sum(0), fitted.sum(1)], [table.sum(0), table.sum(1)])
    assert fitted[0, 0] * fitted[1, 1] / fitted[0, 1] / fitted[1, 0] == pytest.approx(4)


def test_expected_counts_are_those_of_summing_over_every_path():
    rng = np.random.default_rng(0)
    shares, moves, says = (rng.dirichlet(np.ones(n), rows) for n, rows in [(3, 1), (3, 3), (4, 3)])
    table = rng.poisson(5, (4, 4)).astype(float)
    paths = np.einsum("a,ab,bc,av,cw->abcvw", shares[0], moves, moves, says, says)
    paths *= table / paths.sum(axis=(0, 1, 2))
    _, moved, said = _expected_counts(Chain(shares[0], moves, says), [0 * table, table])
    assert np.allclose(moved, np.einsum("abcvw->ab", paths) + np.einsum("abcvw->bc", paths))
    assert np.allclose(said, np.einsum("abcvw->av", paths) + np.einsum("abcvw->cw", paths))


def test_a_chain_that_goes_either_way_obeys_the_even_distance_theorem(truth):
    directed, reversible = truth.chain.pairs(2), truth.chain.either_way().pairs(2)
    assert np.linalg.eigvalsh(directed + directed.T)[0] < -1e-3
    assert np.allclose(reversible, reversible.T) and np.linalg.eigvalsh(reversible)[0] > -1e-12
    neighbours = truth.chain.pairs(1)
    assert np.allclose(truth.chain.either_way().pairs(1), (neighbours + neighbours.T) / 2)


def test_false_topics_give_every_word_anothers_vector(text, model):
    true, false = model.topics.vectors, with_false_topics(model, text).topics.vectors
    assert (true != false).any(axis=1)[:-1].all()
    assert np.array_equal(np.sort(true, axis=0), np.sort(false, axis=0))


def test_class_words_lists_the_classes_commonest_first(truth, model):
    classes = model.class_words(3)
    assert classes["share"].is_monotonic_decreasing
    planted = [{int(word[1:]) % 6 for word in row.split(", ")} for row in classes["words"]]
    for now, following in enumerate(classes["next"]):
        assert {(k + 1) % 6 for k in planted[now]} == planted[following]


@pytest.mark.parametrize("words", ["abracadabra" * 3, "a" * 30, "ab" * 5])
def test_a_tiny_text_with_more_classes_than_words_still_fits(words):
    tiny = h.fit_model(h.read_corpus([list(words)], min_count=1), classes=8)
    assert all(np.isfinite(part).all() for part in arrays(tiny))
    assert set(tiny.sample(500).words) == set(words)
    assert tiny.sample(1).n_tokens == 1


@pytest.mark.parametrize(
    "bad",
    [
        {"classes": 0},
        {"classes": 2.5},
        {"classes": 10**6},
        {"dim": 0},
        {"dim": "50"},
        {"words": 1},
        {"words": 10**6},
        {"seed": -1},
        {"seed": None},
    ],
)
def test_a_bad_argument_is_named(text, bad):
    with pytest.raises(h.InputError, match=next(iter(bad))):
        h.fit_model(text, **bad)


def test_what_cannot_be_fitted_or_written_is_refused(text, model):
    with pytest.raises(h.InputError, match="text itself"):
        h.fit_model(h.count_pairs(text))
    ids = np.tile(np.array([0, 1, STOP], np.int32), 50)
    short = Corpus(["a", "b"], np.array([50, 50]), 100, 1, [ids].__iter__, np.arange(0, 100, 2))
    with pytest.raises(h.InputError, match="longer documents"):
        h.fit_model(short)
    for n_tokens, cause in [(0, "n_tokens"), (1.5, "n_tokens"), (10**10, "fewer tokens")]:
        with pytest.raises(h.InputError, match=cause):
            model.sample(n_tokens)
