"""Strain within a deformed two-dimensional body."""

import numpy as np
from scipy.spatial import KDTree

from softmorph.arrays import Floats
from softmorph.fem.assembly import Body
from softmorph.fem.laws.isotropic import principal_stretches
from softmorph.fem.mesh import Mesh


def principal_strains(body: Body, state: Floats) -> Floats:
    """The greater and the lesser nominal strain, shaped (2, quadrature point, element)."""
    stretches = principal_stretches(body.deformation(state))
    return stretches.reshape(2, -1, len(body.mesh.elements)) - 1


def local_means(mesh: Mesh, fields: Floats, diameter: float) -> Floats:
    """Means of each quadrature field over the material in a disc around each vertex.

    Strain at a sharp corner grows without limit as the mesh is refined; these means converge.
    """
    points = (mesh.element.values @ mesh.nodes[mesh.elements]).transpose(1, 0, 2).reshape(-1, 2)
    volumes = mesh.quadrature.volumes.ravel()
    centres = mesh.nodes[np.unique(mesh.elements[:, :3])]
    # Each point stands for a small disc of its own, which the averaging disc covers in part.
    reach = np.minimum(np.sqrt(volumes / np.pi), diameter / 2)
    pairs = KDTree(centres).sparse_distance_matrix(
        KDTree(points), diameter / 2 + reach.max(), output_type="ndarray"
    )
    centre, point = pairs["i"], pairs["j"]
    covered = np.clip(0.5 + (diameter / 2 - pairs["v"]) / (2 * reach[point]), 0, 1)
    weights = covered * volumes[point]
    totals = np.bincount(centre, weights)
    sums = np.array([np.bincount(centre, weights * field.ravel()[point]) for field in fields])
    return sums[:, totals > 0] / totals[totals > 0]
