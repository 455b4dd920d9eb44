"""Corner-graded quadrilateral meshes of one crossing of the sinusoid cell, or a strip of five.

Nodes sit on a cross-shaped part of a square lattice, so blocks join without a search for
duplicates. Positions are complex numbers, which makes a quarter turn a product with 1j.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.peers.problem import Design, Floats, Indices, Model

# Lattice offsets of an element's corners, mid-sides and centre: FElupe's and CalculiX's order.
ELEMENT_NODES = np.array([(0, 0), (2, 0), (2, 2), (0, 2), (1, 0), (2, 1), (1, 2), (0, 1), (1, 1)])


class Density(NamedTuple):
    """Elements across a ligament and along an arm, and powers that grade them to the corners."""

    across: int
    along: int
    across_power: float
    along_power: float


class Quads(NamedTuple):
    """A mesh of [0, width] x [0, height] in mm, with the nodes on each of its cut faces."""

    points: Floats
    cells: Indices
    left: Indices
    right: Indices
    bottom: Indices
    # Nodes that share one vertical displacement: the cell's top face; none in the free strip.
    tied: Indices
    # The nodes across the column at Y = width, left to right, where lateral strain is read.
    gauge: Indices
    width: float
    height: float


def mesh(design: Design, model: Model, density: Density, nodes_per_cell: int = 9) -> Quads:
    """Mesh the part of the model that its mirror lines leave, with 9- or 8-node elements."""
    width = design.wavelength / 2
    crossings = {"cell": 1, "patch_5x5": 5}[model]
    crossing = _crossing(design, density)
    mirrored = crossing[:, ::-1].conj() + 1j * width
    upper = [(mirrored if j % 2 else crossing)[:, 1:] + 1j * j * width for j in range(1, crossings)]
    lattice = np.hstack([crossing, *upper])

    solid = ~np.isnan(lattice)
    origins = 2 * np.argwhere(solid[1::2, 1::2])
    if nodes_per_cell == 8:
        solid[1::2, 1::2] = False
    number = np.cumsum(solid).reshape(solid.shape) - 1
    sites = origins[:, None] + ELEMENT_NODES[:nodes_per_cell]
    gauge_row = len(crossing) - 1
    top = number[solid[:, -1], -1]
    return Quads(
        points=np.column_stack([lattice[solid].real, lattice[solid].imag]),
        cells=number[sites[..., 0], sites[..., 1]],
        left=number[0, solid[0]],
        right=number[-1, solid[-1]],
        bottom=number[solid[:, 0], 0],
        tied=top if model == "cell" else top[:0],
        gauge=number[solid[:, gauge_row], gauge_row],
        width=width,
        height=crossings * width,
    )


def _crossing(design: Design, density: Density) -> NDArray[np.complex128]:
    """The lattice of one crossing, a square core with four arms; NaN where there is no solid."""
    reach = design.wavelength / 4

    def centre_line(x: Floats) -> Floats:
        return design.amplitude * np.sin(2 * np.pi * x / design.wavelength)

    even = np.linspace(-1, 1, density.across + 1)
    across = _with_midpoints(np.sign(even) * (1 - (1 - abs(even)) ** density.across_power))
    along = _with_midpoints(np.linspace(0, 1, density.along + 1) ** density.along_power)
    core = _corner(design) / (1 + 1j) * (across[:, None] + 1j * across)

    # Each line of arm nodes is a vertical shift of the sine, so the outer two are the exact edges.
    root = core[-1]
    x = root.real + along[:, None] * (reach - root.real)
    arm = x + 1j * (centre_line(x) + root.imag - centre_line(root.real))

    start = len(along) - 1
    middle = slice(start, -start)
    lattice = np.full((2 * start + len(across),) * 2, np.nan, dtype=complex)
    lattice[middle, middle] = core
    for _ in range(4):
        lattice[-len(along) :, middle] = arm
        lattice = 1j * np.rot90(lattice)
    return lattice + reach * (1 + 1j)


def _corner(design: Design) -> complex:
    """Where the row's upper edge meets the column's right edge, from the crossing's centre."""
    wavenumber = 2 * np.pi / design.wavelength
    x = y = 0.0
    for _ in range(40):  # Contracts while the sine's slope is below 1, as in all of DESIGNS.
        y = design.ligament / 2 + design.amplitude * np.sin(wavenumber * x)
        x = design.ligament / 2 - design.amplitude * np.sin(wavenumber * y)
    return complex(x, y)


def _with_midpoints(ends: Floats) -> Floats:
    return np.interp(np.arange(2 * len(ends) - 1) / 2, np.arange(len(ends)), ends)
