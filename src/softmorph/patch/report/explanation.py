"""The page that explains a model."""

import numpy as np
from matplotlib.figure import Figure

from softmorph.patch.surrogate.explanation import CURVES, Explanation, ranking
from softmorph.reports import style
from softmorph.reports.page import Section, render

_METHOD = [
    "A SHAP value is a length's share of how far a prediction lies from the mean prediction. Each "
    "bar is its mean size over designs and strains.",
    "Sensitivity is how fast the curve moves away from the smallest one, for each mm, as one "
    "length crosses its range and the others stay at a central design.",
    "The longest bar of each kind is drawn at 1. Both describe the networks, not new simulations.",
]


def render_explanation(explanation: Explanation) -> str:
    model = explanation.model
    summary = " ".join(
        f"{ranking(explanation.shap[curve])[0]} has the largest SHAP value for {label}."
        for curve, label in CURVES.items()
    )
    table = [["Curve", "Parameter", "Mean |SHAP|", "Sensitivity, per mm"]] + [
        [curve, name, f"{value:.4g}", f"{explanation.sensitivity[curve][name]:.4g}"]
        for curve in CURVES
        for name, value in explanation.shap[curve].items()
    ]
    facts = {
        "Family": model.family,
        "Material": model.material.name if model.material else "not given",
        "Recipe": model.recipe,
        "Learned from": f"{len(model.lengths)} patches of {model.table or 'our solver'}",
        "Strains": f"{len(model.strain)} up to {model.strain[-1]:.1%}",
    }
    sections = [
        Section("Influence", _METHOD, plot_influence(explanation), table=table),
        Section("Model", facts=facts),
    ]
    return render(f"What decides the curves of the {model.family}", summary, True, sections)


def plot_influence(explanation: Explanation) -> Figure:
    names = list(explanation.shap["poisson"])
    figure, panels = style.panels(len(CURVES), (4.8, 2.4 + 0.25 * len(names)))
    places = np.arange(len(names))
    measures = [
        ("Mean |SHAP|", explanation.shap, style.SECOND, -0.2),
        ("Sensitivity", explanation.sensitivity, style.RESULT, 0.2),
    ]
    for axes, (curve, title) in zip(panels, CURVES.items(), strict=True):
        for label, influences, colour, shift in measures:
            values = np.array(list(influences[curve].values()))
            axes.barh(places + shift, values / (values.max() or 1), 0.4, color=colour, label=label)
        axes.set(title=title.capitalize(), xlabel="Share of the largest")
        axes.set_yticks(places, names)
        axes.yaxis.set_inverted(True)
        axes.grid(visible=False, axis="y")
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False
    )
    return figure
