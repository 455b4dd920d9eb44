"""The designs and strains that every peer solves, and the spline that fills in skipped strains."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.interpolate import CubicSpline

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Model = Literal["cell", "patch_5x5"]
# Whether a peer solves at each of the 30 strains, or at the fewest that a spline can fill in.
Levels = Literal["every", "fewest"]


class Design(NamedTuple):
    """A sinusoid cell, in mm."""

    wavelength: float
    ligament: float
    amplitude: float


# The three designs of Chen et al., arXiv:2501.06233.
DESIGNS = {
    "paper1": Design(9.0, 1.1, 0.5),
    "paper2": Design(18.0, 1.4, 1.7),
    "paper3": Design(14.0, 0.9, 1.0),
}
STRAINS = np.linspace(0.005, 0.15, 30)


def interpolate(levels: ArrayLike, poisson: ArrayLike, modulus: ArrayLike) -> tuple[Floats, Floats]:
    """Poisson's ratio and stress at STRAINS, from the ratio and secant modulus at a few levels."""
    # A spline of the log modulus keeps the relative error small where the stress is near zero.
    curves = CubicSpline(levels, np.column_stack([poisson, np.log(modulus)]))(STRAINS)
    return curves[:, 0], STRAINS * np.exp(curves[:, 1])
