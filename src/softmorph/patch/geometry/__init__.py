"""What a patch looks like: families of shapes, and the cells that they draw."""

from softmorph.errors import require_choice
from softmorph.patch.geometry.cell import Cell
from softmorph.patch.geometry.shape import Shape
from softmorph.patch.geometry.sinusoid import Sinusoid

FAMILIES: dict[str, type[Shape]] = {family.FAMILY: family for family in (Sinusoid,)}


def family_named(name: str) -> type[Shape]:
    require_choice("The family", name.casefold(), FAMILIES)
    return FAMILIES[name.casefold()]


__all__ = ["FAMILIES", "Cell", "Shape", "Sinusoid", "family_named"]
