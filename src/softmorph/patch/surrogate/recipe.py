"""What a way of learning must provide. `default` and `paper` are the two ways."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from softmorph.arrays import Floats, Indices
from softmorph.files.documents import Record
from softmorph.learning import metrics
from softmorph.learning.network import Network
from softmorph.patch.geometry import Shape
from softmorph.patch.target import Target

Scores = dict[str, int | float]


class Networks(Record):
    poisson: Network
    stress: Network
    designer: Network


@dataclass(frozen=True, eq=False)
class Samples:
    """Simulated shapes, in the order that they were picked."""

    shapes: list[Shape]
    poisson: Floats  # (shape, strain)
    stress_mpa: Floats

    def __getitem__(self, rows: Indices) -> "Samples":
        return Samples(
            [self.shapes[row] for row in rows], self.poisson[rows], self.stress_mpa[rows]
        )

    def score(self, poisson: Floats, stress_mpa: Floats) -> Scores:
        return {
            "designs": len(self.shapes),
            "r2_poisson": metrics.r2(poisson, self.poisson),
            "r2_stress": metrics.r2(stress_mpa, self.stress_mpa),
            "mae_poisson": metrics.mean_absolute_error(poisson, self.poisson),
            "mae_stress_mpa": metrics.mean_absolute_error(stress_mpa, self.stress_mpa),
            "relative_error_stress": metrics.mean_relative_error(stress_mpa, self.stress_mpa),
        }


@dataclass(frozen=True, eq=False)
class Recipe(ABC):
    family: type[Shape]
    strain: Floats

    @abstractmethod
    def pick(self, count: int, seed: int) -> list[Shape]:
        """The shapes to simulate."""

    @abstractmethod
    def train(self, samples: Samples, seed: int) -> tuple[Networks, Scores]:
        """The networks, and how they did on shapes that they had not seen."""

    @abstractmethod
    def require_trained_for(self, shape: Shape) -> None: ...

    @abstractmethod
    def predict(self, networks: Networks, shapes: Sequence[Shape]) -> tuple[Floats, Floats]:
        """Poisson's ratios and stresses, shaped (shape, strain)."""

    @abstractmethod
    def propose(self, networks: Networks, target: Target) -> Floats:
        """The design network's answer, as a point of the family's unit cube."""


def lengths_of(shapes: Sequence[Shape]) -> Floats:
    return np.array([list(shape.parameters.values()) for shape in shapes])
