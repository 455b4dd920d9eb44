"""The stiffness matrix: ordered and laid out once, then filled and factored in place."""

from softmorph.fem.sparse.stiffness import Stiffness

__all__ = ["Stiffness"]
