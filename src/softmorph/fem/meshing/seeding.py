"""Where the vertices go along the boundary."""

from itertools import pairwise

import numpy as np

from softmorph.arrays import Floats
from softmorph.fem.compiled import kernel
from softmorph.fem.meshing.boundary import Ring, on_box
from softmorph.fem.meshing.sizing import size_at

_MARCH = 0.25  # of the local size, per step of the integral of 1/size


def seed_boundary(ring: Ring, sources: Floats, box: Floats, periodic: bool) -> Floats:
    """Arc lengths of the vertices on a ring, from 0 to its whole length."""
    x, y = ring.points
    arcs = [ring.breaks[:1]]
    for start, end in pairwise(ring.breaks.tolist()):
        if periodic and on_box(ring.at(np.array([(start + end) / 2])), box).any():
            arcs.append(start + _seed_cut(ring.at(np.array([start, end])), sources, box))
        else:
            arcs.append(_seed_run(x, y, ring.arc, start, end, sources))
    return np.concatenate(arcs)


def _seed_cut(ends: Floats, sources: Floats, box: Floats) -> Floats:
    """Space a straight cut as its image on the opposite side of the box will be spaced."""
    across = int(np.abs(ends[1] - ends[0]).argmin())
    along = ends[:, 1 - across]
    # Fold the box so that both sides are one line, which then sees the sources of both.
    folded = sources.take([1 - across, across, 2, 3], axis=0)
    folded[1] = np.minimum(folded[1], box[across] - folded[1])
    line = np.sort(along)
    inner = _seed_run(line, np.zeros(2), line, line[0], line[1], folded)[:-1]
    return np.append(np.sort(np.abs(inner - along[0])), line[1] - line[0])


@kernel
def _seed_run(
    x: Floats, y: Floats, arc: Floats, start: float, end: float, sources: Floats
) -> Floats:
    """Split the run from `start` to `end` into pieces that each span about one local size."""
    places = [start]
    segment, span = 0, 0.0
    while places[-1] < end:
        place = places[-1]
        while arc[segment + 1] <= place:
            segment += 1
        share = (place - arc[segment]) / (arc[segment + 1] - arc[segment])
        here_x = x[segment] + share * (x[segment + 1] - x[segment])
        here_y = y[segment] + share * (y[segment + 1] - y[segment])
        step = _MARCH * size_at(sources, here_x, here_y)
        places.append(place + step)
        span += min((end - place) / step, 1.0)
    pieces = max(int(span * _MARCH + 0.5), 1)
    seeds = np.empty(pieces)
    for piece in range(pieces - 1):
        steps = span * (piece + 1) / pieces
        whole = int(steps)
        seeds[piece] = places[whole] + (steps - whole) * (places[whole + 1] - places[whole])
    seeds[-1] = end
    return seeds
