import numpy as np
import pytest

import helpers as h
from helpers.model.priors import on_sphere
from helpers.theory.extremes import sparse_prior, stationary
from helpers.theory.search import curvatures, find_extreme
from helpers.theory.sinh import g_prime
from helpers.theory.variation import allowed_region


@pytest.mark.parametrize(("highest", "side"), [(False, 1), (True, -1)])
def test_the_search_solves_a_problem_that_owes_nothing_to_the_lemmas(highest, side):
    a, start = on_sphere(2, 8) * [[5], [1]]  # a lies outside the annulus from 2 to 2.5
    end = find_extreme(lambda x: (x - a) ** 2, lambda x: 2 * (x - a), start, 2, 0.5, highest)
    np.testing.assert_allclose(end, side * a / 2, atol=1e-5)


@pytest.mark.parametrize("k", range(1, 6))
def test_curvatures_against_the_closed_form(k):
    point = np.where(np.arange(5) < k, 2 / np.sqrt(k), 0)
    _, up, down = stationary(k, R=2)
    np.testing.assert_allclose(curvatures(g_prime, point), [down] * (k - 1) + [up] * (5 - k), 1e-6)


def test_the_sparse_prior_against_its_three_values():
    psi, slope = sparse_prior(0.1)
    values, chances = np.array([-1, 0, 1]), np.array([0.05, 0.9, 0.05])
    weights = chances * np.exp(2.5 * values)
    assert psi(2.5) == pytest.approx(np.log(weights.sum()))
    assert slope(2.5) == pytest.approx(weights @ values / weights.sum())


@pytest.mark.parametrize("gap", [0.005, 0.1, 1])
def test_the_edge_of_the_allowed_region_has_that_gap(gap):
    end, radii, widths = allowed_region(gap)
    np.testing.assert_allclose(h.delta(radii, widths), gap, rtol=1e-7)
    assert h.delta(end) == pytest.approx(gap)
