"""Outlines that are only nearly right at the cell's sides, made to join their neighbours."""

import numpy as np
import shapely

from softmorph.arrays import Floats


def cut_out(
    solid: shapely.Geometry, corner: tuple[float, float], size: tuple[float, float]
) -> shapely.Geometry:
    """The solid within a box of `size` that starts at `corner`, moved to the origin."""
    moved = shapely.transform(solid, lambda points: points - corner)
    parts = shapely.get_parts(moved.intersection(shapely.box(0, 0, *size)))
    return shapely.union_all(parts[shapely.area(parts) > 0])


def match_sides(
    outline: shapely.Geometry, size: tuple[float, float], slack: float
) -> shapely.Geometry:
    """Line up the vertices on opposite sides of the box that are within `slack` of facing."""

    def line_up(points: Floats) -> Floats:
        points = points.copy()
        for axis, along in ((0, 1), (1, 0)):
            near = points[points[:, axis] == 0, along]
            for far in np.flatnonzero(points[:, axis] == size[axis]):
                offsets = np.abs(near - points[far, along])
                if offsets.min(initial=np.inf) <= slack:
                    points[far, along] = near[offsets.argmin()]
        return points

    return shapely.transform(outline, line_up)
