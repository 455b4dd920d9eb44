import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from softmorph.learning.least_squares import fit_closely
from softmorph.learning.network import Network, Scale
from softmorph.learning.regions import group_close, surround
from softmorph.learning.sampling import between_neighbours, pick_greedily, spread_evenly
from softmorph.learning.training import Adam, regress


def test_greedy_picks_lie_further_apart_than_any_point_lies_from_them():
    pool = spread_evenly(2, 2000, seed=0)
    picked = pool[pick_greedily(pool, 40)]
    assert cdist(pool, picked).min(axis=1).max() <= pdist(picked).min()


@pytest.mark.parametrize(
    ("fit", "error"),
    [
        (lambda *problem: regress(*problem, Adam(3000, [0.02]), seed=0)[0], 0.03),
        (lambda *problem: fit_closely(*problem, steps=100, decay=1e-9), 0.003),
    ],
)
def test_a_smooth_function_is_learned_between_its_samples(fit, error):
    x, between = np.linspace(0, 6, 40)[:, None], np.linspace(0.1, 5.9, 33)[:, None]
    start = Network.untrained(Scale.of(x), (8, 8), Scale.of(np.sin(x)), "tanh", seed=0)
    assert fit(start, x, np.sin(x))(between) == pytest.approx(np.sin(between), abs=error)


def test_one_wild_sample_does_not_drag_a_close_fit():
    x = np.linspace(0, 1, 60)[:, None]
    y = np.where(x == x[30], 8.0, x)
    start = Network.untrained(Scale.of(x), (2,), Scale.of(x), "tanh", seed=0)
    assert fit_closely(start, x, y, steps=60, decay=1e-5)(x) == pytest.approx(x, abs=0.01)


def test_the_mean_of_networks_is_one_network():
    x = spread_evenly(3, 20, seed=0)
    members = [Network.untrained(Scale.of(x), (4, 5), Scale.of(x), "tanh", s) for s in range(3)]
    assert Network.mean_of(members)(x) == pytest.approx(np.mean([m(x) for m in members], axis=0))


def test_blended_points_keep_out_of_a_hole_in_the_samples():
    points = spread_evenly(2, 400, seed=0)
    ring = points[np.linalg.norm(points - 0.5, axis=1) > 0.3]
    blended = between_neighbours(ring, 2000, seed=0)
    assert np.linalg.norm(blended - 0.5, axis=1).min() > 0.27
    assert np.median(cdist(blended, ring).min(axis=1)) > 0.005


def test_equal_and_close_points_share_a_label():
    points = np.array([[0.9], [0.1], [0.9], [0.5], [0.101]])
    assert group_close(points, 0.01).tolist() == [0, 1, 0, 2, 1]


def test_a_triangle_surrounds_only_half_of_its_box():
    triangle = np.array([[0.0, 0], [1, 0], [0, 1]])
    assert surround(triangle, np.array([0.5, 0.5]))
    assert not surround(triangle, np.array([0.51, 0.5]))
