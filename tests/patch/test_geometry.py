import numpy as np
import pytest
import shapely
from support import random_shapes

from softmorph import patch


@pytest.mark.parametrize("shape", random_shapes(12, seed=3), ids=str)
def test_the_outline_is_the_papers_union_of_sine_bands(shape):
    wavelength, ligament, amplitude = shape.parameters.values()
    x, y = np.random.default_rng(0).uniform(0, 2 * wavelength, (2, 4000))
    lines, k = np.arange(4)[:, None], 2 * np.pi / wavelength
    rows = y - (2 * lines + 1) * wavelength / 4 + (-1) ** lines * amplitude * np.cos(k * x)
    columns = x - (2 * lines + 1) * wavelength / 4 - (-1) ** lines * amplitude * np.cos(k * y)
    depth = ligament / 2 - np.abs([*rows, *columns]).min(axis=0)
    clear = np.abs(depth) > 1e-3 * ligament
    assert (shapely.contains_xy(shape.cell().sheet(2), x, y) == (depth > 0))[clear].all()


@pytest.mark.parametrize("shape", random_shapes(12, seed=4), ids=str)
def test_the_measured_gap_is_the_papers_formula(shape):
    assert shape.features.gap == pytest.approx(shape.gap_of(*shape.parameters.values()), rel=2e-3)


def test_a_point_of_the_unit_cube_is_scale_free():
    point = np.array([0.4, 0.6])
    assert patch.Sinusoid.at(point, size=17).point == pytest.approx(point)
