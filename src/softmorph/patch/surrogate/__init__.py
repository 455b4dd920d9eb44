"""Networks that predict a cell's curves, and propose a cell for given curves."""

from softmorph.patch.surrogate.learning import Course, learn
from softmorph.patch.surrogate.model import Model, RecipeName

__all__ = ["Course", "Model", "RecipeName", "learn"]
