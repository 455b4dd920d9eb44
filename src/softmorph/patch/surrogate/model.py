"""Trained networks, with what they were trained for."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

import numpy as np

from softmorph.errors import InputError
from softmorph.files.documents import Document
from softmorph.materials import Material
from softmorph.patch.geometry import Shape, family_named
from softmorph.patch.mechanics import Curves
from softmorph.patch.surrogate.default import Default
from softmorph.patch.surrogate.paper import Paper
from softmorph.patch.surrogate.recipe import Networks, Recipe, Scores

RecipeName = Literal["default", "paper"]
RECIPES: dict[str, type[Recipe]] = {"default": Default, "paper": Paper}


class Model(Document):
    """Predicts the periodic cell of one family in one material. Predictions are not results."""

    FORMAT = "softmorph patch model"
    VERSION = 1

    family: str
    recipe: RecipeName
    simulations: int
    test: Scores
    strain: list[float]
    ratios: dict[str, tuple[float, float]]  # the family's unit cube when this was trained
    points: list[list[float]]  # the shapes that it learned from, in that cube
    material: Material
    networks: Networks

    @cached_property
    def method(self) -> Recipe:
        family = family_named(self.family)
        if self.ratios != family.RATIOS:
            raise InputError(f"This model covers other {self.family} ratios. Train it again.")
        return RECIPES[self.recipe](family, np.array(self.strain))

    def predict(self, shape: Shape) -> Curves:
        """The predicted curves. A shape outside the trained range is refused."""
        if not isinstance(shape, self.method.family):
            raise InputError(f"This model knows the {self.family} family, not {shape.FAMILY}.")
        self.method.require_trained_for(shape)
        poisson, stress_mpa = self.method.predict(self.networks, [shape])
        return Curves(self.method.strain, poisson[0], stress_mpa[0])

    def predict_all(self, shapes: Sequence[Shape | InputError]) -> list[Curves | InputError]:
        """`predict` each shape. A row's error takes the place of its curves."""
        results: list[Curves | InputError] = []
        for shape in shapes:
            try:
                results.append(shape if isinstance(shape, InputError) else self.predict(shape))
            except InputError as error:
                results.append(error)
        return results
