"""Auxetic patches that follow given stress and Poisson curves."""

from softmorph.patch.comparison import compare
from softmorph.patch.designs import Design
from softmorph.patch.geometry import (
    Cell,
    Chiral,
    Drawn,
    Freeform,
    Oval,
    Reentrant,
    Shape,
    Sinusoid,
    add_family,
)
from softmorph.patch.geometry.dxf import read_dxf
from softmorph.patch.inverse import Search, design
from softmorph.patch.listing import read_shapes
from softmorph.patch.mechanics import Curves, Pull, Response, SolverStoppedError, simulate, sweep
from softmorph.patch.organs import load_target
from softmorph.patch.sheet import Sheet
from softmorph.patch.surrogate import Model, ResultsTable, explain, learn
from softmorph.patch.target import Target, Tolerance

__all__ = [
    "Cell",
    "Chiral",
    "Curves",
    "Design",
    "Drawn",
    "Freeform",
    "Model",
    "Oval",
    "Pull",
    "Reentrant",
    "Response",
    "ResultsTable",
    "Search",
    "Shape",
    "Sheet",
    "Sinusoid",
    "SolverStoppedError",
    "Target",
    "Tolerance",
    "add_family",
    "compare",
    "design",
    "explain",
    "learn",
    "load_target",
    "read_dxf",
    "read_shapes",
    "simulate",
    "sweep",
]
