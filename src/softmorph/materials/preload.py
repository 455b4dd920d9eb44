"""The stress that a record shows at zero strain: a preload, or a load cell not tared."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from softmorph.arrays import Floats
from softmorph.materials.noise import scatter

_WIDEST_WINDOW = 0.4  # strain
_FEWEST_READINGS = 6
_CLEAR_ERRORS = 4
_AGREEING_ERRORS = 3
_TRUNCATION = 2  # a parabola's error, over the change that one more term makes
_STRAY_SCATTERS = 4
_STRAY_SHARE = 0.05  # of a window's readings
_AT_REST = 1e-3  # of the mean step in strain
_WORKING_STRAIN = 0.1
_NEGLIGIBLE = 0.005  # of the stress reached by the working strain
# A record that starts later may have yielded already, and a plateau would pass for a preload.
_BEFORE_ANY_YIELD = 0.01
_LATEST_START = 0.025
_MOST_AFTER_LATE_START = 0.25  # of the peak stress


class _Estimate(NamedTuple):
    error: float
    stress: float


def find_preload(strain: Floats, stress: Floats) -> float:
    """The offset of either sign, or zero unless the early readings prove one. Strain is sorted."""
    at_rest = abs(strain[0]) <= _AT_REST * strain[-1] / len(strain)
    if strain[0] > _LATEST_START or (at_rest and stress[0] == 0):
        return 0.0
    early = strain <= _WIDEST_WINDOW
    noise = scatter(strain[early], stress[early])
    error, offset = min(_intercepts(strain, stress, noise), default=_Estimate(np.inf, 0.0))
    if at_rest and noise < error and abs(stress[0] - offset) < _AGREEING_ERRORS * error:
        error, offset = noise, stress[0]  # on a sparse or clean curve, no fit beats the reading
    working = float(np.ptp(stress[: np.searchsorted(strain, _WORKING_STRAIN) + 1]))
    if abs(offset) <= max(_CLEAR_ERRORS * error, noise, _NEGLIGIBLE * working):
        return 0.0
    if strain[0] > _BEFORE_ANY_YIELD and offset > _MOST_AFTER_LATE_START * stress.max():
        return 0.0
    return float(offset)


def _intercepts(strain: Floats, stress: Floats, noise: float) -> Iterator[_Estimate]:
    """Parabolas over ever narrower windows: wide ones beat noise, narrow ones beat curvature."""
    reach = min(_WIDEST_WINDOW, strain[-1])
    while (
        reach > 0 and len(np.unique(strain[(strain > 0) & (strain <= reach)])) >= _FEWEST_READINGS
    ):
        inside = strain <= reach
        yield _intercept(strain[inside] / reach, stress[inside], noise)
        reach /= np.sqrt(2)


def _intercept(position: Floats, stress: Floats, noise: float) -> _Estimate:
    first_position, first_stress = position[0], stress[0]
    cubic = np.vander(position, 4, increasing=True)
    # The jolt as a crosshead starts throws a few readings, just where they weigh most.
    misfit = np.abs(stress - cubic @ np.linalg.lstsq(cubic, stress)[0])
    kept = misfit <= _STRAY_SCATTERS * noise
    if kept.mean() >= 1 - _STRAY_SHARE:
        cubic, stress = cubic[kept], stress[kept]
    parabola = cubic[:, :3]
    solver = np.linalg.pinv(parabola)
    terms = solver @ stress
    spread = max(np.linalg.norm(stress - parabola @ terms) / np.sqrt(len(stress) - 3), noise)
    truncation = _TRUNCATION * abs(terms[0] - np.linalg.lstsq(cubic, stress)[0][0])
    # A first reading that falls short of the fit shows a curve still diving to the origin.
    shortfall = np.sign(terms[0]) * (np.polyval(terms[::-1], first_position) - first_stress)
    dive = max(shortfall - _AGREEING_ERRORS * noise, 0)
    error = np.hypot(spread * np.linalg.norm(solver[0]), truncation) + dive
    return _Estimate(float(error), terms[0])
