"""The curves that a patch should follow, and how near counts as reaching them."""

from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from softmorph.arrays import Floats
from softmorph.errors import InputError, require_positive
from softmorph.files.columns import Column
from softmorph.files.numerals import is_number
from softmorph.files.tables import Table, read_table

MOST_TARGET_STRAIN = 1.0
MOST_POINTS = 100_000
_STRAIN, _POISSON, _STRESS = (
    r"strain|dehnung|d[ée]formation",
    "poisson|^nu$|^\u03bd$",
    "stress|spannung|contrainte",
)
_TRUE = r"true|cauchy|hencky|\blog"
_NOT_A_CURVE = r"\bstd|\bsd\b|\bsem\b|dev|error|modul|time|index|step|point|^id$|^no\b|unnamed"


class Errors(NamedTuple):
    """Mean absolute errors over the target's points; None for a curve that it does not give."""

    poisson: float | None
    stress_mpa: float | None


@dataclass(frozen=True)
class Tolerance:
    poisson: float = 0.02
    stress: float = 0.03  # of the target's peak

    def __post_init__(self) -> None:
        require_positive("--poisson-tolerance", self.poisson)
        require_positive("--stress-tolerance", self.stress, most=1)


class Target:
    """Nominal strains, in any order, with Poisson's ratios, nominal stresses or both.

    Points at zero strain are dropped: every patch has no stress there, and no Poisson's ratio.
    """

    def __init__(
        self,
        strain: ArrayLike,
        poisson: ArrayLike | None = None,
        stress_mpa: ArrayLike | None = None,
        name: str = "The target",
    ) -> None:
        self.name = name
        given = np.asarray(strain, dtype=float)
        if poisson is None and stress_mpa is None:
            raise InputError(f"{name} needs a 'poisson' column, a 'stress (MPa)' column, or both.")
        self._require_strains(given)
        order = np.argsort(given, kind="stable")[np.count_nonzero(given == 0) :]
        self.strain: Floats = given[order]
        self.poisson = self._curve("poisson", poisson, given, order)
        self.stress_mpa = self._curve("stress", stress_mpa, given, order)
        if self.stress_mpa is not None and self.stress_mpa.max() <= 0:
            raise InputError(f"{name} has no positive stress. Give the stresses of a pull.")

    @classmethod
    def read(cls, path: str | PathLike[str]) -> "Target":
        """A table with `strain`, and one or both of `poisson` and `stress (UNIT)`."""
        table = read_table(Path(path), "|".join([_STRAIN, _POISSON, _STRESS]))
        found = _find_columns(table)
        strain = table.values(found["strain"], "ratio", assume="fraction")
        table = table.where((strain != 0).tolist())
        return cls(
            strain[strain != 0],
            table.values(found["poisson"], "ratio", "fraction") if "poisson" in found else None,
            table.values(found["stress"], "stress") if "stress" in found else None,
            Path(path).name,
        )

    @cached_property
    def levels(self) -> Floats:
        """The distinct strains, rising."""
        return np.unique(self.strain)

    @property
    def peak_mpa(self) -> float:
        assert self.stress_mpa is not None
        return float(self.stress_mpa.max())

    def thinned(self, points: int) -> "Target":
        """The target with runs of neighbouring points averaged, to leave at most `points`."""
        runs = np.array_split(np.arange(len(self.strain)), min(points, len(self.strain)))
        strain, poisson, stress_mpa = (
            None if curve is None else [curve[run].mean() for run in runs]
            for curve in (self.strain, self.poisson, self.stress_mpa)
        )
        assert strain is not None
        return Target(strain, poisson, stress_mpa, self.name)

    def errors(self, poisson: Floats, stress_mpa: Floats) -> Errors:
        """The errors of curves given at `levels`."""
        means = (
            None if m is None else float(np.abs(m).mean())
            for m in self._misfits(poisson, stress_mpa)
        )
        return Errors(*means)

    def shares(self, poisson: Floats, stress_mpa: Floats, tolerance: Tolerance) -> list[Floats]:
        """The misfit at each point of each given curve, as a share of its tolerance."""
        in_poisson, in_stress = self._misfits(poisson, stress_mpa)
        shares = [] if in_poisson is None else [in_poisson / tolerance.poisson]
        return shares + (
            [] if in_stress is None else [in_stress / (tolerance.stress * self.peak_mpa)]
        )

    def _misfits(self, poisson: Floats, stress_mpa: Floats) -> list[Floats | None]:
        level = np.searchsorted(self.levels, self.strain)
        pairs = (poisson, self.poisson), (stress_mpa, self.stress_mpa)
        return [None if wanted is None else got[..., level] - wanted for got, wanted in pairs]

    def _require_strains(self, strain: Floats) -> None:
        if strain.ndim != 1 or not strain.any() or not np.isfinite(strain).all():
            raise InputError(f"{self.name} needs a list of strains, finite and not all zero.")
        if len(strain) > MOST_POINTS:
            raise InputError(f"{self.name} has {len(strain)} points. Keep at most {MOST_POINTS}.")
        if strain.min() < 0:
            raise InputError(f"{self.name} has a strain of {strain.min():g}. Keep to tension.")
        if strain.max() > MOST_TARGET_STRAIN:
            raise InputError(
                f"{self.name} reaches a strain of {strain.max():g}; the limit is "
                f"{MOST_TARGET_STRAIN:g}. If it is in percent, head the column 'strain (%)'."
            )

    def _curve(
        self, label: str, values: ArrayLike | None, strain: Floats, order: np.ndarray
    ) -> Floats | None:
        if values is None:
            return None
        curve = np.asarray(values, dtype=float)
        if curve.shape != strain.shape or not np.isfinite(curve[order]).all():
            raise InputError(f"{self.name} needs one finite {label} value for each strain.")
        return curve[order]


def _find_columns(table: Table) -> dict[str, Column]:
    """The strain column and each curve's. A curve is never dropped for an unfamiliar heading."""
    filled = [c for c in table.columns if c.name and any(map(is_number, table.cells(c)))]
    filled = [c for c in filled if c not in table.matching(_NOT_A_CURVE)]
    groups = {
        "strain": [c for c in table.matching(_STRAIN) if c.quantity != "stress"],
        "poisson": table.matching(_POISSON),
        "stress": [
            c for c in table.columns if c.quantity == "stress" or c in table.matching(_STRESS)
        ],
    }
    found = {}
    for label, group in groups.items():
        group = [c for c in group if c not in table.matching(_NOT_A_CURVE) and any(table.cells(c))]
        nominal = [column for column in group if column not in table.matching(_TRUE)]
        if group and not nominal:
            raise InputError(f"{table.source} gives true {label}. Convert it to nominal {label}.")
        if nominal or label == "strain":
            found[label] = table.one(label, nominal)
    unknown = [c for c in filled if not any(c in group for group in groups.values())]
    if unknown and len(found) < len(groups):
        raise InputError(
            f"{table.source}: column '{unknown[0].heading}' is not understood. Head it 'poisson' "
            "or 'stress (MPa)', or delete it."
        )
    return found
