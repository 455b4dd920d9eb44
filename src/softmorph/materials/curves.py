"""A test's readings, cut down to the loading curves that a law should follow."""

from collections.abc import Iterator
from typing import Self

import numpy as np
import pydantic

from softmorph.arrays import Floats
from softmorph.errors import InputError
from softmorph.files.documents import Record

FEWEST_POINTS = 3
_MOST_POINTS = 400
_REVERSAL = 0.03  # of the strain range: a smaller step back is noise
_BREAK_DROP = 0.2  # of the peak stress


class Curve(Record):
    """One loading in nominal terms, outwards from rest; negative in compression."""

    name: str
    strain: list[float] = pydantic.Field(min_length=1)
    stress_mpa: list[float]
    broke: bool = False
    notes: tuple[str, ...] = ()  # what was left out or corrected

    @pydantic.model_validator(mode="after")
    def _require_pairs(self) -> Self:
        if len(self.strain) != len(self.stress_mpa):
            raise ValueError("strain and stress_mpa differ in length")
        return self

    @property
    def in_tension(self) -> bool:
        return self.strain[-1] > 0

    @property
    def reach(self) -> float:
        return abs(self.strain[-1])


def extract_curves(name: str, strain: Floats, stress: Floats, notes: list[str]) -> list[Curve]:
    """The first loading of each specimen in a record of readings."""
    spikes = _spikes(strain) | _spikes(stress)
    if spikes.any():
        notes = [*notes, f"left out {spikes.sum()} readings that jump for a single row"]
    strain, stress = strain[~spikes], stress[~spikes]
    if (np.diff(strain) <= 0).all() and strain[0] > 0:  # listed from the far end
        strain, stress = strain[::-1], stress[::-1]
    curves = [
        _first_loading(name, branch_strain, branch_stress, notes)
        for branch_strain, branch_stress in _branches(strain, stress)
    ]
    if len(curves) > 1:
        curves = [c.model_copy(update={"name": f"{name} #{i}"}) for i, c in enumerate(curves, 1)]
    return curves


def _spikes(values: Floats) -> np.ndarray:
    """Single readings far from both neighbours, as when a decimal place is lost."""
    flagged = np.zeros(len(values), dtype=bool)
    if len(values) > 20:
        steps = np.diff(values)
        jump = np.minimum(np.abs(steps[:-1]), np.abs(steps[1:]))
        ordinary = np.maximum(np.abs(steps[:-1] + steps[1:]), np.percentile(np.abs(steps), 80))
        spread = np.subtract(*np.percentile(values, [95, 5]))
        flagged[1:-1] = (jump > 5 * ordinary) & (jump > 0.1 * spread)
    return flagged


def _branches(strain: Floats, stress: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Split a record where it jumps back to rest, or passes through rest from side to side."""
    size = np.abs(strain)
    restarts = (size[1:] < 0.4 * size[:-1]) & (-np.diff(size) > 0.3 * size.max())
    restarts[:-1] &= size[2:] > size[1:-1]
    restarts[-1] = False
    if (np.diff(strain) >= 0).all():
        restarts[:] = False
    for rows in np.split(np.arange(len(strain)), np.flatnonzero(restarts) + 1):
        piece = strain[rows]
        if piece[0] < -_REVERSAL * np.ptp(piece) and (np.diff(piece) >= 0).all():
            sides = [side for side in (rows[piece < 0][::-1], rows[piece >= 0]) if len(side) > 1]
            yield from ((strain[side], stress[side]) for side in sides)
        else:
            yield piece, stress[rows]


def _first_loading(name: str, strain: Floats, stress: Floats, notes: list[str]) -> Curve:
    notes = list(notes)
    # The first clear move away from rest says which way this test goes.
    sign = np.sign(strain[np.argmax(np.abs(strain) >= 0.2 * np.abs(strain).max())])
    strain = sign * strain
    fallen = np.maximum.accumulate(strain) - strain > _REVERSAL * np.ptp(strain)
    end = int(fallen.argmax()) if fallen.any() else len(strain)
    if end < len(strain):
        notes.append(f"used the first loading; left out {len(strain) - end} later readings")
    end = int(strain[:end].argmax()) + 1
    strain, stress = strain[:end], stress[:end] * np.sign(np.median(stress[end // 4 : end]))
    starts_at_rest = abs(strain[0]) < strain[-1] * min(1e-3, 0.1 / len(strain))
    if starts_at_rest and stress[0] > 0.01 * stress.max():
        notes.append(f"subtracted a preload of {stress[0]:.3g} MPa")
        stress = stress - stress[0]
    peak = int(stress.argmax())
    broke = bool(sign > 0 and stress[peak:].min() < (1 - _BREAK_DROP) * stress[peak])
    if broke:
        notes.append(f"cut at the peak load, at {strain[peak]:.1%} strain, before the break")
        strain, stress = strain[: peak + 1], stress[: peak + 1]
    order = np.argsort(strain, kind="stable")
    order = order[strain[order] > 0]
    strain, stress = _thin(strain[order], stress[order])
    if len(np.unique(strain)) < FEWEST_POINTS or stress.max() <= 0:
        raise InputError(
            f"{name} has no loading curve: it needs at least {FEWEST_POINTS} readings, in the "
            "order taken, in which strain and stress grow."
        )
    if sign < 0 and strain[-1] >= 1:
        raise InputError(
            f"{name} is compressed by {strain[-1]:.0%}, which is impossible. Check the "
            "specimen's height, or mark the strain column as (%)."
        )
    return Curve(
        name=name,
        strain=(sign * strain).tolist(),
        stress_mpa=(sign * stress).tolist(),
        broke=broke,
        notes=tuple(notes),
    )


def _thin(strain: Floats, stress: Floats) -> tuple[Floats, Floats]:
    """Average a dense record into bins, narrowest at small strain where designs work."""
    if len(strain) <= _MOST_POINTS:
        return strain, stress
    bins = np.ceil(np.sqrt(strain / strain[-1]) * _MOST_POINTS)
    bins[-1] += 1  # the last reading stands alone: it is the tested limit
    _, index, counts = np.unique(bins, return_inverse=True, return_counts=True)
    return np.bincount(index, strain) / counts, np.bincount(index, stress) / counts
