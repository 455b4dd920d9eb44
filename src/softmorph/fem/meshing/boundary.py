"""The closed curves that bound a solid, measured by arc length."""

from dataclasses import dataclass

import numpy as np
import shapely

from softmorph.arrays import Flags, Floats
from softmorph.fem.compiled import kernel

SHARP = np.radians(20)  # a vertex that turns less than this samples a smooth curve
_DECIMALS = 11  # rounding makes the mesh the same in any unit of length
ON_EDGE = 1e-9


@dataclass(frozen=True, eq=False)
class Ring:
    """One closed curve with the solid on its left. The last point repeats the first."""

    points: Floats  # (axis, point)
    arc: Floats  # length up to each point
    bend: Floats  # smooth turning up to each point, in radians, always growing
    breaks: Floats  # arc lengths where a node must lie, from 0 to the whole length
    notches: Floats  # (x, y, angle turned) of each re-entrant corner
    notch_arcs: Floats

    def at(self, arc: Floats) -> Floats:
        return np.array([np.interp(arc, self.arc, axis) for axis in self.points]).T.copy()


def trace(outline: shapely.Geometry, size: Floats, periodic: bool) -> list[Ring]:
    """Read the rings of an outline, scaled so that the longer side of its box is 1."""
    walls = shapely.orient_polygons(outline).boundary
    rings = getattr(walls, "geoms", [walls])
    curves = [np.round(shapely.get_coordinates(ring) / size.max(), _DECIMALS) for ring in rings]
    box = size / size.max()
    if periodic:
        images = _images_on_box(np.vstack(curves), box)
        curves = [_insert(images, curve) for curve in curves]
    return [_measure(curve, box) for curve in curves]


def on_box(points: Floats, box: Floats) -> Flags:
    """Whether each coordinate lies on a side of the box, where the solid is cut, not ended."""
    return (points < ON_EDGE) | (points > box - ON_EDGE)


def _measure(curve: Floats, box: Floats) -> Ring:
    x, y, arc, turn, cut = _walk(curve, box)
    corner = (np.abs(turn) > SHARP) | (cut > 0)
    bend = np.where(corner, 0.0, np.abs(turn)).cumsum()
    notch = np.flatnonzero((turn < -SHARP) & (cut == 0))
    corner[0] = corner[-1] = True
    notches = np.array([x[notch], y[notch], -turn[notch]]).T
    return Ring(np.array([x, y]), arc, bend, arc[corner], notches, arc[notch])


@kernel
def _walk(curve: Floats, box: Floats) -> Floats:
    """Rows of x, y, arc length, angle turned and whether on the box, for each distinct point."""
    rows = np.zeros((5, len(curve)))
    count = 0
    for point in range(len(curve)):
        x, y = curve[point, 0], curve[point, 1]
        if count:
            step = np.sqrt((x - rows[0, count - 1]) ** 2 + (y - rows[1, count - 1]) ** 2)
            if step < ON_EDGE:
                continue
            rows[2, count] = rows[2, count - 1] + step
        rows[0, count], rows[1, count] = x, y
        rows[4, count] = min(x, y, box[0] - x, box[1] - y) < ON_EDGE
        count += 1
    for point in range(count):
        behind, ahead = point - 1 if point else count - 2, point + 1 if point < count - 1 else 1
        ax, ay = rows[0, point] - rows[0, behind], rows[1, point] - rows[1, behind]
        bx, by = rows[0, ahead] - rows[0, point], rows[1, ahead] - rows[1, point]
        rows[3, point] = np.arctan2(ax * by - ay * bx, ax * bx + ay * by)
    return rows[:, :count]


def _images_on_box(points: Floats, box: Floats) -> Floats:
    """Where the vertices on each side of the box fall on the opposite side."""
    images = []
    for axis in range(2):
        image = points[on_box(points, box)[:, axis]]
        image[:, axis] = box[axis] - image[:, axis]
        images.append(image)
    return np.vstack(images)


def _insert(points: Floats, curve: Floats) -> Floats:
    """Make a vertex of each point that lies on the curve, so that opposite sides mesh alike."""
    snapped = shapely.snap(shapely.LineString(curve), shapely.MultiPoint(points), ON_EDGE)
    return shapely.get_coordinates(snapped)
