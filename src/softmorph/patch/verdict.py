"""How a design stands against its target."""

from dataclasses import dataclass

from softmorph.patch.sheet import Sheet
from softmorph.patch.target import Errors, Target, Tolerance


@dataclass(frozen=True)
class Verdict:
    target: Target
    tolerance: Tolerance
    sheet: Sheet
    errors: Errors
    limits: list[str]  # why the target is not reached, in sentences

    @property
    def reached(self) -> bool:
        return not self.limits

    @property
    def summary(self) -> str:
        if not self.reached:
            return " ".join(["Target not reached; this is the nearest design.", *self.limits])
        errors = []
        if self.errors.poisson is not None:
            errors.append(f"{self.errors.poisson:.2g} in Poisson's ratio")
        if self.errors.stress_mpa is not None:
            errors.append(f"{self.errors.stress_mpa / self.target.peak_mpa:.2%} of peak stress")
        return f"Target reached: the simulated mean error is {' and '.join(errors)}."
