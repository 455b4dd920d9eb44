"""Least-squares fits of each law, and the choice between them."""

from softmorph.materials.fitting.choice import choose_law
from softmorph.materials.fitting.points import Points

__all__ = ["Points", "choose_law"]
