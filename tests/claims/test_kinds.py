import numpy as np
import pytest
from scipy import sparse

import helpers as h
from helpers.claims.kinds import KINDS, count_kinds, retest_pairs

WORDS = ["many", "several", "depends", "on", "notre", "dame", "lucky", "once"]


@pytest.fixture
def planted():
    """One pair of each kind, and two rare words with like vectors that met only once."""
    lower = np.zeros((8, 8), np.int64)
    lower[0, 0], lower[1, 0], lower[3, 2], lower[5, 4], lower[7, 6] = 10_000, 10, 500, 20, 1
    word_counts = np.array([5000, 4000, 500, 500, 20, 20, 1, 1])
    counts = h.Counts(WORDS, word_counts, int(word_counts.sum()), 2, sparse.csr_array(lower))
    array = [[3, 0], [2, 0.1], [1, 0], [0, 1], [1, 1], [2, 2], [0, 1], [0, 1]]
    return counts, h.Vectors(WORDS, np.array(array))


def test_the_planted_pairs_are_found_and_the_lucky_one_is_not(planted):
    found = count_kinds(*planted)
    assert found["examples"].to_dict() == {
        "partners": "notre + dame",
        "substitutes": "many + several",
        "acquaintances": "depends + on",
    }
    assert found["per 10,000"].tolist() == pytest.approx([10_000 / 5] * 3)


@pytest.mark.parametrize("name", KINDS)
def test_the_papers_examples_are_of_their_own_kind_alone(name):
    for row in h.paper()[f"table{KINDS[name].table}"]:
        assert [k for k in KINDS if KINDS[k].includes(row["pmi"], row["cosine"])] == [name]


def test_the_count_that_is_due_follows_the_printed_pmi(planted):
    twice_ours = planted[0].pmi("notre", "dame") + np.log(2)
    printed = [
        {"word1": "notre", "word2": "dame", "pmi": twice_ours},
        {"word1": "notre", "word2": "absent", "pmi": 1},
    ]
    measured = retest_pairs(*planted, printed)
    assert measured.iloc[0][["due", "count", "cosine"]].tolist() == pytest.approx([40, 20, 1])
    assert measured.iloc[1].isna().all()
