"""How a design stands against its target."""

from dataclasses import dataclass

from softmorph.patch.sheet import Sheet
from softmorph.patch.target import KINDS, Errors, Target, Tolerance


@dataclass(frozen=True)
class Verdict:
    target: Target
    tolerance: Tolerance
    sheet: Sheet
    mean_errors: dict[str, float]  # of each of the target's curves
    limits: list[str]  # why the target is not reached, in sentences

    @property
    def reached(self) -> bool:
        return not self.limits

    @property
    def errors(self) -> Errors:
        keys = map(self.target.keys_of, Errors._fields)
        return Errors(*(max((self.mean_errors[key] for key in own), default=None) for own in keys))

    @property
    def summary(self) -> str:
        if not self.reached:
            return " ".join(["Target not reached; this is the nearest design.", *self.limits])
        return f"Target reached: the simulated mean error is {self.errors_in_words}."

    @property
    def errors_in_words(self) -> str:
        errors = self.mean_errors.items()
        return " and ".join(in_words(self.target, key, error) for key, error in errors)


def in_words(target: Target, key: str, error: float) -> str:
    kind = KINDS[key]
    if kind.quantity == "poisson":
        return f"{error:.2g} in {kind.label}"
    return f"{error / target.curves[key].max():.2%} of peak {kind.label}"
