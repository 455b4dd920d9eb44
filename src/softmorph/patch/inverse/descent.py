"""The best next point according to a cheap estimate of the curves and the limits."""

from collections.abc import Callable

import numpy as np
from scipy import optimize

from softmorph.arrays import Floats

# Each takes a stack of points. Conditions give a row for each, to be kept positive.
Cost = Callable[[Floats], Floats]
Conditions = Callable[[Floats], Floats]

_NUDGE = 1e-6
_UNIT = 0.02  # SLSQP's first step is as long as the gradient, so it works in small units


def descend(
    cost: Cost, start: Floats, radius: float, conditions: Conditions | None = None
) -> Floats:
    """Minimise within the unit cube, and within a ball around `start`."""
    unit = min(radius, _UNIT)
    stencil = np.vstack([np.zeros(len(start)), _NUDGE * np.eye(len(start))])

    def with_slopes(function: Cost, offset: Floats) -> tuple[Floats, Floats]:
        values = function(start + unit * (offset + stencil))
        return values[0], (values[1:] - values[0]).T / _NUDGE

    def slack(points: Floats) -> Floats:
        room = 1 - ((points - start) ** 2).sum(axis=1, keepdims=True) / radius**2
        return room if conditions is None else np.hstack([room, conditions(points)])

    offset = optimize.minimize(
        lambda offset: with_slopes(lambda points: np.log(cost(points)), offset),
        np.zeros(len(start)),
        jac=True,
        method="SLSQP",
        bounds=optimize.Bounds(-start / unit, (1 - start) / unit),
        constraints={
            "type": "ineq",
            "fun": lambda offset: slack(start + unit * offset[None])[0],
            "jac": lambda offset: with_slopes(slack, offset)[1],
        },
        options={"ftol": 1e-6, "maxiter": 60},
    ).x
    # Where the conditions cannot all be met, SLSQP may end outside the ball.
    step = unit * np.nan_to_num(offset)
    return np.clip(start + step / max(float(np.linalg.norm(step)) / radius, 1), 0, 1)
