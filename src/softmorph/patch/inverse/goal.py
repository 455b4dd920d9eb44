"""What a search minimises, and the region that it may search."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import optimize

from softmorph.arrays import Floats
from softmorph.patch.geometry import Shape
from softmorph.patch.sheet import Sheet
from softmorph.patch.target import Target, Tolerance

Estimate = Callable[[Floats], tuple[Floats, Floats]]  # a point's curves at the target's levels

_NORM = 32  # near enough to the worse of the two errors, yet smooth
_ROUNDED = 0.005  # the corner of |x| is rounded off over this share of a tolerance
_SPARE = 1e-4  # of each limit, so that rounding cannot cross it


@dataclass(frozen=True)
class Goal:
    target: Target
    tolerance: Tolerance
    family: type[Shape]
    sheet: Sheet

    def miss(self, poisson: Floats, stress_mpa: Floats) -> Floats:
        """The worse mean error, in tolerances: about 1 where the target is just reached."""
        shares = self.target.shares(poisson, stress_mpa, self.tolerance)
        means = np.array([np.hypot(share, _ROUNDED).mean(axis=-1) for share in shares])
        worst = means.max(axis=0)
        return worst * np.linalg.norm(means / worst, _NORM, axis=0)

    def margins(self, point: Floats) -> dict[str, float]:
        return self.sheet.margins(self.family.measure(*self.family.lengths_at(point)))

    def allows(self, point: Floats) -> bool:
        return min(self.margins(point).values()) >= _SPARE / 2

    def shape_at(self, point: Floats) -> Shape:
        """The shape at the size that suits the sheet."""
        return self.family.at(point, self.sheet.scale_for(self.family.at(point).features))

    def nearest_allowed(self, point: Floats, allowed: Floats) -> Floats:
        """The point if it can be made; if not, the closest that can, given some that can."""
        if self.allows(point):
            return point
        start = allowed[np.linalg.norm(allowed - point, axis=1).argmin()]
        return self._minimise(lambda trial: np.sum((trial - point) ** 2), start, 1.0, [])

    def descend(
        self,
        estimate: Estimate,
        start: Floats,
        radius: float = 1.0,
        conditions: Sequence[Callable[[Floats], float]] = (),
    ) -> Floats:
        """The best allowed point near `start` by an estimate, keeping `conditions` positive."""
        return self._minimise(lambda p: np.log(self.miss(*estimate(p))), start, radius, conditions)

    def _minimise(
        self,
        cost: Callable[[Floats], Any],
        start: Floats,
        radius: float,
        conditions: Sequence[Callable[[Floats], float]],
    ) -> Floats:
        def slack(point: Floats) -> Floats:
            margins = np.array(list(self.margins(point).values())) - _SPARE
            return np.append(margins, [condition(point) for condition in conditions])

        # SLSQP's first step is as long as the gradient, so work in small units of the cube.
        unit = min(radius, 0.02)
        low, high = np.maximum(start - radius, 0), np.minimum(start + radius, 1)
        offset = optimize.minimize(
            lambda offset: cost(start + unit * offset),
            np.zeros(len(start)),
            method="SLSQP",
            bounds=optimize.Bounds((low - start) / unit, (high - start) / unit),
            constraints={"type": "ineq", "fun": lambda offset: slack(start + unit * offset)},
            options={"ftol": 1e-8, "maxiter": 200},
        ).x
        found = np.clip(start + unit * offset, 0, 1)
        return found if self.allows(found) else start
