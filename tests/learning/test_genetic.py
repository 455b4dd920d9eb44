import numpy as np
import pytest

from softmorph.learning.genetic import GENERATIONS, evolve

GOAL = np.array([0.3, 0.8, 0.62])


def distance(points):
    return np.linalg.norm(points - GOAL, axis=1)


def test_the_best_is_never_lost_and_ends_at_the_minimum():
    bests = []

    def cost(points):
        bests.append(distance(points).min())
        return distance(points)

    last = evolve(cost, lambda _: True, 3, 101, seed=0)
    assert (len(last), len(bests)) == (101, GENERATIONS + 1)
    assert np.diff(bests).max() <= 0
    assert np.diff(distance(last)).min() >= 0
    assert last[0] == pytest.approx(GOAL, abs=0.01)


def test_a_forbidden_minimum_never_wins_and_few_members_are_vetted():
    asked = []

    def allowed(point):
        asked.append(point)
        return point[0] > 0.45

    last = evolve(distance, allowed, 3, 100, seed=0)
    assert last[:, 0].min() > 0.45
    assert last[0] == pytest.approx([0.45, *GOAL[1:]], abs=0.02)
    assert len(asked) < 100 * GENERATIONS / 4


def test_nothing_survives_where_nothing_is_allowed():
    assert evolve(distance, lambda _: False, 3, 4, seed=0).shape == (0, 3)
