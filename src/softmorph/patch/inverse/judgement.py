"""Whether a simulated design reaches its target and, if not, what stands in the way."""

import numpy as np

from softmorph.materials import Material
from softmorph.patch.inverse.goal import Goal
from softmorph.patch.inverse.polish import Trial
from softmorph.patch.inverse.screening import Screening
from softmorph.patch.verdict import Verdict

_AT_LIMIT = 0.01


def judge(goal: Goal, material: Material, trial: Trial, screening: Screening) -> Verdict:
    target, tolerance, response = goal.target, goal.tolerance, trial.response
    errors = target.errors(response.poisson, response.stress_mpa)
    limits = []
    if errors.poisson is not None and errors.poisson > tolerance.poisson:
        limits.append(
            f"The mean error in Poisson's ratio is {errors.poisson:.3g}, "
            f"over {tolerance.poisson:g}."
        )
    if errors.stress_mpa is not None and errors.stress_mpa > tolerance.stress * target.peak_mpa:
        share = errors.stress_mpa / target.peak_mpa
        limits.append(
            f"The mean stress error is {share:.1%} of peak, over {100 * tolerance.stress:g}%."
        )
    if limits:
        causes = _out_of_range(goal, material, screening) + _at_limits(goal, trial)
        limits += causes or [f"No {goal.family.FAMILY} found has curves of this form."]
    if trial.overstrain > 1:
        limits += material.cautions(*response.local_strain)
    return Verdict(target, tolerance, goal.sheet, errors, limits)


def _out_of_range(goal: Goal, material: Material, screening: Screening) -> list[str]:
    """Curves that lie beyond what any allowed shape is predicted to give."""
    predicted = screening.predicted
    if predicted is None:
        return []
    target, causes = goal.target, []
    subject = f"{goal.family.FAMILY} patches of {material.name} within these sizes"
    if target.poisson is not None:
        means = predicted.poisson.mean(axis=1)
        if not means.min() <= target.poisson.mean() <= means.max():
            causes.append(
                f"The target's Poisson's ratio averages {target.poisson.mean():.3g}; {subject} are "
                f"predicted to give {means.min():.2g} to {means.max():.2g}."
            )
    if target.stress_mpa is not None:
        peaks = predicted.stress_mpa.max(axis=1)
        if not peaks.min() <= target.peak_mpa <= peaks.max():
            other = "stiffer" if target.peak_mpa > peaks.max() else "softer"
            causes.append(
                f"The target peaks at {target.peak_mpa:.3g} MPa; {subject} are predicted to peak "
                f"at {peaks.min():.2g} to {peaks.max():.2g} MPa. Use a {other} material."
            )
    if not causes and target.poisson is not None and target.stress_mpa is not None:
        # The shapes that follow the Poisson curve best show what the stress would have to be.
        closest = np.abs(
            predicted.poisson - np.interp(predicted.strain, target.strain, target.poisson)
        ).mean(axis=1)
        if closest.min() <= goal.tolerance.poisson:
            factor = target.peak_mpa / predicted.stress_mpa[closest.argmin()].max()
            if not 0.9 < factor < 1.1:
                causes.append(
                    f"The shape that follows the Poisson curve is predicted to need a material "
                    f"{factor:.2g} times as stiff as {material.name}."
                )
    return causes


def _at_limits(goal: Goal, trial: Trial) -> list[str]:
    pressed = [name for name, margin in goal.margins(trial.point).items() if margin < _AT_LIMIT]
    causes = [f"Any nearer, {name}." for name in pressed]
    size = goal.family.names()[0]
    for (name, (low, high)), place in zip(goal.family.RATIOS.items(), trial.point, strict=True):
        if min(place, 1 - place) < _AT_LIMIT:
            causes.append(f"{name}/{size} is at the end of its range, {low:.2g} to {high:.2g}.")
    return causes
