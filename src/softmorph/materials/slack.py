"""Travel at no load before a specimen is taut, as distinct from the toe of a J-shaped curve."""

from typing import NamedTuple

import numpy as np

from softmorph.arrays import Floats
from softmorph.materials.noise import scatter

_FEWEST_FLAT = 3
_FEWEST_LOADED = 6
_MOST_READINGS = 400
_UNLOADED_SCATTERS = 4
_UNLOADED_SHARE = 0.002  # of the rise to the peak
_WINDOW = 2.5  # times the strain at which the load appears
_PARABOLIC_STRAIN = 0.1  # past the onset; the window goes further only to rise out of noise
_RISEN_SCATTERS = 30
_TRIALS, _ZOOMS = 17, 3
_SHARP_CORNERS = 0.0, 0.3  # half-widths, as shares of the slack
_TOE_CORNERS = 0.65, 1.0
_CLEAR_GAIN = 4  # in squared scatters, of a sharp corner over a toe
_CLEAR_SCATTERS = 5
_FLAT_ERRORS = 3
_FLAT_SLOPE = 0.005  # of the slope at the onset


class Slack(NamedTuple):
    strain: float
    stress: float  # what the load cell read meanwhile


class _Corner(NamedTuple):
    """A level line, then a parabola."""

    misfit: float
    onset: float
    level: float
    slope: float
    bend: float


def find_slack(strain: Floats, stress: Floats) -> Slack | None:
    """The end of a flat start that a clear onset follows. Strain is sorted."""
    peak = int(stress.argmax())
    if peak < _FEWEST_FLAT + _FEWEST_LOADED:
        return None
    rise = stress[: peak + 1] - np.median(stress[:_FEWEST_FLAT])
    noise = scatter(strain[:peak], stress[:peak])
    unloaded = rise <= max(_UNLOADED_SCATTERS * noise, _UNLOADED_SHARE * rise[-1])
    last = int(np.flatnonzero(unloaded)[-1])
    if last < _FEWEST_FLAT - 1 or last + _FEWEST_LOADED > peak or strain[last] <= 0:
        return None
    risen = strain[np.flatnonzero(rise <= _RISEN_SCATTERS * noise)[-1]]
    reach = min(_WINDOW * strain[last], max(strain[last] + _PARABOLIC_STRAIN, risen))
    end = max(int(np.searchsorted(strain, reach)), last + _FEWEST_LOADED)
    window = slice(0, min(end, peak) + 1, 1 + end // _MOST_READINGS)
    scale = strain[last + 1]
    position, stress = strain[window] / scale, stress[window]
    sharp = min(_best_corner(position, stress, width) for width in _SHARP_CORNERS)
    toe = min(_best_corner(position, stress, width) for width in _TOE_CORNERS)
    noise = np.sqrt(sharp.misfit / len(position))
    if toe.misfit - sharp.misfit <= _CLEAR_GAIN * noise**2:
        return None
    if not _is_onset(position, stress, sharp, noise):
        return None
    return Slack(sharp.onset * scale, sharp.level)


def _best_corner(position: Floats, stress: Floats, width: float) -> _Corner:
    low, high = 0.0, 1.0
    for _ in range(_ZOOMS):
        onsets, step = np.linspace(low, high, _TRIALS, retstep=True)
        best = min(_corner(position, stress, onset, width * onset) for onset in onsets)
        low, high = max(best.onset - float(step), 0.0), best.onset + float(step)
    return best


def _corner(position: Floats, stress: Floats, onset: float, half_width: float) -> _Corner:
    past = np.maximum(position - onset, 0)
    if half_width:
        past += np.maximum(half_width - np.abs(position - onset), 0) ** 2 / (4 * half_width)
    basis = np.vander(past, 3, increasing=True)
    terms = np.linalg.lstsq(basis, stress)[0]
    return _Corner(float(np.sum((stress - basis @ terms) ** 2)), float(onset), *terms.tolist())


def _is_onset(position: Floats, stress: Floats, corner: _Corner, noise: float) -> bool:
    """Whether the start is level, and the load then climbs at once rather than by degrees."""
    flat = position <= (1 - _SHARP_CORNERS[-1]) * corner.onset
    if len(np.unique(position[flat])) < _FEWEST_FLAT:
        return False
    offsets = position[flat] - position[flat].mean()
    drift = offsets @ stress[flat] / (offsets @ offsets)
    drift_error = np.std(stress[flat] - drift * offsets, ddof=2) / np.linalg.norm(offsets)
    return bool(
        drift <= _FLAT_ERRORS * drift_error + _FLAT_SLOPE * corner.slope
        and corner.slope * corner.onset > _CLEAR_SCATTERS * max(noise, stress[flat].std())
        and corner.bend * corner.onset < corner.slope
    )
