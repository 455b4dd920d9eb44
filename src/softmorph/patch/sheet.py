"""The sheet that a patch is made from, and the limits that it sets on a cell's size."""

import math
from dataclasses import dataclass

from softmorph.errors import require_positive
from softmorph.patch.geometry.features import Features
from softmorph.patch.mechanics.pull import MOST_CELLS

_WIDEST_OVER_THICKNESS = 2.0  # wider ligaments buckle out of the plane


@dataclass(frozen=True)
class Sheet:
    cells: int = 5
    thickness_mm: float = 1.0
    max_size_mm: float = 100.0
    min_feature_mm: float = 0.4

    def __post_init__(self) -> None:
        require_positive("--cells", self.cells, most=MOST_CELLS)
        require_positive("--thickness", self.thickness_mm)
        require_positive("--max-size", self.max_size_mm)
        require_positive("--min-feature", self.min_feature_mm)

    def margins(self, features: Features) -> dict[str, float]:
        """Each way that no size can suit a shape, with the log of the room left before it."""
        floors = {"ligaments": features.narrowest, "gaps": features.gap}
        return {
            f"{name} would be under --min-feature ({self.min_feature_mm:g} mm) {ceiling}": (
                math.log(length * scale / self.min_feature_mm)
            )
            for name, length in floors.items()
            for ceiling, scale in self._ceilings(features).items()
        }

    def scale_for(self, features: Features) -> float:
        """The factor that puts a shape midway, by ratio, between too fine and too large."""
        least = self.min_feature_mm / min(features.narrowest, features.gap)
        most = min(self._ceilings(features).values())
        return min(math.sqrt(least * most), most)

    def cautions(self, features: Features) -> list[str]:
        if features.widest <= _WIDEST_OVER_THICKNESS * self.thickness_mm:
            return []
        return [
            f"Ligaments {features.widest:.3g} mm wide may buckle out of a sheet "
            f"{self.thickness_mm:g} mm thick; the simulation keeps them flat."
        ]

    def _ceilings(self, features: Features) -> dict[str, float]:
        return {
            f"in {self.cells} cells within --max-size ({self.max_size_mm:g} mm)": (
                self.max_size_mm / (self.cells * features.side)
            ),
            f"with ligaments at most twice --thickness ({self.thickness_mm:g} mm)": (
                _WIDEST_OVER_THICKNESS * self.thickness_mm / features.widest
            ),
        }
