"""A user's own cell, from a DXF drawing of its outline."""

from functools import reduce
from os import PathLike
from pathlib import Path

import numpy as np
import shapely
from scipy.spatial import KDTree
from shapely import affinity

from softmorph.arrays import Floats
from softmorph.errors import InputError, require_positive
from softmorph.patch.geometry.cell import Cell
from softmorph.patch.geometry.seams import cut_out, match_sides

_SLACK = 1e-4  # of the drawing's size: points this close are meant to be one


def read_dxf(path: str | PathLike[str], size_mm: tuple[float, float] | None = None) -> Cell:
    """The cell that fills the drawing's bounding box. An outline within another is a hole.

    With `size_mm`, a cell of that size is cut from the drawing: from its origin if it fits there,
    or else from its lower left corner.
    """
    from softmorph.patch.geometry.dxf_curves import read_curves

    file = Path(path)
    curves = read_curves(file)
    slack = _SLACK * float(np.ptp(np.vstack(curves), axis=0).max())
    solid = _fill(file, _close(file, curves, slack), slack)
    low, high = np.reshape(solid.bounds, (2, 2))
    width, height = size = size_mm or tuple((high - low).tolist())
    require_positive("The cell's width", width)
    require_positive("The cell's height", height)
    corner = np.zeros(2) if (low <= slack).all() and (high + slack >= size).all() else low
    outline = cut_out(_snap_to_box(solid, corner, size, slack), (0, 0), size)
    try:
        return Cell.from_outline(_symmetrise(match_sides(outline, size, slack), size, slack), size)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None


def _close(file: Path, curves: list[Floats], slack: float) -> list[shapely.LineString]:
    """Join loose curves end to end, into loops."""
    curves = [curve for curve in curves if len(curve) > 1 and np.ptp(curve, axis=0).max() > slack]
    if not curves:
        raise InputError(f"{file} has only points. Draw the outline of one cell.")
    ends = np.vstack([curve[[0, -1]] for curve in curves])
    joints = np.array([min(near) for near in KDTree(ends).query_ball_point(ends, slack)])
    lines = [
        shapely.LineString([start, *curve[1:-1], end])
        for curve, (start, end) in zip(curves, ends[joints].reshape(-1, 2, 2), strict=True)
    ]
    # Drawings often hold the same curve twice.
    near = shapely.STRtree(lines).query(lines, "dwithin", slack).T
    twins = {b for a, b in near if a < b and lines[a].hausdorff_distance(lines[b]) <= slack}
    lines = [line for index, line in enumerate(lines) if index not in twins]
    loose = shapely.MultiLineString([line for line in lines if not line.is_closed])
    joined = list(shapely.get_parts(shapely.line_merge(loose)))
    for line in joined:
        if not line.is_closed:
            raise InputError(
                f"{file} has an outline that is open, or that branches, at {_place(line)}. Join "
                "its ends, or delete the stray line."
            )
    return joined + [line for line in lines if line.is_closed]


def _fill(file: Path, loops: list[shapely.LineString], slack: float) -> shapely.Geometry:
    """The area that lies within an odd number of loops."""
    for loop in loops:
        if len(loop.coords) < 4 or not loop.is_simple:
            raise InputError(
                f"{file}: the outline through {_place(loop)} crosses itself or encloses nothing. "
                "Redraw it."
            )
    areas = [shapely.Polygon(loop) for loop in loops]
    for one, other in shapely.STRtree(areas).query(areas, "overlaps").T:
        first, second = areas[one], areas[other]
        parts = first & second, first - second, second - first
        if not any(part.buffer(-slack).is_empty for part in parts):
            raise InputError(
                f"{file}: two outlines cross at {_place(loops[one] & loops[other])}. Trim them "
                "to the edge of the solid."
            )
    return reduce(shapely.symmetric_difference, areas)


def _snap_to_box(
    solid: shapely.Geometry, corner: Floats, size: tuple[float, float], slack: float
) -> shapely.Geometry:
    """Move the solid so that the box starts at the origin, and its nearest vertices onto it."""

    def snap(points: Floats) -> Floats:
        points = points - corner
        for side in (np.zeros(2), np.array(size)):
            points = np.where(np.abs(points - side) <= slack, side, points)
        return points

    snapped = shapely.transform(solid, snap)
    return shapely.make_valid(snapped, method="structure", keep_collapsed=False)


def _symmetrise(
    outline: shapely.Geometry, size: tuple[float, float], slack: float
) -> shapely.Geometry:
    """Restore mirror lines that only the rounding or the sampling of curves has broken."""
    centre = size[0] / 2, size[1] / 2
    flips = [(1, 1), (-1, 1), (1, -1), (-1, -1)]
    roomy = outline.buffer(slack)
    if not all(roomy.covers(affinity.scale(outline, *flip, origin=centre)) for flip in flips):
        return outline
    quarter = cut_out(outline, (0, 0), centre)
    return shapely.union_all([affinity.scale(quarter, *flip, origin=centre) for flip in flips])


def _place(geometry: shapely.Geometry) -> str:
    x, y = shapely.get_coordinates(geometry)[0]
    return f"({x:.4g}, {y:.4g}) mm"
