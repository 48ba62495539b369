import numpy as np
import pytest
from scipy.special import softmax

from helpers.model.exact import Sides, laws_without_counting
from helpers.model.priors import draw_vectors, on_sphere, stepped


@pytest.mark.parametrize("step", [0, 0.3, 2])
def test_a_step_has_its_length_and_stays_on_the_sphere(step):
    points = on_sphere(50, 4)
    moved = stepped(points, step, np.random.default_rng(1))
    np.testing.assert_allclose(np.linalg.norm(moved, axis=1), 1)
    np.testing.assert_allclose(np.linalg.norm(moved - points, axis=1), step, atol=1e-12)


@pytest.mark.parametrize("step", [0, 1])
def test_both_sides_against_quadrature_on_a_circle(step):
    array = np.array([[1.5, 0], [0.5, 1], [-1, -0.5], [0, 2]])
    angles, turn = np.linspace(0, 2 * np.pi, 400, endpoint=False), 2 * np.arcsin(step / 2)

    def scores(at):
        return np.column_stack([np.cos(at), np.sin(at)]) @ array.T

    now, left, right = (softmax(scores(angles + t), axis=1) for t in (0, turn, -turn))
    log_word, log_pair = np.log(now.mean(axis=0)), np.log(now.T @ (left + right) / 800)
    log_z = np.log(np.exp(scores(angles)).sum(axis=1).mean())
    i, j = np.triu_indices(3, 1)
    wanted = {
        "word": ((array[:3] ** 2).sum(axis=1) / 4 - log_z, log_word[:3]),
        "pair": (((array[i] + array[j]) ** 2).sum(axis=1) / 4 - 2 * log_z, log_pair[i, j]),
        "pmi": ((array[i] * array[j]).sum(axis=1) / 2, log_pair[i, j] - log_word[i] - log_word[j]),
    }
    for law, sides in laws_without_counting(array, step, kept=3, draws=200_000).items():
        np.testing.assert_allclose(sides, wanted[law], atol=0.015)


def test_short_vectors_obey_the_pmi_law():
    pmi = laws_without_counting(draw_vectors(200, 25, scale=0.3), 0)["pmi"]
    assert pmi.slope == pytest.approx(1, abs=0.03) and pmi.pearson > 0.99


def test_sides_summarise_a_line():
    sides = Sides(np.array([-1.0, 0, 1]), np.array([-2.0, 1, 4]))
    assert (sides.slope, sides.pearson, sides.error) == pytest.approx((3, 1, np.sqrt(11 / 3)))
