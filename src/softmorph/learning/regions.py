"""Where samples lie: which of them coincide, and what they surround."""

import numpy as np
from scipy import optimize
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from softmorph.arrays import Floats, Indices

_ROUNDING = 1e-6


def group_close(points: Floats, distance: float) -> Indices:
    """A label for each point, shared by those within `distance`, counted from 0 as they appear."""
    tree = KDTree(points)
    close = tree.sparse_distance_matrix(tree, distance, output_type="coo_matrix")
    close.data[:] = 1  # a distance of zero would not count as a link
    return connected_components(close, directed=False)[1]


def surround(points: Floats, point: Floats) -> bool:
    """Whether `point` lies in the convex hull of `points`."""
    blend = np.vstack([points.T, np.ones(len(points))])
    return bool(optimize.nnls(blend, np.append(point, 1))[1] <= _ROUNDING)
