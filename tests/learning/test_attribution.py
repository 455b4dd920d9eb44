import numpy as np
import pytest

from softmorph.learning.attribution import sensitivity, shapley_values


def test_a_product_is_shared_equally_and_an_unused_input_gets_nothing():
    def function(x):
        return np.column_stack([x[:, :3].prod(axis=1), 5 * x[:, 0] + x[:, 1] * x[:, 2]])

    values = shapley_values(function, np.array([[1.0, 2, 3, 4]]), np.zeros((1, 4)), seed=0)
    assert pytest.approx(np.array([[2, 2, 2, 0], [5, 3, 3, 0]])) == values[0].T


def test_sampled_orders_are_exact_for_sums_and_pairs():
    random = np.random.default_rng(0)
    rows, background, slopes = random.random((3, 12)), random.random((50, 12)), np.arange(12.0)
    background[:, :2] = 0

    def function(x):
        return (x @ slopes + x[:, 0] * x[:, 1])[:, None]

    expected = (rows - background.mean(axis=0)) * slopes
    expected[:, :2] += rows[:, :2].prod(axis=1, keepdims=True) / 2
    assert shapley_values(function, rows, background, seed=0)[..., 0] == pytest.approx(expected)


def test_sensitivity_is_the_rate_of_leaving_the_smallest_curve():
    values = np.linspace(1, 2, 100)
    assert sensitivity(values, np.outer(values, [3, -4])) == pytest.approx(5)
    assert sensitivity(values, np.outer(3 - values, [3, -4])) == pytest.approx(5)
