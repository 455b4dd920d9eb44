"""A specimen's sizes, from the user or from the preamble of its test file."""

import re
from dataclasses import dataclass, fields

import numpy as np

from softmorph.errors import InputError, require_positive
from softmorph.files.columns import Column
from softmorph.files.numerals import decimal_marks, is_number, parse_number
from softmorph.files.tables import Table
from softmorph.files.units import parse_unit

_SIZE_NAMES = {
    "width": ["width|breite|largeur"],
    "thickness": ["thickness|dicke|[ée]paisseur"],
    "diameter": ["diam|durchmesser"],
    "gauge": [r"gau?ge|messlänge|\bl0\b", "length|länge|longueur|height|höhe|hauteur"],
}


@dataclass(frozen=True)
class Sizes:
    """Specimen sizes in mm. They take the place of any in a file's preamble."""

    width: float | None = None
    thickness: float | None = None
    gauge: float | None = None
    diameter: float | None = None  # of a cylinder, as compression specimens are
    height: float | None = None  # of compression specimens, where it is not `gauge`

    def __post_init__(self) -> None:
        for field in fields(self):
            if (size := getattr(self, field.name)) is not None:
                require_positive(f"--{field.name}", size)


def section_mm2(table: Table, sizes: Sizes, pressed: bool, notes: list[str]) -> float:
    diameter = sizes.diameter or (None if sizes.width else _stated_size(table, "diameter"))
    if diameter and (pressed or not (sizes.width or _stated_size(table, "width"))):
        notes.append(f"diameter {diameter:g} mm")
        return np.pi * diameter**2 / 4
    width, thickness = (require_size(table, sizes, size) for size in ("width", "thickness"))
    notes.append(f"section {width:g} x {thickness:g} mm")
    return width * thickness


def require_size(table: Table, sizes: Sizes, size: str) -> float:
    value = getattr(sizes, size) or _stated_size(table, size)
    if not value:
        raise InputError(
            f"{table.source} does not state the specimen's {size}. Pass --{size} in mm to "
            "`softmorph material fit`."
        )
    return value


def _stated_size(table: Table, size: str) -> float | None:
    """A size from the nearest preamble row such as 'Width (mm);6' or 'Width, 6, mm'."""
    for pattern in _SIZE_NAMES[size]:
        for row in reversed(table.preamble):
            key, value, after = [*filter(None, row), "", "", ""][:3]
            label = Column.parse(0, key.rstrip(": "))
            unit = label.unit or parse_unit(after)
            if (
                re.search(pattern, label.name)
                and is_number(value)
                and unit
                and unit.quantity == "length"
            ):
                try:
                    number = parse_number(value, decimal_marks([value]) or table.decimal_marks)
                except ValueError as error:
                    raise InputError(f"{table.source}: {key} '{value}' {error}.") from None
                require_positive(f"{table.source}: {key}", number)
                return number * unit.factor
    return None
