"""Fill a triangulated boundary with well-shaped triangles: split long edges, flip and smooth.

The mesh is held as half-edges, three to a triangle, anticlockwise. `starts` gives the vertex
that each leaves, and `twins` the half-edge that runs the other way, or -1 along a wall.
"""

import numpy as np

from softmorph.arrays import Floats, Indices
from softmorph.fem.compiled import kernel
from softmorph.fem.meshing.sizing import size_at

_TOO_LONG = 1.15  # an edge is split beyond this many local sizes
_APART = 0.58  # least distance from a new vertex to those it faces, likewise
_OFF_WALL = 0.15  # least distance from a new vertex to a wall edge, over that edge's length
_ACROSS = 0.35  # size across a ligament over that along it: one layer of triangles is too stiff
_MOST_PASSES = 30


def refine(
    boundary: Floats, triangles: Indices, neighbours: Indices, sources: Floats
) -> tuple[Floats, Indices, Indices]:
    """Vertices, with the boundary's first and unmoved, and the half-edges between them."""
    vertices, starts, twins = boundary, triangles.ravel(), _pair(triangles, neighbours)
    sizes, walls = _sizes(boundary, sources), len(boundary)
    for _ in range(_MOST_PASSES):
        before = len(vertices)
        vertices, starts, twins = _split(vertices, starts, twins, sizes, sources, walls)
        sizes = np.concatenate([sizes, _sizes(vertices[before:], sources)])
        _flip(vertices, starts, twins)
        _smooth(vertices, starts, twins, sizes, walls)
        _flip(vertices, starts, twins)
        if len(vertices) == before:
            break
    return vertices, starts, twins


@kernel
def after(edge: int) -> int:
    return edge - 2 if edge % 3 == 2 else edge + 1


