import numpy as np
import pytest

from helpers.publish.questions import question


def test_the_range_of_a_number_is_whatever_the_check_accepts():
    asked = question(np.float64(-2), lambda given: 0.4 < given / -2 < 2.5)
    assert (asked["low"], asked["high"]) == pytest.approx((-5, -0.8), abs=1e-12)
    asked = question(7, lambda given: given == 7)
    assert asked["low"] == asked["high"] == 7


@pytest.mark.parametrize("right", [np.nan, np.arange(3), abs, {1, 2}])
def test_other_answers_are_left_to_the_notebook(right):
    assert question(right, lambda _: True) is None
