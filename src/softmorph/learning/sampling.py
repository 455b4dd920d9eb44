"""Which points to spend simulations on."""

import numpy as np

from softmorph.arrays import Floats, Indices

_NEIGHBOURS = 8


def spread_evenly(dimensions: int, count: int, seed: int) -> Floats:
    """Quasi-random points in the unit cube: Roberts's additive recurrence, randomly shifted."""
    ratio = 2.0
    for _ in range(40):
        ratio = (1 + ratio) ** (1 / (dimensions + 1))
    strides = ratio ** -np.arange(1.0, dimensions + 1)
    shift = np.random.default_rng(seed).random(dimensions)
    return (shift + np.outer(np.arange(count), strides)) % 1


def pick_greedily(pool: Floats, count: int) -> Indices:
    """Greedy sampling: the pool's most central row, then always the furthest from those picked."""
    picked = [int(np.linalg.norm(pool - pool.mean(axis=0), axis=1).argmin())]
    distance = np.full(len(pool), np.inf)
    while len(picked) < min(count, len(pool)):
        distance = np.minimum(distance, np.linalg.norm(pool - pool[picked[-1]], axis=1))
        picked.append(int(distance.argmax()))
    return np.array(picked)


def between_neighbours(points: Floats, count: int, seed: int) -> Floats:
    """New points that fill the region that `points` sample: each blends three close ones."""
    from scipy.spatial import KDTree

    random = np.random.default_rng(seed)
    nearest = KDTree(points).query(points, min(_NEIGHBOURS, len(points)))[1]
    centres = random.integers(len(points), size=(count, 1))
    corners = nearest[centres, random.integers(nearest.shape[1], size=(count, 3))]
    corners[:, :1] = centres
    return np.einsum("nc,ncd->nd", random.dirichlet([0.6, 0.3, 0.3], count), points[corners])
