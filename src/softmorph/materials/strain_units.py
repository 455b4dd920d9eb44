"""Whether a strain column without a unit can be trusted to hold fractions."""

import re

import numpy as np

from softmorph.arrays import Floats
from softmorph.errors import InputError
from softmorph.files.columns import Column
from softmorph.files.tables import Table
from softmorph.materials.pairing import STRAIN, TRUE

STRAIN_UNITS = "percent", "fraction"
_LARGEST_PLAIN_STRAIN = 10.0  # an unlabelled column that reaches this may well be in percent
_SOFT_SOLID_MPA = 8.0  # few rubbers carry more at 100% strain; most plastics do at 1%


def require_plain_fraction(table: Table, column: Column, strain: Floats, stress: Floats) -> None:
    """Refuse a strain column without a unit if it may as well be in percent."""
    size = np.abs(strain)
    if column.unit or table.cells(column)[-1].endswith("%") or size.max() < 1:
        return
    order = np.argsort(size)
    load = np.abs(stress[order])
    carried = max(np.interp(1, size[order], load), load[size[order] <= 1].max(initial=0))
    stiff = size.max() > 1 and carried > _SOFT_SOLID_MPA
    if (stiff or size.max() >= _LARGEST_PLAIN_STRAIN) and not _is_fraction(table, column, size):
        evidence = f", with {carried:.3g} MPa by a strain of 1" if stiff else ""
        raise InputError(
            f"{table.source}: column '{column.heading}' reaches {size.max():g}{evidence}, which "
            "could be percent or a fraction. Pass --strain-unit percent or --strain-unit fraction "
            f"to `softmorph material fit`, or head it '{column.name} (%)' or "
            f"'{column.name} (mm/mm)'."
        )


def _is_fraction(table: Table, column: Column, size: Floats) -> bool:
    """Whether a true strain column beside this one shows it to be a fraction."""
    logs = [c for c in table.matching(STRAIN) if re.search(TRUE, c.name) and c != column]
    reach = np.log1p(size.max())
    return any(np.isclose(table.values(c, "ratio", "fraction").max(), reach, 0.05) for c in logs)
