"""A part, and the files to make it from."""

from softmorph.fabrication.part import Part, Slab
from softmorph.fabrication.stl import write

__all__ = ["Part", "Slab", "write"]
