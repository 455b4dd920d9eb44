"""Energy, forces and stiffness of a meshed body, for any element, law and dimension."""

import math
from dataclasses import dataclass

import numpy as np

from softmorph.arrays import Floats, Indices
from softmorph.fem.compiled import kernel
from softmorph.fem.constraints import Reduction
from softmorph.fem.laws import Law
from softmorph.fem.mesh import Mesh
from softmorph.fem.sparse import Stiffness


@dataclass(frozen=True, eq=False)
class Linearisation:
    """The stored energy and its derivatives by the state: the unknowns, then the load."""

    energy: float
    forces: Floats  # out of balance on the unknowns; the last is the reaction to the load
    load_stiffness: Floats  # how each force changes with the load


class Body:
    """A mesh, a law and constraints. It keeps the stiffness of its last linearisation."""

    def __init__(self, mesh: Mesh, law: Law, reduction: Reduction) -> None:
        self.mesh, self.law, self.reduction = mesh, law, reduction
        self._connectivity = mesh.elements.T.astype(np.uint32, order="C")
        self.stiffness = Stiffness(mesh.elements, reduction)

    def deformation(self, state: Floats) -> Floats:
        """The deformation gradient, shaped (axis, axis, point), elements varying fastest."""
        slots, weights = self.reduction.slots, self.reduction.weights
        return _deform(state, slots, weights, self._connectivity, self.mesh.quadrature.gradients)

    def linearise(self, state: Floats) -> Linearisation | None:
        """Linearise about a state; None where it turns the material inside out."""
        density, stress, tangent = self.law.evaluate(self.deformation(state))
        quadrature = self.mesh.quadrature
        energy = float(density @ quadrature.volumes.ravel())
        if not math.isfinite(energy):
            return None
        forces, matrices = _integrate(stress, tangent, quadrature.gradients, quadrature.volumes)
        slots, weights = self.reduction.slots, self.reduction.weights
        reduced = _reduce(forces, slots, weights, self._connectivity, len(state))
        return Linearisation(energy, reduced, self.stiffness.assemble(matrices))


@kernel
def _deform(
    state: Floats, slots: Indices, weights: Floats, connectivity: Indices, gradients: Floats
) -> Floats:
    points, nodes, axes, count = gradients.shape
    moved = np.zeros((axes, len(slots)))
    for node in range(len(slots)):
        for i in range(axes):
            for term in range(slots.shape[2]):
                moved[i, node] += weights[node, i, term] * state[slots[node, i, term]]
    deformation = np.zeros((axes, axes, points, count))
    local = np.empty(count)
    for i in range(axes):
        deformation[i, i] = 1.0
        for a in range(nodes):
            for e in range(count):
                local[e] = moved[i, connectivity[a, e]]
            for j in range(axes):
                for q in range(points):
                    for e in range(count):
                        deformation[i, j, q, e] += local[e] * gradients[q, a, j, e]
    return deformation.reshape(axes, axes, points * count)


@kernel
def _integrate(
    stress: Floats, tangent: Floats, gradients: Floats, volumes: Floats
) -> tuple[Floats, Floats]:
    """Each element's forces and the upper triangle of its stiffness, row by row."""
    points, nodes, axes, count = gradients.shape
    size = nodes * axes
    forces = np.zeros((nodes, axes, count))
    matrices = np.zeros((size * (size + 1) // 2, count))
    pulled = np.empty((axes, axes, count))
    for q in range(points):
        here = slice(q * count, (q + 1) * count)
        entry = 0
        for row in range(size):
            a, i = divmod(row, axes)
            pulled.fill(0.0)
            for j in range(axes):
                component = stress[i, j][here]
                for e in range(count):
                    forces[a, i, e] += volumes[q, e] * gradients[q, a, j, e] * component[e]
                for k in range(axes):
                    for m in range(axes):
                        component = tangent[i, j, k, m][here]
                        for e in range(count):
                            pulled[k, m, e] += volumes[q, e] * gradients[q, a, j, e] * component[e]
            for column in range(row, size):
                b, k = divmod(column, axes)
                for m in range(axes):
                    for e in range(count):
                        matrices[entry, e] += pulled[k, m, e] * gradients[q, b, m, e]
                entry += 1
    return forces, matrices


@kernel
def _reduce(
    forces: Floats, slots: Indices, weights: Floats, connectivity: Indices, size: int
) -> Floats:
    nodal = np.zeros(slots.shape[:2])
    for a in range(forces.shape[0]):
        for i in range(forces.shape[1]):
            for e in range(forces.shape[2]):
                nodal[connectivity[a, e], i] += forces[a, i, e]
    reduced = np.zeros(size)
    for node in range(len(slots)):
        for i in range(slots.shape[1]):
            for term in range(slots.shape[2]):
                reduced[slots[node, i, term]] += weights[node, i, term] * nodal[node, i]
    return reduced
