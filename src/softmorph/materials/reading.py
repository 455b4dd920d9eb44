"""Test files to nominal stress and strain: which columns to use, and how to convert them."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from softmorph.arrays import Floats
from softmorph.errors import InputError, require_positive
from softmorph.files.columns import Column
from softmorph.files.tables import Table, read_tables
from softmorph.materials.curves import FEWEST_POINTS, Curve, extract_curves
from softmorph.materials.sizes import Sizes, require_size, section_mm2

_STRAIN = r"strain(?! rate)|dehnung|stauchung|d[ée]formation|allongement|elongation|^eps|^ε"
_STRETCH = r"stretch|^lambda$"
_STRESS = r"stress|spannung|contrainte|^sigma|^\u03c3"
_FORCE = r"force|load|kraft|charge"
_TRAVEL = r"displacement|extension|weg|d[ée]placement|position|travel|stroke|crosshead|distance"
_GAP = r"\bgap\b|spalt"
_VOCABULARY = "|".join([_STRAIN, _STRETCH, _STRESS, _FORCE, _TRAVEL, _GAP])
_TRUE = r"true|wahr|vrai|cauchy|hencky|\blog"
_NOT_A_READING = r"\bstd|\bsd\b|\bsem\b|dev|error|modul|transverse|lateral|rate\b"
_LARGEST_PLAIN_STRAIN = 10.0  # an unlabelled column that reaches this may well be in percent


def read_curves(
    path: Path, sizes: Sizes, *, compression: bool = False, columns: Sequence[str] | None = None
) -> list[Curve]:
    """The loading curves in a test file. `compression` marks one whose signs do not say so."""
    tables = read_tables(path, _VOCABULARY, columns)
    # Short tables beside long ones are summaries of results.
    longest = max(len(table.rows) for table in tables)
    tables = [table for table in tables if len(table.rows) >= min(longest, 10, longest / 3)]
    tables = [table for table in tables if table.matching(_VOCABULARY)] or tables
    named = re.search("compress|druck", path.stem.casefold()) and "tens" not in path.stem.casefold()
    curves = []
    for table in tables:
        pairs = _pair_columns(table)
        for motion, load in pairs:
            name = table.source.replace(str(path), path.name)
            name += f", {load.heading}" if len(pairs) > 1 else ""
            pressed = compression or bool(
                named or re.search("compress|stauch", motion.name + load.name)
            )
            curves += _read_pair(name, table, motion, load, sizes, pressed)
    return curves


def _pair_columns(table: Table) -> list[tuple[Column, Column]]:
    """Each specimen's load column, with the strain or travel column that goes with it.

    Units are trusted over names, and nominal columns are preferred to true ones.
    """
    readings = [c for c in table.columns if not re.search(_NOT_A_READING, c.name)]
    lengths = [c for c in readings if c.quantity == "length"]
    loads = _first_group(
        [c for c in readings if c.quantity == "stress"],
        [c for c in readings if c.quantity == "force"],
        [c for c in readings if re.search(f"{_STRESS}|{_FORCE}", c.name)],
    )
    motions = _first_group(
        [
            c
            for c in readings
            if re.search(f"{_STRAIN}|{_STRETCH}", c.name) and c not in lengths and c not in loads
        ],
        [c for c in readings if re.search(f"{_TRAVEL}|{_GAP}", c.name) and c not in loads],
        lengths,
    )
    if not loads:
        table.one("stress or force", loads)
    if not motions:
        table.one("strain or displacement", motions)
    if len(loads) == len(motions):
        return list(zip(motions, loads, strict=True))
    return [(motions[0], load) for load in loads]


def _first_group(*groups: list[Column]) -> list[Column]:
    group = next((group for group in groups if group), [])
    return [column for column in group if not re.search(_TRUE, column.name)] or group


def _read_pair(
    name: str, table: Table, motion: Column, load: Column, sizes: Sizes, pressed: bool
) -> list[Curve]:
    # Specimens side by side end at different rows.
    filled = np.array([bool(cell) for cell in table.cells(load)])
    table = table.where((filled[::-1].cumsum()[::-1] > 0).tolist())
    if len(table.rows) < FEWEST_POINTS:
        raise InputError(
            f"{table.source} has {len(table.rows)} readings; it needs {FEWEST_POINTS}."
        )
    is_force = load.quantity == "force" or (not load.unit and bool(re.search(_FORCE, load.name)))
    loads = table.values(load, "force" if is_force else "stress")
    notes = [f"read '{motion.heading}' and '{load.heading}'"]
    is_travel = motion.quantity == "length" or not (
        motion.quantity == "ratio" or re.search(f"{_STRAIN}|{_STRETCH}", motion.name)
    )
    if is_travel:
        strain = _strain_from_travel(table, motion, loads, sizes, pressed, notes)
    else:
        strain = _read_strain(table, motion, pressed)
    if is_force:
        loads = loads / section_mm2(table, sizes, bool(np.median(strain) < 0), notes)
    elif re.search(_TRUE, load.name):
        loads = loads / (1 + strain)
    return extract_curves(name, strain, loads, notes)


def _read_strain(table: Table, column: Column, pressed: bool) -> Floats:
    strain = table.values(column, "ratio", assume="fraction")
    if re.search(_STRETCH, column.name) and np.abs(strain).min() > 0.05:
        return strain - 1
    unlabelled = not column.unit and not table.cells(column)[-1].endswith("%")
    if (
        unlabelled
        and np.abs(strain).max() >= _LARGEST_PLAIN_STRAIN
        and not _is_fraction(table, strain)
    ):
        raise InputError(
            f"{table.source}: column '{column.heading}' reaches {np.abs(strain).max():g}, which "
            f"could be percent or a fraction. Head it '{column.name} (%)' or "
            f"'{column.name} (mm/mm)'."
        )
    strain = _signed(strain, pressed)
    return np.expm1(strain) if re.search(_TRUE, column.name) else strain


def _is_fraction(table: Table, strain: Floats) -> bool:
    """Whether a true strain column beside this one shows it to be a fraction."""
    logs = [c for c in table.matching(_STRAIN) if re.search(_TRUE, c.name)]
    reach = np.log1p(np.abs(strain).max())
    return any(np.isclose(table.values(c, "ratio", "fraction").max(), reach, 0.05) for c in logs)


def _strain_from_travel(
    table: Table, column: Column, loads: Floats, sizes: Sizes, pressed: bool, notes: list[str]
) -> Floats:
    travel = table.values(column, "length")
    if re.search(_GAP, column.name):
        notes.append(f"took the first gap, {travel[0]:.4g} mm, as the height")
        require_positive(f"{table.source}: the first gap", travel[0])
        return travel / travel[0] - 1
    # A crosshead that starts well off zero, under little load, was not zeroed.
    peak = np.abs(loads).argmax()
    far = abs(travel[0]) > 3 * np.abs(np.diff(travel)).mean()
    if far and abs(loads[0] * travel[peak]) < 0.25 * abs(loads[peak] * travel[0]):
        notes.append(f"measured travel from its first reading, {travel[0]:.4g} mm")
        travel = travel - travel[0]
    travel = _signed(travel, pressed)
    height = sizes.height if np.median(travel) < 0 else None
    gauge = height or require_size(table, sizes, "gauge")
    notes.append(f"gauge length {gauge:g} mm")
    return travel / gauge


def _signed(motion: Floats, pressed: bool) -> Floats:
    return (
        -motion
        if pressed and motion.max() > -motion.min() and motion.min() > -0.05 * motion.max()
        else motion
    )
