import numpy as np
import pytest
from support import FIXTURES, SHAPE

from softmorph import patch
from softmorph.studies import reproduce_patch_rows as rows
from softmorph.studies.reproduce_patch import PatchReproduction


def test_columns_line_up_and_a_missing_figure_is_a_dash():
    table = rows.side_by_side("Fit", {"R2": 0.9989}, {"R2": 0.97, "time": 12.34}, {"time": "none"})
    lines = rows.as_lines(table)
    assert [line.split() for line in lines[1:]] == [
        ["Fit"],
        ["R2", "0.998900", "0.97", "-"],
        ["time", "-", "12.3", "none"],
    ]
    assert len(lines[0]) == len(lines[2]) == len(lines[3])


def test_a_proposal_is_scored_by_the_solver_and_not_only_by_its_networks():
    of_another_material = patch.Model.read(FIXTURES / "model_v1.json")
    target = rows.target_of(SHAPE)
    scores = rows.score_proposal(of_another_material, np.array([28, 1.8, 2]), target)
    assert scores[rows.SIMULATED[1]] < 0.02
    assert scores[rows.PREDICTED[1]] > 1
    overlapping = rows.score_proposal(of_another_material, np.array([10, 3, 2.0]), target)
    assert overlapping[rows.SIMULATED[0]] == "not a shape"


@pytest.mark.xdist_group("silk model")
def test_both_recipes_rank_the_variables_for_poisson_as_the_paper_does():
    by_shap, by_slope, *_ = PatchReproduction(jobs=1).rankings()
    assert {*by_shap[2:], *by_slope[2:]} == {"A > t > lambda"}


def test_results_are_not_replaced_without_force(run, write):
    write("mine", "comparison.csv")
    outcome = run("reproduce patch --out .")
    assert outcome.code == 2
    assert "--force" in outcome.err
