import numpy as np
import pytest
from support import SHAPE, random_shapes, read_ansys

from softmorph import materials, patch
from softmorph.errors import InputError

pytestmark = pytest.mark.xdist_group("silk model")


def target_of(shape, material="silk", **load):
    response = patch.simulate(shape, material, **{"cells": 5, "accuracy": "fine"} | load)
    return patch.Target(response.strain, response.poisson, response.stress_mpa)


def ratios(shape):
    return np.array([shape.ligament, shape.amplitude]) / shape.wavelength


PRINTABLE = [
    s for s in random_shapes(40, seed=31) if min(patch.Sheet().margins(s.features).values()) > 0
]


@pytest.mark.parametrize("shape", PRINTABLE[:5], ids=str)
def test_an_unseen_patch_is_found_again(shape):
    target = target_of(shape)
    search = patch.design(target, "silk", jobs=1)
    assert search.reached
    check = patch.simulate(search.best.shape, "silk", cells=5, accuracy="fine")
    assert np.abs(check.poisson - target.poisson).mean() <= 0.0005
    assert np.abs(check.stress_mpa - target.stress_mpa).mean() <= 0.003 * target.peak_mpa


def test_the_network_alone_comes_close():
    search = patch.design(target_of(SHAPE), "silk", method="network", jobs=1)
    assert ratios(search.best.shape) == pytest.approx(ratios(SHAPE), rel=0.05)


def test_ansys_rows_give_back_their_ratios(shared_data):
    errors = []
    for shape, poisson, stress in list(zip(*read_ansys(shared_data), strict=True))[::5]:
        target = patch.Target(np.arange(1, 31) * 0.005, poisson, stress)
        found = patch.design(target, "silk", accuracy="normal", jobs=1).best.shape
        errors.append(np.abs(ratios(found) / ratios(shape) - 1))
    assert np.median(errors, axis=0).max() <= 0.05


@pytest.mark.parametrize("curve", ["poisson", "stress_mpa"])
def test_one_curve_on_an_odd_grid_is_enough(curve):
    whole, rows = target_of(SHAPE), [17, 2, 3, 9, 9, 21]
    target = patch.Target(whole.strain[rows], **{curve: getattr(whole, curve)[rows]})
    verdict = patch.design(target, "silk", jobs=1).best.verdict
    assert verdict.reached
    assert [error is not None for error in verdict.errors] == [
        curve == "poisson",
        curve != "poisson",
    ]


def test_the_verdict_is_for_the_patch_with_its_grips():
    load = {"grips": "clamped", "accuracy": "normal"}
    target = target_of(SHAPE, cells=2, **load)
    best = patch.design(target, "silk", sheet=patch.Sheet(cells=2), jobs=1, **load).best
    assert best.verdict.errors.poisson < 0.001
    assert target.errors(best.cell_response.poisson, best.cell_response.stress_mpa).poisson > 0.005


@pytest.mark.parametrize(
    "sheet", [patch.Sheet(), patch.Sheet(7, 0.5, 60, 0.3), patch.Sheet(3, 3, 150, 2)], ids=str
)
@pytest.mark.parametrize(
    "shape", [patch.Sinusoid(21, 0.25, 1.5), patch.Sinusoid(10, 1.6, 1.65)], ids=str
)
def test_sizes_are_respected_even_where_the_target_breaks_them(sheet, shape):
    target = target_of(shape, accuracy="draft")
    best = patch.design(target, "silk", sheet=sheet, accuracy="draft", jobs=1).best
    features = best.shape.features
    assert min(features.narrowest, features.gap) >= sheet.min_feature_mm
    assert best.shape.ligament <= 2 * sheet.thickness_mm
    assert max(best.part().slabs[0].outline.bounds) <= sheet.max_size_mm
    assert best.verdict.reached or "--min-feature" in best.verdict.summary


def test_sizes_that_nothing_fits_are_bad_input():
    with pytest.raises(InputError, match="No sinusoid fits these sizes"):
        patch.design(target_of(SHAPE), "silk", sheet=patch.Sheet(min_feature_mm=3))


def test_a_match_that_overstrains_the_material_is_not_reached():
    brittle = materials.load("silk").model_copy(update={"tested_range": (0.0, 0.08)})
    verdict = patch.design(target_of(SHAPE), brittle, accuracy="normal", jobs=1).best.verdict
    assert verdict.errors.poisson < 0.002
    assert not verdict.reached
    assert "local strain" in verdict.summary


def test_slack_in_the_tolerance_is_spent_on_sparing_the_material():
    target = target_of(SHAPE)
    met = patch.simulate(SHAPE, "silk", cells=5).local_strain[1]
    limited = materials.load("silk").model_copy(update={"tested_range": (0.0, 0.99 * met)})
    search = patch.design(target, limited, jobs=1)
    assert search.reached
    assert search.best.response.local_strain[1] <= 0.99 * met


def test_a_target_too_stiff_names_the_cause():
    target = target_of(SHAPE)
    stiff = patch.Target(target.strain, target.poisson, 1000 * target.stress_mpa)
    search = patch.design(stiff, "silk", accuracy="draft", jobs=1)
    assert not search.reached
    assert "stiffer material" in search.best.verdict.summary
