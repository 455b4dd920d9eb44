"""How large elements may be at each place: small in thin, curved or notched material."""

from dataclasses import dataclass, replace

import numpy as np

from softmorph.arrays import Floats
from softmorph.fem.compiled import kernel
from softmorph.fem.meshing.boundary import Ring, on_box

_PROBE_SPACING = 0.06  # of the box
_PROBE_TURN = 0.15  # radians
_WIDTH_GROWTH = 0.5  # how fast a ligament's width stops mattering with distance


@dataclass(frozen=True)
class Density:
    along: float  # element size over the local ligament width
    notch: float  # the same at a right-angled re-entrant corner
    growth: float  # gain in size per unit of distance from a finer place
    turn: float  # radians that a curved boundary may turn in one element
    largest: float  # element size over the shorter side of the box

    def refined(self, factor: float) -> "Density":
        """The density with every size multiplied by `factor`."""
        sizes = ("along", "notch", "turn", "largest")
        return replace(self, **{name: getattr(self, name) * factor for name in sizes})


def size_sources(rings: list[Ring], box: Floats, density: Density) -> Floats:
    """Rows of x, y, size and growth. `size_at` takes the least size that any of them allows."""
    starts, ends, radii = (np.concatenate(part) for part in zip(*map(_probe, rings), strict=True))
    middles = (starts + ends) / 2
    free = ~on_box(middles, box).any(axis=1)
    middles, radii = middles[free], radii[free]
    widths = np.minimum(_widths(starts[free], ends[free]), box.min())
    notches = np.vstack([ring.notches for ring in rings])
    apart = np.hypot(*(notches[:, None, :2] - middles).transpose(2, 0, 1))
    notch_widths = (widths + _WIDTH_GROWTH * apart).min(axis=1, initial=box.min())
    # A blunter notch has a weaker singularity and needs less grading.
    severity = np.minimum(notches[:, 2] / (np.pi / 2), 1.0)
    notch_sizes = notch_widths * density.along * (density.notch / density.along) ** severity
    wall_sizes = np.minimum(density.along * widths, density.turn * radii)
    # Widths vanish at a sharp tip, which carries no stress.
    wall_sizes = np.maximum(wall_sizes, 0.05 * density.along * widths.mean() if free.any() else 0)
    sources = np.full((4, 1 + len(notches) + len(middles)), density.growth)
    sources[:, 0] = 0.0, 0.0, density.largest * box.min(), 0.0
    sources[:2, 1:] = np.concatenate([notches[:, :2], middles]).T
    sources[2, 1:] = np.concatenate([notch_sizes, wall_sizes])
    return sources


@kernel
def size_at(sources: Floats, x: float, y: float) -> float:
    size = np.inf
    for source in range(sources.shape[1]):
        room = size - sources[2, source]
        gain = sources[3, source] ** 2 * (
            (sources[0, source] - x) ** 2 + (sources[1, source] - y) ** 2
        )
        if room > 0 and gain < room * room:  # most sources are ruled out without a square root
            size = sources[2, source] + np.sqrt(gain)
    return size


def _probe(ring: Ring) -> tuple[Floats, Floats, Floats]:
    """Short chords along a ring, and the radius of curvature at each."""
    effort = ring.arc / _PROBE_SPACING + ring.bend / _PROBE_TURN
    marks = np.interp(ring.breaks, ring.arc, effort)
    chords = np.concatenate([[0.0], np.ceil(np.diff(marks)).cumsum()])
    arc = np.interp(np.interp(np.arange(chords[-1] + 1), chords, marks), effort, ring.arc)
    points, bend = ring.at(arc), np.interp(arc, ring.arc, ring.bend)
    radii = (arc[1:] - arc[:-1]) / (bend[1:] - bend[:-1] + 1e-12)
    return points[:-1], points[1:], radii


@kernel
def _widths(starts: Floats, ends: Floats) -> Floats:
    """Distance through the solid from the middle of each chord, along its normal."""
    widths = np.empty(len(starts))
    for chord in range(len(starts)):
        x, y = (starts[chord, 0] + ends[chord, 0]) / 2, (starts[chord, 1] + ends[chord, 1]) / 2
        tx, ty = ends[chord, 0] - starts[chord, 0], ends[chord, 1] - starts[chord, 1]
        nearest = np.inf
        for other in range(len(starts)):
            ax, ay = starts[other, 0] - x, starts[other, 1] - y
            bx, by = ends[other, 0] - x, ends[other, 1] - y
            before, after = ax * tx + ay * ty, bx * tx + by * ty
            if before >= 0 > after:  # the ray meets a wall that runs the opposite way
                share = before / (before - after)
                depth = (ay + share * (by - ay)) * tx - (ax + share * (bx - ax)) * ty
                if 0 < depth < nearest:
                    nearest = depth
        widths[chord] = nearest / np.sqrt(tx * tx + ty * ty)
    return widths
