"""The narrowest ligament and gap of a cell, measured on its outline.

A width is the length of a chord that meets a wall squarely at both ends. So a neck, a slit and
the short axis of an oval void all count, and the taper into a corner does not.
"""

from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial import KDTree

from softmorph.arrays import Floats
from softmorph.fem.compiled import kernel
from softmorph.patch.geometry.cell import Cell

_ON_EDGE = 1e-7  # of the tile
_SQUARE = 1e-6  # radians
_CHORD_ERROR = 1e-3  # of the ligament


class Features(NamedTuple):
    """The lengths that decide whether a shape can be made, in mm."""

    narrowest: float
    gap: float
    widest: float  # the ligament most likely to buckle out of the plane
    side: float  # the longer side of the cell


def measure_outline(cell: Cell) -> Features:
    size = np.array(cell.tile_mm)
    tile = shapely.orient_polygons(cell.tile.simplify(_CHORD_ERROR * cell.ligament_mm))
    rings = [shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(tile))]
    edges = np.concatenate([np.stack([ring[:-1], ring[1:]], axis=1) for ring in rings])
    on_side = [np.abs(edges - side) < _ON_EDGE * size for side in (0, size)]
    own = edges[~np.any([side.all(axis=1).any(axis=1) for side in on_side], axis=0)]
    if not len(own):
        return Features(min(cell.size_mm), max(cell.size_mm), cell.ligament_mm, max(cell.size_mm))
    walls = np.concatenate([_image(own, size, place, cell.mirrored) for place in _NEIGHBOURS])
    ends = walls[..., 0] + 1j * walls[..., 1]
    before = _preceding(ends, _ON_EDGE * size.max())
    narrowest, gap = _shortest_chords(ends[:, 0].copy(), ends[:, 1].copy(), before, len(own))
    side = max(cell.size_mm)
    return Features(min(narrowest, side), min(gap, side), cell.widest_mm or cell.ligament_mm, side)


_NEIGHBOURS = sorted(np.array(list(np.ndindex(3, 3))) - 1, key=lambda place: abs(place).sum())


def _image(walls: Floats, size: Floats, place: Floats, mirrored: bool) -> Floats:
    """A tile's walls as they lie in a neighbour, still with the solid on their left."""
    flipped = mirrored & (place != 0)
    moved = np.where(flipped, size - walls, walls) + place * size
    return moved[:, ::-1] if flipped.sum() == 1 else moved


def _preceding(ends: np.ndarray, tolerance: float) -> np.ndarray:
    """The direction of the wall that leads into each wall, or its own at a loose end."""
    directions = ends[:, 1] - ends[:, 0]
    starts, finishes = (KDTree(np.column_stack([end.real, end.imag])) for end in ends.T)
    apart, nearest = finishes.query(starts.data)
    return np.where(apart < tolerance, directions[nearest], directions)


@kernel
def _shortest_chords(
    starts: np.ndarray, ends: np.ndarray, before: np.ndarray, own: int
) -> tuple[float, float]:
    """Through solid and through void. Points are complex numbers.

    Every square chord runs from a vertex to another vertex, or to its foot on a wall.
    """
    shortest = np.full(2, np.inf)
    for first in range(len(starts)):
        vertex, ahead = starts[first], ends[first] - starts[first]
        # One end of each chord that matters lies in the tile itself.
        for other in range(len(starts) if first < own else own):
            along = ends[other] - starts[other]
            chord = starts[other] - vertex
            length = chord.real**2 + chord.imag**2
            if length > 0:
                side = _side(chord, before[first], ahead)
                if (
                    side >= 0
                    and length < shortest[side]
                    and side == _side(-chord, before[other], along)
                ):
                    shortest[side] = length
            share = -(chord * along.conjugate()).real / (along.real**2 + along.imag**2)
            if _SQUARE < share < 1 - _SQUARE:
                chord += share * along
                length = chord.real**2 + chord.imag**2
                side = _side(chord, before[first], ahead)
                if side >= 0 and length < shortest[side] and side == _side(-chord, along, along):
                    shortest[side] = length
    return np.sqrt(shortest[0]), np.sqrt(shortest[1])


@kernel
def _side(chord: complex, before: complex, after: complex) -> int:
    """0 if a chord leaves a vertex squarely into solid, 1 if into void, and -1 if not squarely."""
    one, two = chord * before.conjugate(), chord * after.conjugate()
    if (
        one.real * two.real > 0
        and min(abs(one.real / one.imag), abs(two.real / two.imag)) > _SQUARE
    ):
        return -1
    if one.imag * two.imag < 0:  # past a corner sharper than a right angle
        return int((after * before.conjugate()).imag > 0) if one.real > 0 else -1
    return int(one.imag + two.imag < 0)
