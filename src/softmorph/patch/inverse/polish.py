"""Close the last gap with the solver.

Every value comes from the finite patch as it will be exported. Only the slopes that suggest
the next point come from the periodic cell, which is many times quicker.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from softmorph.arrays import Floats
from softmorph.errors import InputError, NoSolutionError
from softmorph.materials import Material
from softmorph.patch.inverse.goal import Goal
from softmorph.patch.mechanics import Pull, Response, solve

_POLISHED_STARTS = 3
_HOPELESS = 2.0  # a later start that misses by this many times the best is not polished
_ROUGH_STEPS, _FINAL_STEPS = 15, 3
_NUDGE = 0.01  # of the unit cube: large against the noise of remeshing
_FIRST_RADIUS, _LEAST_RADIUS = 0.15, 5e-4
_WORTH_A_STEP = 0.002  # of a tolerance, and again of the present miss
_OVERSTRAIN_PRICE = 50.0  # tolerances, per share of the tested range exceeded
_STRAIN_SPARE = 0.02


@dataclass(frozen=True, eq=False)
class Trial:
    point: Floats
    response: Response
    miss: float
    overstrain: float

    @property
    def reaches(self) -> bool:
        return self.miss <= 1 and self.overstrain <= 1


@dataclass
class Polisher:
    goal: Goal
    material: Material
    simulations: int = 0

    def attempt(self, point: Floats, pull: Pull) -> Trial | None:
        """Simulate a point; None if it is not a shape, or does not stay stable."""
        try:
            cell = self.goal.shape_at(point).cell()
            self.simulations += 1
            response = solve(cell, self.material.model, pull)
        except (InputError, NoSolutionError):
            return None
        if response.stopped_at is not None:
            return None
        miss = float(self.goal.miss(response.poisson, response.stress_mpa))
        limited = self.material.tested_range is not None
        overstrain = self.material.overstrain(*response.local_strain) if limited else 0.0
        return Trial(point, response, miss, overstrain)

    def polish_best_of(self, starts: list[Floats], pull: Pull) -> Trial | None:
        """Polish starts on a quick mesh until one reaches the target; finish the best on `pull`."""
        rough = replace(pull, accuracy="normal") if pull.accuracy == "fine" else pull
        polished: list[tuple[Trial, bool]] = []
        stable = filter(None, (self.attempt(point, rough) for point in starts))
        for start in islice(stable, _POLISHED_STARTS):
            if polished and start.miss > _HOPELESS * max(polished[0][0].miss, 1):
                break
            trial = self._polish(start, rough, _ROUGH_STEPS, spare_material=False)
            polished.append((trial, False))
            if trial.miss <= 1 and trial.overstrain > 1 - _STRAIN_SPARE / 2:
                polished.append(
                    (self._polish(trial, rough, _ROUGH_STEPS, spare_material=True), True)
                )
            if any(trial.reaches for trial, _ in polished):
                break
        polished.sort(key=lambda pair: (not pair[0].reaches, pair[0].miss))
        for trial, spare_material in polished:
            if verified := trial if rough == pull else self.attempt(trial.point, pull):
                finished = self._polish(verified, pull, _FINAL_STEPS, spare_material)
                return verified if verified.reaches and not finished.reaches else finished
        return None

    def _polish(self, best: Trial, pull: Pull, steps: int, spare_material: bool) -> Trial:
        """Trust-region steps from `best`. With `spare_material`, stay within its tested range."""

        def cost(miss: float, overstrain: float) -> float:
            excess = max(overstrain - 1 + _STRAIN_SPARE / 2, 0) if spare_material else 0
            return miss + _OVERSTRAIN_PRICE * excess

        radius, linear = _FIRST_RADIUS, None
        for _ in range(steps):
            linear = linear or self._linearise(best, pull)
            curves, overstrain = linear
            conditions = (
                [lambda p, f=overstrain: 1 - _STRAIN_SPARE - f(p)] if spare_material else []
            )
            point = self.goal.descend(curves, best.point, radius, conditions)
            now = cost(best.miss, best.overstrain)
            hoped = cost(float(self.goal.miss(*curves(point))), overstrain(point))
            if now - hoped < _WORTH_A_STEP * (1 + now) or radius < _LEAST_RADIUS:
                break
            trial = self.attempt(point, pull)
            if trial and cost(trial.miss, trial.overstrain) < now:
                best, linear = trial, None
            else:
                radius = np.abs(point - best.point).max() / 3
        return best

    def _linearise(
        self, centre: Trial, pull: Pull
    ) -> tuple[Callable[[Floats], tuple[Floats, Floats]], Callable[[Floats], float]]:
        """Estimates of the curves and the overstrain near a trial, exact at the trial itself."""
        # A patch of one or two cells is all edge, and nothing like the endless sheet.
        quick = pull if pull.cells and pull.cells < 3 else Pull(pull.strains)
        quick = replace(quick, accuracy="normal")
        here = _readings(centre)
        slopes = np.zeros((len(centre.point), len(here)))
        for axis, nudge in enumerate(_NUDGE * np.eye(len(centre.point))):
            ends = [self.attempt(centre.point + side * nudge, quick) for side in (-1, 1)]
            if any(ends) and not all(ends):
                ends = [end or self.attempt(centre.point, quick) for end in ends]
            low, high = ends
            if low and high:
                slopes[axis] = (_readings(high) - _readings(low)) / (high.point - low.point)[axis]

        def curves(point: Floats) -> tuple[Floats, Floats]:
            poisson, log_stress = (here + (point - centre.point) @ slopes)[:-1].reshape(2, -1)
            return poisson, np.exp(log_stress)

        return curves, lambda point: float(here[-1] + (point - centre.point) @ slopes[:, -1])


def _readings(trial: Trial) -> Floats:
    response = trial.response
    return np.concatenate([response.poisson, np.log(response.stress_mpa), [trial.overstrain]])
