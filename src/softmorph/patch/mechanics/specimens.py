"""A cell or a patch, meshed and gripped for a pull along x, and cut down by its symmetry."""

from dataclasses import dataclass

import numpy as np

from softmorph.arrays import Floats, Indices
from softmorph.fem.constraints import Constraints, Reduction
from softmorph.fem.mesh import Mesh, repeat, weld
from softmorph.fem.meshing import Density, triangulate
from softmorph.patch.geometry.cell import Cell
from softmorph.patch.mechanics.pull import Grips

X, Y = 0, 1


@dataclass(frozen=True, eq=False)
class Specimen:
    """The part that is solved. The load is the nominal strain along x."""

    mesh: Mesh
    size_mm: tuple[float, float]
    reduction: Reduction
    gauges: Floats  # rows that read the central cell's strain along x and along y
    copies: tuple[int, int]  # reflections of this part that make the whole


def periodic_cell(cell: Cell, density: Density) -> Specimen:
    """One cell of an endless sheet, free of stress across the pull."""
    mesh = triangulate(cell.tile, cell.tile_mm, density, periodic=not cell.mirrored)
    width, height = cell.tile_mm
    left, right = mesh.nodes_at(X, 0), mesh.nodes_at(X, width)
    bottom, top = mesh.nodes_at(Y, 0), mesh.nodes_at(Y, height)
    constraints = Constraints(mesh)
    if cell.mirrored:
        constraints.hold(np.concatenate([left, right]), X)
        constraints.hold(np.concatenate([bottom, top]), Y)
    else:
        left, right = _facing(mesh, left, right, along=Y)
        bottom, top = _facing(mesh, bottom, top, along=X)
        constraints.tie(right, left)
        constraints.tie(top, bottom)
        constraints.hold(left[:1], X)
        constraints.hold(left[:1], Y)
        constraints.shift_together(top, X)  # a cell with no mirror lines shears as it is pulled
    constraints.drive(right, X, width)
    constraints.shift_together(top, Y)
    reduction = constraints.reduce()
    gauges = np.array(
        [
            (reduction.row(right[0], X) - reduction.row(left[0], X)) / width,
            (reduction.row(top[0], Y) - reduction.row(bottom[0], Y)) / height,
        ]
    )
    return Specimen(mesh, cell.tile_mm, reduction, gauges, (cell.tiles_per_side,) * 2)


def finite_patch(cell: Cell, density: Density, cells: int, grips: Grips) -> Specimen:
    """A patch of `cells` by `cells`, gripped at its left and right edges."""
    tile = triangulate(cell.tile, cell.tile_mm, density, periodic=not cell.mirrored)
    # A mirrored patch is solved as its lower left quarter; between sliding grips every
    # column of tiles deforms alike, so one column is enough.
    columns = 1 if cell.mirrored and grips == "sliding" else cells
    mesh = weld(repeat(tile, cell.tile_mm, (columns, cells), cell.mirrored))
    width, height = columns * cell.tile_mm[X], cells * cell.tile_mm[Y]
    left, right = mesh.nodes_at(X, 0), mesh.nodes_at(X, width)
    constraints = Constraints(mesh)
    constraints.hold(np.concatenate([left, right]), X)
    constraints.drive(right, X, width)
    if grips == "clamped":
        constraints.hold(left, Y)
    if cell.mirrored:
        constraints.hold(mesh.nodes_at(Y, height), Y)
        centre, copies = (columns - 1, cells - 1), (2 * cells // columns, 2)
    else:
        constraints.hold(right if grips == "clamped" else left[:1], Y)
        centre, copies = (cells // 2, cells // 2), (1, 1)
    reduction = constraints.reduce()
    return Specimen(
        mesh, (width, height), reduction, _gauges(mesh, reduction, cell, centre), copies
    )


def _facing(mesh: Mesh, near: Indices, far: Indices, along: int) -> tuple[Indices, Indices]:
    """The nodes of two opposite sides that face one another, in pairs."""
    offsets = np.abs(mesh.nodes[near, along, None] - mesh.nodes[far, along])
    first, second = np.nonzero(offsets <= mesh.tolerance)
    return near[first], far[second]


def _gauges(mesh: Mesh, reduction: Reduction, cell: Cell, place: tuple[int, int]) -> Floats:
    """Rows that read one tile's strains from the mean displacements of its cut faces."""
    low = np.multiply(place, cell.tile_mm)
    high = low + cell.tile_mm
    rows = []
    for axis, along in ((X, Y), (Y, X)):
        position = mesh.nodes[:, along]
        within = (position > low[along] - mesh.tolerance) & (
            position < high[along] + mesh.tolerance
        )
        faces = [mesh.nodes_at(axis, side[axis]) for side in (low, high)]
        near, far = (face[within[face]] for face in faces)
        if not cell.mirrored:
            near, far = _facing(mesh, near, far, along)
        means = [reduction.row(face, axis, _shares(mesh, face, along)) for face in (near, far)]
        rows.append((means[1] - means[0]) / cell.tile_mm[axis])
    return np.array(rows)


def _shares(mesh: Mesh, face: Indices, along: int) -> Floats:
    """The share of a straight face that each of its nodes stands for, by Simpson's rule."""
    on_face = np.zeros(len(mesh.nodes), dtype=bool)
    on_face[face] = True
    element, side = np.nonzero(on_face[mesh.elements[:, 3:]])
    edges = mesh.elements[element[:, None], np.column_stack([side, (side + 1) % 3, side + 3])]
    lengths = np.abs(mesh.nodes[edges[:, 1], along] - mesh.nodes[edges[:, 0], along])
    weights = np.outer(lengths / lengths.sum(), [1 / 6, 1 / 6, 2 / 3])
    return np.bincount(edges.ravel(), weights.ravel(), len(on_face))[face].astype(float)
