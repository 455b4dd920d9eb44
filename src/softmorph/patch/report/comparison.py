"""The page that lays a simulation over measured points."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure

from softmorph.patch.measurements import CONFIDENCE
from softmorph.patch.report.figures import AXIS_LABELS
from softmorph.reports import style
from softmorph.reports.page import Section, render

if TYPE_CHECKING:
    from softmorph.patch.comparison import Comparison

_SMOOTH = 100  # points along a fitted curve


def render_comparison(comparison: "Comparison") -> str:
    design = comparison.design
    text = (
        "The band is where one more reading is expected, given the scatter of the readings about "
        "their quadratic fit. Noisy readings, or ones that no quadratic follows, widen it, and "
        "then lying inside it says little. Poisson's ratio is simulated on the "
        + ("bounding box." if design.pull.load == "compression" else "central cell.")
    )
    sections = [
        Section(
            "Simulation and measurement",
            [text],
            plot_comparison(comparison),
            comparison.facts(),
            _table(comparison),
        ),
        Section("Design", facts=design.facts()),
        Section("Material", facts=design.material.facts()),
    ]
    title = f"{design.shape.FAMILY.capitalize()} patch against {comparison.measurements.name}"
    good = not design.cautions and comparison.inside_interval >= CONFIDENCE
    return render(title, " ".join([comparison.summary, *design.cautions]), good, sections)


def plot_comparison(comparison: "Comparison") -> Figure:
    response, scatters = comparison.design.response, comparison.measurements.scatters
    figure, panels = style.panels(len(scatters))
    for axes, (key, scatter) in zip(panels, scatters.items(), strict=True):
        strain = np.linspace(scatter.strain.min(), scatter.strain.max(), _SMOOTH)
        fit, low, high = scatter.interval(strain)
        band = f"{CONFIDENCE:.0%} prediction interval"
        axes.plot(
            100 * scatter.strain, scatter.values, ".", color=style.DATA[0], ms=4, label="Measured"
        )
        axes.plot(100 * strain, fit, "--", color=style.SECOND, label="Quadratic fit")
        axes.fill_between(100 * strain, low, high, color=style.SECOND, alpha=0.15, lw=0, label=band)
        axes.plot(
            100 * response.strain, getattr(response, key), color=style.RESULT, label="Simulated"
        )
        if response.stopped_at is not None:
            stop = "First contact" if response.touches else "Instability"
            axes.axvline(100 * response.stopped_at, color=style.RESULT, linestyle=":", label=stop)
        axes.set(xlabel="Nominal strain (%)", ylabel=AXIS_LABELS[key])
    style.legend(panels[-1])
    return figure


def _table(comparison: "Comparison") -> list[list[str]]:
    rows = [["Curve", "Strain (%)", "Simulated", "Fit", "Low", "High", "Inside"]]
    for key, overlay in comparison.overlays.items():
        numbers = np.column_stack([100 * overlay.strain, overlay.simulated, *overlay.interval])
        rows += [
            [AXIS_LABELS[key], *(f"{value:.4g}" for value in row), "yes" if inside else "no"]
            for row, inside in zip(numbers, overlay.inside, strict=True)
        ]
    return rows
