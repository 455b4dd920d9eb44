import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from softmorph.learning.least_squares import fit_closely
from softmorph.learning.network import Network, Scale
from softmorph.learning.sampling import pick_greedily, spread_evenly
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
