import numpy as np
import pytest

from helpers.claims.steadiness import steadiness


def test_one_word_in_one_dimension_has_a_known_partition_function():
    z = np.array([0.5, 0.95, 1, 1.05, 3])
    found = steadiness([[1.0]], np.log(z)[:, None])
    assert found["within 10%"] == 3 / 5
    assert found[["low", "high"]].tolist() == pytest.approx([0.1466, 0.9473], abs=1e-4)
    assert found["spread"] == pytest.approx(z.std() / z.mean())
