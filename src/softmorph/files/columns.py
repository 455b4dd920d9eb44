"""A column heading, read as a name and a unit."""

import re
from dataclasses import dataclass

from softmorph.files.numerals import is_number
from softmorph.files.units import Quantity, Unit, parse_unit

_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_SEPARATOR = re.compile(r"\s+in\s+|\s*[/,]\s*|[\s_]+|(?=%)")
_LONGEST_UNIT = 7  # letters; longer bracketed words are part of the name


@dataclass(frozen=True)
class Column:
    index: int
    heading: str  # as the user wrote it
    name: str  # lower case, without the unit
    unit_text: str

    @classmethod
    def parse(cls, index: int, heading: str, unit_text: str = "") -> "Column":
        name, own_unit = _split_heading(heading.lstrip("# "))
        name = " ".join(name.replace("_", " ").casefold().split())
        # A dash in a row of units says only that the row has nothing to add.
        return cls(index, heading, name, unit_text.strip("()[] -") or own_unit)

    @property
    def unit(self) -> Unit | None:
        return parse_unit(self.unit_text)

    @property
    def quantity(self) -> Quantity | None:
        return self.unit.quantity if self.unit else None


def _split_heading(heading: str) -> tuple[str, str]:
    """'Stress (MPa)', 'stress_kpa' and 'Strain / %' as a name and a unit."""
    groups = list(_BRACKETED.finditer(heading))
    known = [group for group in groups if parse_unit(group[1])]
    for separator in [] if known else _SEPARATOR.finditer(heading):
        suffix = heading[separator.end() :]
        if separator.start() and parse_unit(suffix) and not is_number(suffix):
            return heading[: separator.start()], suffix
    short = [group for group in groups if len(group[1]) <= _LONGEST_UNIT]
    unknown = [group for group in short if group[1].casefold() not in ("true", "nominal", "eng")]
    for group in reversed(known or unknown):
        return heading[: group.start()] + heading[group.end() :], group[1].strip()
    return heading, ""
