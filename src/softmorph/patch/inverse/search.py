"""The main job: a target and a material in, a verified design out."""

from dataclasses import dataclass
from typing import Literal, get_args

from softmorph import materials, runs
from softmorph.errors import InputError, NoSolutionError, require_choice
from softmorph.materials import Material
from softmorph.patch.designs import Design
from softmorph.patch.geometry import family_named
from softmorph.patch.inverse.goal import Goal
from softmorph.patch.inverse.judgement import judge
from softmorph.patch.inverse.polish import Polisher, Trial
from softmorph.patch.inverse.screening import Screening, allowed_points, screen
from softmorph.patch.mechanics import Accuracy, Grips, Pull, fitted_for_pull, strain_band
from softmorph.patch.sheet import Sheet
from softmorph.patch.surrogate import Course, Model
from softmorph.patch.target import Target, Tolerance

Method = Literal["auto", "network"]

_REFIT_SPARE = 1.25


@dataclass(frozen=True)
class Search:
    designs: list[Design]  # best first
    simulations: int  # including any that trained the networks

    @property
    def best(self) -> Design:
        return self.designs[0]

    @property
    def reached(self) -> bool:
        return bool(self.best.verdict and self.best.verdict.reached)


def design(
    target: Target,
    material: Material | str,
    *,
    family: str = "sinusoid",
    sheet: Sheet | None = None,
    grips: Grips = "sliding",
    tolerance: Tolerance | None = None,
    accuracy: Accuracy = "fine",
    method: Method = "auto",
    model: Model | None = None,
    seed: int = 0,
    jobs: int | None = None,
    cache: bool = True,
) -> Search:
    """The patch whose simulated curves come nearest to the target.

    Networks are trained for the material unless the cache or `model` has them. With
    `method="network"`, the design network's proposal is verified as it is, with no polish.
    """
    require_choice("--method", method, get_args(Method))
    goal = Goal(target, tolerance or Tolerance(), family_named(family), sheet or Sheet())
    pull = Pull(tuple(target.levels.tolist()), goal.sheet.cells, grips, accuracy)
    fitted = fitted_for_pull(materials.load(material), pull.strains[-1]).fixed()
    if fitted.tested_range and not fitted.tested_range[1]:
        raise InputError(f"{fitted.name} was tested only in compression. Add a tension test.")
    course = Course(fitted, family, max_strain=strain_band(pull.strains[-1]), seed=seed)
    allowed = allowed_points(goal, seed)
    trained = 0
    if model is None:
        model, trained = course.complete(jobs, cache)
    _require_fit(model, goal, fitted)
    polisher = Polisher(goal, fitted)
    with runs.stage("Polishing and verifying with the solver"):
        screening = screen(goal, model, allowed)
        best = _find(polisher, screening, pull, method)
        met = best.response.local_strain[1]
        if fitted.curves and fitted.strain_range and met > fitted.strain_range[1]:
            polisher.material = fitted.refitted(_REFIT_SPARE * met).fixed()
            best = _find(polisher, screening, pull, method)
    verdict = judge(goal, polisher.material, best, screening)
    shape = goal.shape_at(best.point)
    found = Design(shape, polisher.material, pull, goal.sheet.thickness_mm, best.response, verdict)
    return Search([found], trained + polisher.simulations)


def _find(polisher: Polisher, screening: Screening, pull: Pull, method: Method) -> Trial:
    if method == "network":
        found = polisher.attempt(screening.proposal, pull)
    else:
        found = polisher.polish_best_of(screening.starts, pull)
    if found is None:
        raise NoSolutionError(
            f"No patch of {polisher.material.name} near the target stays stable up to "
            f"{pull.strains[-1]:.0%} strain: the material necks. Shorten the target."
        )
    return found


def _require_fit(model: Model, goal: Goal, material: Material) -> None:
    same_tests = bool(material.curves) and model.material.curves == material.curves
    if model.family != goal.family.FAMILY or not (
        same_tests or model.material.model == material.model
    ):
        raise InputError(
            f"The model was trained on {model.family} patches of another material or law "
            f"({model.material.name}). Drop --model, or train one for {material.name}."
        )
    if goal.target.strain[-1] > model.strain[-1] * (1 + 1e-9):
        raise InputError(
            f"The target runs to {goal.target.strain[-1]:.0%} strain and the model to "
            f"{model.strain[-1]:.0%}. Drop --model, or train one with a greater --max-strain."
        )
