"""Draw the README's picture from the demo's design: python docs/make_figure.py"""

from pathlib import Path

from softmorph.patch.report.figures import draw_curves, draw_deformed
from softmorph.reports import style
from softmorph.studies.demo import run_demo

best = run_demo().best
figure, panels = style.panels(3, (4.1, 3.3))
draw_curves(panels[:2], {"Simulated patch": best.response}, best.verdict.target)
draw_deformed(panels[2], best.response)
Path(__file__).with_name("demo.png").write_bytes(style.png(figure))
