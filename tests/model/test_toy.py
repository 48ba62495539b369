import numpy as np
import pytest
from scipy.special import softmax

from helpers.model.toy import globe_words, inflected_words, talk


def test_talk_follows_eq_1_along_its_path():
    vectors = globe_words(length=5)
    np.testing.assert_allclose(np.linalg.norm(vectors.array, axis=1), 5)
    path, chances, words = talk(vectors, 0.5, 2000)
    np.testing.assert_allclose(np.linalg.norm(np.diff(path, axis=0), axis=1), 0.5)
    np.testing.assert_allclose(chances, softmax(path @ vectors.array.T, axis=1))
    chosen = chances[np.arange(2000), [vectors.index[word] for word in words]]
    assert chosen.mean() == pytest.approx((chances**2).sum(axis=1).mean(), abs=0.015)


@pytest.mark.parametrize("irregularity", [0, 0.5])
def test_offsets_differ_by_the_irregular_parts_alone(irregularity):
    vectors, pairs = inflected_words(irregularity)
    offsets = np.array([vectors[b] - vectors[a] for a, b in pairs])
    wanted = 2 * irregularity**2 / (1 + irregularity**2)
    assert offsets.var(axis=0).mean() == pytest.approx(wanted, rel=0.1, abs=1e-12)
    assert np.mean(vectors.array**2) == pytest.approx(1, abs=0.1)
