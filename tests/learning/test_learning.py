import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from softmorph.learning.network import Network, Scale
from softmorph.learning.sampling import pick_greedily, spread_evenly
from softmorph.learning.training import Adam, LevenbergMarquardt, regress


def test_greedy_picks_lie_further_apart_than_any_point_lies_from_them():
    pool = spread_evenly(2, 2000, seed=0)
    picked = pool[pick_greedily(pool, 40)]
    assert cdist(pool, picked).min(axis=1).max() <= pdist(picked).min()


@pytest.mark.parametrize(
    ("optimiser", "error"), [(Adam(3000, 0.02), 0.03), (LevenbergMarquardt(100, 1e-9), 0.003)]
)
def test_a_smooth_function_is_learned_between_its_samples(optimiser, error):
    x, between = np.linspace(0, 6, 40)[:, None], np.linspace(0.1, 5.9, 33)[:, None]
    start = Network.untrained(Scale.of(x), (8, 8), Scale.of(np.sin(x)), "tanh", seed=0)
    assert regress(start, x, np.sin(x), optimiser, seed=0)(between) == pytest.approx(
        np.sin(between), abs=error
    )
