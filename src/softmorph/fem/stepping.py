"""The Newton driver: follow a body's equilibrium as the load grows, in steps that adapt."""

import math
from dataclasses import dataclass

import numpy as np

from softmorph.arrays import Floats
from softmorph.errors import NoSolutionError
from softmorph.fem.assembly import Body

_MOST_ITERATIONS = 12
_MOST_STEPS = 400
_SMALLEST_STEP = 1e-5  # of the whole load
_FIRST_STEP = 0.02  # in the load's own measure, a strain
_MOST_GROWTH = 2.5


@dataclass(frozen=True, eq=False)
class Equilibrium:
    """A converged, stable state, and how it changes with the load."""

    state: Floats  # the unknowns, then the load
    state_rate: Floats
    energy: float
    readings: Floats  # the reaction, then each gauge
    reading_rates: Floats

    @property
    def load(self) -> float:
        return float(self.state[-1])


@dataclass(frozen=True, eq=False)
class Path:
    """The equilibria found, from no load on. It ends early where the solver had to stop."""

    points: list[Equilibrium]

    def readings_at(self, loads: Floats) -> Floats:
        """Readings at loads within the path, shaped (load, reading)."""
        if not len(loads):
            return np.empty((0, len(self.points[0].readings)))
        knots = np.array([point.load for point in self.points])
        values = np.array([point.readings for point in self.points])
        rates = np.array([point.reading_rates for point in self.points])
        left = np.searchsorted(np.abs(knots), np.abs(loads)).clip(1, len(knots) - 1) - 1
        span = np.diff(knots)[left, None]
        share = (loads - knots[left])[:, None] / span
        return _cubic(values[left], rates[left], values[left + 1], rates[left + 1], span, share)


def follow(body: Body, load: float, gauges: Floats, tolerance: float) -> Path:
    """Load a body from rest to `load`.

    Each row of `gauges` reads a strain from the state. Steps are sized so that the readings
    between two equilibria are good to about `tolerance`: relative to the reaction for the
    reaction, and to the load for gauges. Nothing depends on the units of length or stress.
    """
    points = [_rest(body, gauges)]
    step = min(_FIRST_STEP, abs(load))
    for _ in range(_MOST_STEPS):
        last = points[-1]
        remaining = abs(load - last.load)
        if remaining == 0 or step < _SMALLEST_STEP * abs(load):
            break
        # Equal steps to the end, so that the last is never a sliver.
        steps_left = max(math.ceil(remaining / step - 0.15), 1)
        step = remaining / steps_left
        guess = _predict(points, load if steps_left == 1 else last.load + math.copysign(step, load))
        found = _settle(body, guess, gauges, tolerance)
        if found is None:
            step /= 3
            continue
        excess = _interpolation_error(points, found) / tolerance
        if excess <= 1 or step < 30 * _SMALLEST_STEP * abs(load):  # a kink never smooths out
            points.append(found)
            excess = min(excess, 1.0)
        step *= min(max(0.8 * max(excess, 1e-9) ** -0.25, 0.3), _MOST_GROWTH)
    return Path(points)


def _rest(body: Body, gauges: Floats) -> Equilibrium:
    state = np.zeros(body.reduction.unknowns + 1)
    linear = body.linearise(state)
    if linear is None or not body.stiffness.factorise():
        raise NoSolutionError("The unloaded body has no stiffness: check its law and supports.")
    return _record(body, state, linear.load_stiffness, 0.0, 0.0, gauges)


def _settle(body: Body, state: Floats, gauges: Floats, tolerance: float) -> Equilibrium | None:
    """Newton's method at constant load; None unless it converges to a stable state."""
    for _ in range(_MOST_ITERATIONS):
        linear = body.linearise(state)
        if linear is None:
            return None
        stable = body.stiffness.factorise()
        change = body.stiffness.relieve(linear.forces)
        state = state + change
        # The energy that the correction releases, against the energy stored: free of units.
        # What is left after a correction this small is of the order of its square.
        released = -float(change @ linear.forces) / 2
        if abs(released) <= 2 * tolerance**2 * linear.energy:
            reaction = linear.forces[-1] + linear.load_stiffness @ change
            energy = linear.energy - released
            found = _record(body, state, linear.load_stiffness, energy, reaction, gauges)
            return found if stable else None
    return None


def _record(
    body: Body,
    state: Floats,
    load_stiffness: Floats,
    energy: float,
    reaction: float,
    gauges: Floats,
) -> Equilibrium:
    rate = body.stiffness.relieve(load_stiffness)
    rate[-1] = 1.0
    readings = np.array([reaction, *gauges @ state])
    rates = np.array([load_stiffness @ rate, *gauges @ rate])
    return Equilibrium(state, rate, energy, readings, rates)


def _predict(points: list[Equilibrium], load: float) -> Floats:
    """Extend the path: along its tangent at first, then by the cubic through the last step."""
    last = points[-1]
    if len(points) == 1:
        guess = last.state + (load - last.load) * last.state_rate
    else:
        before = points[-2]
        span = last.load - before.load
        share = (load - before.load) / span
        guess = _cubic(before.state, before.state_rate, last.state, last.state_rate, span, share)
    guess[-1] = load
    return guess


def _interpolation_error(points: list[Equilibrium], new: Equilibrium) -> float:
    """Estimate the worst relative error of the cubic between the last point and a new one."""
    last = points[-1]
    step = new.load - last.load
    if len(points) == 1:
        # With no history, take a share of what the cubic adds to a parabola.
        mean_rate = (last.reading_rates + new.reading_rates) / 2
        errors = np.abs(new.readings - last.readings - step * mean_rate) / 4
    else:
        before = points[-2]
        span = last.load - before.load
        expected = _cubic(
            before.readings,
            before.reading_rates,
            last.readings,
            last.reading_rates,
            span,
            1 + step / span,
        )
        # The same fourth derivative causes both errors, in this ratio.
        errors = np.abs(new.readings - expected) * (step / (span + step) / 4) ** 2
    # The area under the reaction must equal the energy stored. This sees a knee inside the step.
    reactions = last.readings[0], new.readings[0]
    area = sum(reactions) / 2 + step * (last.reading_rates[0] - new.reading_rates[0]) / 12
    errors[0] = max(errors[0], 2 * abs(area - (new.energy - last.energy) / step))
    errors[0] /= abs(sum(reactions)) / 2
    errors[1:] /= abs(last.load + new.load) / 2
    return float(errors.max())


def _cubic(
    start: Floats,
    start_rate: Floats,
    end: Floats,
    end_rate: Floats,
    span: Floats | float,
    share: Floats | float,
) -> Floats:
    """Hermite's cubic through two values and their rates, `share` of the way along `span`."""
    rest = 1 - share
    return (
        start * (rest * rest * (1 + 2 * share))
        + end * (share * share * (1 + 2 * rest))
        + start_rate * (span * share * rest * rest)
        - end_rate * (span * share * share * rest)
    )
