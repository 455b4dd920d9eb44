"""What every family of cells provides."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import ClassVar, NamedTuple, Self

import numpy as np

from softmorph.arrays import Floats
from softmorph.errors import InputError
from softmorph.patch.geometry.cell import Cell

_ROUNDING = 1e-9


class Features(NamedTuple):
    """The lengths that decide whether a shape can be made."""

    narrowest: float
    widest: float
    gap: float  # the narrowest opening; not positive where ligaments overlap
    side: float  # the longer side of the cell


@dataclass(frozen=True)
class Shape(ABC):
    """One member of a family. Its fields are lengths in mm, and the first sets its size.

    Curves depend only on the ratios of the other lengths to the first. Searches and networks
    see those as a point in the unit cube: their logarithms, scaled to `RATIOS`.
    """

    FAMILY: ClassVar[str]
    RATIOS: ClassVar[dict[str, tuple[float, float]]]
    SYMBOLS: ClassVar[dict[str, tuple[str, ...]]] = {}  # other headings for a parameter

    @abstractmethod
    def cell(self) -> Cell: ...

    @staticmethod
    @abstractmethod
    def measure(*lengths: float) -> Features:
        """The features of the shape with these parameters, even one that could not be built."""

    @classmethod
    def names(cls) -> list[str]:
        return [field.name for field in fields(cls)]

    @classmethod
    def from_parameters(cls, parameters: Mapping[str, float]) -> Self:
        if set(parameters) != set(cls.names()):
            raise InputError(
                f"A {cls.FAMILY} takes {', '.join(cls.names())}, in mm; "
                f"it was given {', '.join(parameters) or 'none'}."
            )
        return cls(**parameters)

    @classmethod
    def lengths_at(cls, point: Floats, size: float = 1.0) -> list[float]:
        low, high = np.log(list(cls.RATIOS.values())).T
        return [size, *(size * np.exp(low + point * (high - low))).tolist()]

    @classmethod
    def point_of(cls, lengths: Floats) -> Floats:
        low, high = np.log(list(cls.RATIOS.values())).T
        return (np.log(lengths[1:] / lengths[0]) - low) / (high - low)

    @classmethod
    def at(cls, point: Floats, size: float = 1.0) -> Self:
        return cls(*cls.lengths_at(point, size))

    @property
    def parameters(self) -> dict[str, float]:
        return asdict(self)

    @property
    def features(self) -> Features:
        return self.measure(*self.parameters.values())

    @property
    def point(self) -> Floats:
        return self.point_of(np.array(list(self.parameters.values())))

    def require_within_ratios(self) -> None:
        (size_name, size), *others = self.parameters.items()
        for name, length in others:
            low, high = self.RATIOS[name]
            if not low - _ROUNDING <= length / size <= high + _ROUNDING:
                raise InputError(
                    f"{name}/{size_name} is {length / size:.3g}, outside the trained range of "
                    f"{low:.3g} to {high:.3g}. Simulate this patch instead."
                )
