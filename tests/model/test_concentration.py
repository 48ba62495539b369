import numpy as np
import pytest
from scipy.stats import binomtest

import helpers as h
from helpers.model.concentration import (
    cube_ratios,
    gaussian_ratios,
    growing_log_partition,
    lasting_variance,
    miss_rates,
    spread,
)
from helpers.model.priors import discourse_generator, draw_vectors, on_sphere
from helpers.theory.bounds import relative_variance


@pytest.mark.parametrize("scale", [1, 300])
def test_each_row_is_the_partition_function_of_the_first_words(scale):
    array = draw_vectors(50, 4, scale=scale)
    discourses = on_sphere(7, 4, discourse_generator(3))
    wanted = [h.log_partition(array[:n], discourses) for n in (1, 10, 40)]
    found = growing_log_partition(array, [1, 10, 40], 7, seed=3)
    np.testing.assert_allclose(found, wanted, atol=1e-5 * scale)


@pytest.mark.parametrize("sizes", [[10, 5], [0, 5], [10, 51]])
def test_sizes_must_rise_within_the_vocabulary(sizes):
    with pytest.raises(h.InputError, match="sizes"):
        growing_log_partition(draw_vectors(50, 4), sizes)


def test_no_discourse_points_at_a_word_drawn_with_the_same_seed():
    assert spread(growing_log_partition(draw_vectors(1000, 300), [1000])[0]) < 0.06


def test_spread_does_not_overflow():
    assert spread(1000 + np.log([1.0, 3.0])) == pytest.approx(0.5)


@pytest.mark.parametrize(("shift", "stretch"), [(0.3, 1), (0, 2), (0.05, 2)])
def test_lasting_variance_against_the_exact_gaussian_mean(shift, stretch):
    mean, variances = np.full(10, shift), np.append(stretch**2, np.ones(9))
    c = on_sphere(200_000, 10)
    log_means = c @ mean + c**2 @ variances / 2
    assert lasting_variance(mean, variances) == pytest.approx(log_means.var(), rel=0.02)


def test_ratios_have_mean_one_and_variance_r_over_n():
    sizes = np.array([5, 40])
    cube = cube_ratios(6, [0.5, 2], sizes, 20_000)
    cases = [(gaussian_ratios(0.5, sizes, 20_000), np.expm1(0.25))]
    cases += [(cube[R], relative_variance(np.full(6, R / 6**0.5))) for R in cube]
    for ratios, r in cases:
        np.testing.assert_allclose(ratios.mean(axis=0), 1, atol=0.02)
        np.testing.assert_allclose(ratios.var(axis=0), r / sizes, rtol=0.08)


def test_miss_rates_have_exact_intervals():
    counts = np.array([0, 3, 20])
    ratios = np.where(np.arange(20)[:, None] < counts, 0.7, 1.1)
    wanted = [(k / 20, *binomtest(k, 20).proportion_ci()) for k in counts.tolist()]
    np.testing.assert_allclose(np.transpose(miss_rates(ratios, 0.2)), wanted, atol=1e-9)