@kernel
def _pair(triangles: Indices, neighbours: Indices) -> Indices:
    twins = np.empty(triangles.size, np.int64)
    for edge in range(triangles.size):
        twins[edge], other = -1, neighbours[edge // 3, edge % 3]
        if other < len(triangles):
            for side in range(3):
                if neighbours[other, side] == edge // 3:
                    twins[edge] = 3 * other + side
    return twins


@kernel
def _link(twins: Indices, edge: int, twin: int) -> None:
    twins[edge] = twin
    if twin >= 0:
        twins[twin] = edge


@kernel
def _sizes(vertices: Floats, sources: Floats) -> Floats:
    sizes = np.empty(len(vertices))
    for vertex in range(len(vertices)):
        sizes[vertex] = size_at(sources, vertices[vertex, 0], vertices[vertex, 1])
    return sizes


@kernel
def _split(
    old_vertices: Floats,
    old_starts: Indices,
    old_twins: Indices,
    sizes: Floats,
    sources: Floats,
    walls: int,
) -> tuple[Floats, Indices, Indices]:
    """Split each long edge that is the longest inner edge of both its triangles."""
    count, edges = len(old_vertices), len(old_starts)
    vertices = np.empty((count + edges // 6, 2))
    starts, twins = np.empty(2 * edges, np.int64), np.empty(2 * edges, np.int64)
    for vertex in range(count):
        vertices[vertex, 0], vertices[vertex, 1] = old_vertices[vertex, 0], old_vertices[vertex, 1]
    excess, places = np.zeros(edges), np.empty((edges, 2))
    for edge in range(edges):
        starts[edge], twins[edge] = old_starts[edge], old_twins[edge]
        twin = twins[edge]
        if twin < edge:
            continue
        a, b = old_starts[edge], old_starts[twin]
        dx, dy = vertices[b, 0] - vertices[a, 0], vertices[b, 1] - vertices[a, 1]
        across = _ACROSS if max(a, b) < walls and abs(a - b) > 3 else 1.0  # and not over a corner
        if dx * dx + dy * dy < (_TOO_LONG * across * min(sizes[a], sizes[b])) ** 2:
            continue
        # Sizes grow geometrically, so the middle lies nearer the finer end.
        share = 1 / (1 + np.sqrt(sizes[b] / sizes[a]))
        x, y = vertices[a, 0] + share * dx, vertices[a, 1] + share * dy
        size = across * size_at(sources, x, y)
        clear = dx * dx + dy * dy > (_TOO_LONG * size) ** 2
        for facing in (old_starts[after(after(edge))], old_starts[after(after(twin))]):
            apart = (vertices[facing, 0] - x) ** 2 + (vertices[facing, 1] - y) ** 2
            clear = clear and apart > (_APART * size) ** 2
        for wall in (after(edge), after(after(edge)), after(twin), after(after(twin))):
            if old_twins[wall] < 0:  # a wall may bulge towards the new vertex
                c, d = old_starts[wall], old_starts[after(wall)]
                wx, wy = vertices[d, 0] - vertices[c, 0], vertices[d, 1] - vertices[c, 1]
                rise = wx * (y - vertices[c, 1]) - wy * (x - vertices[c, 0])
                clear = clear and rise > _OFF_WALL * (wx * wx + wy * wy)
        if clear:
            excess[edge] = excess[twin] = (dx * dx + dy * dy) / size**2
            places[edge, 0], places[edge, 1] = x, y
    for edge in range(len(old_starts)):
        twin = old_twins[edge]
        if twin < edge or excess[edge] == 0:
            continue
        rivals = after(edge), after(after(edge)), after(twin), after(after(twin))
        if (
            max(excess[rivals[0]], excess[rivals[1]], excess[rivals[2]], excess[rivals[3]])
            > excess[edge]
        ):
            continue
        excess[edge] = excess[twin] = np.inf  # neither triangle splits again in this pass
        vertices[count, 0], vertices[count, 1] = places[edge, 0], places[edge, 1]
        for half, new in ((edge, edges), (twin, edges + 3)):
            ahead = after(half)
            starts[new], starts[new + 1], starts[new + 2] = (
                count,
                starts[ahead],
                starts[after(ahead)],
            )
            starts[ahead] = count
            _link(twins, new + 1, twins[ahead])
            _link(twins, new + 2, ahead)
        _link(twins, edge, edges + 3)
        _link(twins, twin, edges)
        count, edges = count + 1, edges + 6
    return vertices[:count], starts[:edges], twins[:edges]


@kernel
def _flip(vertices: Floats, starts: Indices, twins: Indices) -> None:
    """Flip edges until the two angles that face each one add up to at most 180 degrees."""
    flipped = True
    while flipped:
        flipped = False
        for edge in range(len(starts)):
            twin = twins[edge]
            if twin < edge:
                continue
            left, right = after(after(edge)), after(after(twin))
            a, b, c, d = starts[edge], starts[twin], starts[left], starts[right]
            if _cotangent(vertices, c, a, b) + _cotangent(vertices, d, b, a) < -1e-6:
                starts[edge], starts[twin] = d, c
                _link(twins, edge, twins[right])
                _link(twins, twin, twins[left])
                _link(twins, left, right)
                flipped = True


@kernel
def _cotangent(vertices: Floats, apex: int, first: int, second: int) -> float:
    ax, ay = vertices[first, 0] - vertices[apex, 0], vertices[first, 1] - vertices[apex, 1]
    bx, by = vertices[second, 0] - vertices[apex, 0], vertices[second, 1] - vertices[apex, 1]
    return (ax * bx + ay * by) / (ax * by - ay * bx)


@kernel
def _smooth(vertices: Floats, starts: Indices, twins: Indices, sizes: Floats, walls: int) -> None:
    """Move each inner vertex towards its neighbours' mean, never far enough to fold a triangle."""
    moved = np.zeros(len(vertices))
    for first in range(len(starts)):
        vertex = starts[first]
        if vertex < walls or moved[vertex]:
            continue
        moved[vertex] = 1.0
        x, y = vertices[vertex, 0], vertices[vertex, 1]
        pull_x, pull_y, total, room, edge = 0.0, 0.0, 0.0, np.inf, first
        push_x = push_y = 0.0
        while total == 0 or edge != first:
            behind = after(after(edge))
            ax, ay = vertices[starts[after(edge)], 0] - x, vertices[starts[after(edge)], 1] - y
            bx, by = vertices[starts[behind], 0] - x, vertices[starts[behind], 1] - y
            base = np.sqrt((bx - ax) ** 2 + (by - ay) ** 2)
            height = (ax * by - ay * bx) / base
            if twins[after(edge)] < 0 and height < _OFF_WALL * base and not (push_x or push_y):
                push_x, push_y = (ay - by) / 4, (bx - ax) / 4  # away from a wall that is too near
            else:
                room = min(room, height)
            weight = 1 / np.sqrt(sizes[starts[after(edge)]])  # keeps the grading from relaxing away
            pull_x, pull_y, total = pull_x + weight * ax, pull_y + weight * ay, total + weight
            edge = twins[behind]
        if push_x or push_y:
            pull_x, pull_y, total = push_x, push_y, 1.0
        scale = 1 / max(total, 2 * np.sqrt(pull_x**2 + pull_y**2) / room)
        vertices[vertex, 0], vertices[vertex, 1] = x + scale * pull_x, y + scale * pull_y
