"""Search one family on the periodic cell: screen with its surrogate, then race the best starts."""

from dataclasses import replace
from functools import partial

import numpy as np

from softmorph import runs
from softmorph.arrays import Floats
from softmorph.patch.geometry import Shape
from softmorph.patch.inverse.polish import DISTINCT, Stage, polish
from softmorph.patch.inverse.trial import Bench, Trial
from softmorph.patch.mechanics import Pull

MANY_RATIOS = 5  # a family with more has many local minima, and is slow to search

# How many trials stay in each round of a race, and how many steps each then takes.
_SHORT_RACE = ((3, 3), (1, 6))
_LONG_RACE = ((24, 3), (10, 5), (5, 8), (2, 12))
_CLOSE_ENOUGH = 0.2  # of the tolerances: a draft mesh can tell no closer
_FIRST_RADIUS = 0.15


def explore(
    bench: Bench, family: type[Shape], starts: Floats, stage: Stage, jobs: int | None
) -> list[Trial]:
    """Distinct local optima near the best of `starts`, best first."""
    rounds = _LONG_RACE if len(family.RATIOS) > MANY_RATIOS else _SHORT_RACE
    trials = _in_parallel(
        bench, [partial(_attempt, family, start, stage.pull) for start in starts], jobs
    )
    for kept, steps in rounds:
        trials = _distinct(sorted(trials, key=lambda trial: _promise(stage, trial)))
        if trials and trials[0].reaches and trials[0].miss < _CLOSE_ENOUGH and not stage.avoid:
            break
        tasks = [partial(_polish, trial, replace(stage, steps=steps)) for trial in trials[:kept]]
        label = f"Polishing the best {len(tasks)}" if rounds is _LONG_RACE else ""
        trials[:kept] = _in_parallel(bench, tasks, jobs, label)
    return _distinct(sorted(trials, key=stage.merit))[: rounds[0][0]]


def exploring_stage(pull: Pull) -> Stage:
    return Stage(replace(pull, cells=None, grips="sliding", accuracy="draft"), 0, _FIRST_RADIUS)


def _promise(stage: Stage, trial: Trial) -> float:
    """Like the stage's merit, but easy on a broken size limit, which a step or two can mend."""
    return float(np.log(trial.cost) + (stage.merit(trial) - np.log(trial.cost)) / 10)


def _distinct(trials: list[Trial]) -> list[Trial]:
    kept: list[Trial] = []
    for trial in trials:
        if all(np.linalg.norm(trial.point - other.point) > DISTINCT for other in kept):
            kept.append(trial)
    return kept


def _in_parallel(
    bench: Bench, tasks: list[partial], jobs: int | None, description: str = ""
) -> list[Trial]:
    results = runs.evaluate_all(partial(_run, bench), tasks, jobs, description)
    bench.simulations += sum(simulations for _, simulations in results)
    return [trial for trial, _ in results if trial]


def _run(bench: Bench, task: partial) -> tuple[Trial | None, int]:
    own = replace(bench, simulations=0)
    return task(own), own.simulations


def _attempt(family: type[Shape], point: Floats, pull: Pull, bench: Bench) -> Trial | None:
    return bench.attempt(family, point, pull)


def _polish(trial: Trial, stage: Stage, bench: Bench) -> Trial:
    return polish(bench, trial, stage)
