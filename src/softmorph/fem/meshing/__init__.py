"""Outline to quadratic triangles: trace the boundary, size the elements, seed nodes, connect."""

from softmorph.fem.meshing.sizing import Density
from softmorph.fem.meshing.triangles import triangulate

__all__ = ["Density", "triangulate"]
