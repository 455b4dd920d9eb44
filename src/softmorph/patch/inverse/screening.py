"""Where to start the solver: the design network's proposal, and the surrogate's best."""

from dataclasses import dataclass, replace

import numpy as np

from softmorph.arrays import Floats
from softmorph.errors import InputError
from softmorph.patch.inverse.goal import Goal
from softmorph.patch.mechanics import Curves
from softmorph.patch.surrogate import Model
from softmorph.patch.surrogate.default import Default, feasible_points

_POOL = 2048
_STARTS = 4
_DISTINCT = 0.08  # of the unit cube
_MOST_LEVELS = 60


def allowed_points(goal: Goal, seed: int) -> Floats:
    """Points spread over the shapes that the sheet allows."""
    points = feasible_points(goal.family, _POOL, seed)
    allowed = points[[goal.allows(point) for point in points]]
    if not len(allowed):
        margins = max((goal.margins(point) for point in points), key=lambda m: min(m.values()))
        worst = min(margins, key=lambda name: margins[name])
        raise InputError(f"No {goal.family.FAMILY} fits these sizes: {worst}. Relax one of them.")
    return allowed


@dataclass(frozen=True, eq=False)
class Screening:
    proposal: Floats  # the design network's own answer, moved only if it cannot be made
    starts: list[Floats]  # distinct candidates, best first
    predicted: Curves | None = None  # a row for every allowed point


def screen(goal: Goal, model: Model, allowed: Floats) -> Screening:
    method = model.method
    proposal = goal.nearest_allowed(method.propose(model.networks, goal.target), allowed)
    if not isinstance(method, Default):  # the paper's forward networks are not scale-free
        return Screening(proposal, [proposal])
    goal = replace(goal, target=goal.target.thinned(_MOST_LEVELS))
    levels = goal.target.levels

    def predict(points: Floats) -> tuple[Floats, Floats]:
        return method.curves_at(model.networks, points, levels)

    curves = predict(allowed)
    ranked = allowed[goal.miss(*curves).argsort()]
    refined = [goal.descend(predict, point) for point in [proposal, *_distinct(list(ranked))]]
    starts = _distinct(sorted(refined, key=lambda point: float(goal.miss(*predict(point)))))
    # A start can fail in the solver, so keep some that lie elsewhere.
    return Screening(proposal, _distinct([*starts, *ranked], 2 * _STARTS), Curves(levels, *curves))


def _distinct(points: list[Floats], count: int = _STARTS) -> list[Floats]:
    kept: list[Floats] = []
    for point in points:
        if len(kept) < count and all(np.linalg.norm(point - other) > _DISTINCT for other in kept):
            kept.append(point)
    return kept
