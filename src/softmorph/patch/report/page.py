"""The page that goes with a design."""

from typing import TYPE_CHECKING

import numpy as np

from softmorph.materials import Material
from softmorph.patch.report.figures import plot_curves, plot_deformed
from softmorph.reports.page import Section, render

if TYPE_CHECKING:
    from softmorph.patch.designs import Design

_MOST_ROWS = 200


def render_report(design: "Design") -> str:
    verdict = design.verdict
    summary = (
        verdict.summary if verdict else f"Simulated to {design.response.state[-1]:.1%} strain."
    )
    cautions = [caution for caution in design.cautions if caution not in summary]
    sections = [
        Section("Design", facts=design.facts()),
        _curves(design),
        _deformed(design),
        _material(design.material),
        _inputs(design),
    ]
    title = f"{design.shape.FAMILY.capitalize()} patch in {design.material.name}"
    good = not cautions and (verdict is None or verdict.reached)
    return render(title, " ".join([summary, *cautions]), good, sections)


def _curves(design: "Design") -> Section:
    pull, response = design.pull, design.response
    curves = (
        {f"{pull.cells} x {pull.cells} patch, {pull.grips} grips": response} if pull.cells else {}
    )
    curves["Periodic cell"] = design.cell_response
    text = "Every line is a finite-element result. Poisson's ratio is read on the central cell."
    if design.verdict:
        text += " The verdict rests on the finite patch, as exported."
    rows = np.column_stack([100 * response.strain, response.poisson, response.stress_mpa])
    rows = rows[:: len(rows) // _MOST_ROWS + 1]
    table = [
        ["Strain (%)", "Poisson's ratio", "Stress (MPa)"],
        *([f"{v:.4g}" for v in row] for row in rows),
    ]
    figure = plot_curves(curves, design.verdict.target if design.verdict else None)
    return Section("Curves", [text], figure, table=table)


def _deformed(design: "Design") -> Section:
    least, most = design.response.local_strain
    text = (
        f"Pulled along x to {design.response.state[-1]:.1%}; the dotted frame is the size at rest. "
        f"Averaged over one ligament width, the local strain runs from {least:.1%} to {most:.1%}."
    )
    return Section("Deformed shape", [text], plot_deformed(design.response))


def _material(material: Material) -> Section:
    return Section("Material", figure=material.plot(), facts=material.facts())


def _inputs(design: "Design") -> Section:
    pull = design.pull
    facts = {
        "Load": f"uniaxial tension, {len(pull.strains)} strains up to {pull.strains[-1]:.1%}",
        "Grips": pull.grips if pull.cells else "none (periodic cell)",
        "Accuracy": f"{pull.accuracy} (plane stress, "
        f"{design.response.body.reduction.unknowns:,} unknowns)",
    }
    if verdict := design.verdict:
        facts |= {
            "Target": f"{verdict.target.name}, {len(verdict.target.strain)} points",
            "Reached means": f"mean errors of at most {verdict.tolerance.poisson:g} in Poisson's "
            f"ratio and {100 * verdict.tolerance.stress:g}% of peak stress",
            "Smallest feature": f"{verdict.sheet.min_feature_mm:g} mm",
            "Largest side": f"{verdict.sheet.max_size_mm:g} mm",
        }
    return Section("Inputs", facts=facts)
