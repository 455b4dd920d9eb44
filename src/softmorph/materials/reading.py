"""Test files to nominal stress and strain."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from softmorph.arrays import Floats
from softmorph.errors import InputError, require_positive
from softmorph.files.columns import Column
from softmorph.files.tables import Table, read_tables
from softmorph.materials.curves import FEWEST_POINTS, Curve, extract_curves
from softmorph.materials.direction import compression_mark
from softmorph.materials.pairing import FORCE, GAP, STRAIN, STRETCH, TRUE, VOCABULARY, pair_columns
from softmorph.materials.sizes import Sizes, gauge_mm, section_mm2
from softmorph.materials.strain_units import require_plain_fraction


def read_curves(
    path: Path,
    sizes: Sizes,
    *,
    compression: bool = False,
    columns: Sequence[str] | None = None,
    strain_unit: str | None = None,
) -> list[Curve]:
    """The loading curves in a test file. `compression` marks one whose signs do not say so."""
    tables = read_tables(path, VOCABULARY, columns)
    # Short tables beside long ones are summaries of results.
    longest = max(len(table.rows) for table in tables)
    tables = [table for table in tables if len(table.rows) >= min(longest, 10, longest / 3)]
    tables = [table for table in tables if table.matching(VOCABULARY)] or tables
    curves = []
    for table in tables:
        pairs = pair_columns(table)
        for motion, load in pairs:
            name = table.source.replace(str(path), path.name)
            name += f", {load.heading}" if len(pairs) > 1 else ""
            notes = [f"read '{motion.heading}' and '{load.heading}'"]
            headings = f"{motion.name} {load.name}"
            mark = "--compression" if compression else compression_mark(path, headings)
            strain, stress = _read_pair(table, motion, load, sizes, mark, strain_unit, notes)
            from_gap = bool(re.search(GAP, motion.name))
            curves += extract_curves(
                name, strain, stress, notes, pressed=bool(mark), from_gap=from_gap
            )
    return curves


def _read_pair(
    table: Table,
    motion: Column,
    load: Column,
    sizes: Sizes,
    mark: str,
    strain_unit: str | None,
    notes: list[str],
) -> tuple[Floats, Floats]:
    # Specimens side by side end at different rows.
    filled = np.array([bool(cell) for cell in table.cells(load)])
    table = table.where((filled[::-1].cumsum()[::-1] > 0).tolist())
    if len(table.rows) < FEWEST_POINTS:
        raise InputError(
            f"{table.source} has {len(table.rows)} readings; it needs {FEWEST_POINTS}."
        )
    is_force = load.quantity == "force" or (not load.unit and bool(re.search(FORCE, load.name)))
    loads = table.values(load, "force" if is_force else "stress")
    is_travel = motion.quantity == "length" or not (
        motion.quantity == "ratio" or re.search(f"{STRAIN}|{STRETCH}", motion.name)
    )
    if is_travel:
        strain = _strain_from_travel(table, motion, loads, sizes, mark, notes)
    elif _is_stretch(table, motion):
        strain = table.values(motion, "ratio", assume="fraction") - 1
    else:
        strain = _signed(table.values(motion, "ratio", strain_unit or "fraction"), mark, notes)
    if is_force:
        loads = loads / section_mm2(table, sizes, bool(np.median(strain) < 0), notes)
    if not is_travel and not _is_stretch(table, motion):
        if strain_unit is None:
            require_plain_fraction(table, motion, strain, loads)
        if re.search(TRUE, motion.name):
            strain = np.expm1(strain)
    if not is_force and re.search(TRUE, load.name):
        loads = loads / (1 + strain)
    return strain, loads


def _is_stretch(table: Table, column: Column) -> bool:
    """A 'stretch' that starts from zero is a strain."""
    if not re.search(STRETCH, column.name):
        return False
    return bool(np.abs(table.values(column, "ratio", assume="fraction")).min() > 0.05)


def _strain_from_travel(
    table: Table, column: Column, loads: Floats, sizes: Sizes, mark: str, notes: list[str]
) -> Floats:
    travel = table.values(column, "length")
    if re.search(GAP, column.name):
        notes.append(f"took the first gap, {travel[0]:.4g} mm, as the height")
        require_positive(f"{table.source}: the first gap", travel[0])
        return travel / travel[0] - 1
    # A crosshead that starts well off zero, under little load, was not zeroed.
    peak = np.abs(loads).argmax()
    far = abs(travel[0]) > 3 * np.abs(np.diff(travel)).mean()
    if far and abs(loads[0] * travel[peak]) < 0.25 * abs(loads[peak] * travel[0]):
        notes.append(f"measured travel from its first reading, {travel[0]:.4g} mm")
        travel = travel - travel[0]
    travel = _signed(travel, mark, notes)
    gauge = gauge_mm(table, sizes, bool(np.median(travel) < 0))
    notes.append(f"gauge length {gauge:g} mm")
    return travel / gauge


def _signed(motion: Floats, mark: str, notes: list[str]) -> Floats:
    """Negative in compression, where a `mark` says that positive readings are that."""
    if mark and motion.max() > -motion.min() and motion.min() > -0.05 * motion.max():
        notes.append(f"taken as compression because of {mark}")
        return -motion
    return motion
