import numpy as np
import pytest
from support import LAWS, YIELDING

from softmorph.fem.laws import HenckyPlaneStrain, MooneyRivlin, NeoHookean, Ogden, Yeoh
from softmorph.materials.homogeneous import uniaxial_stress

every_law = pytest.mark.parametrize(
    "law", [*LAWS, HenckyPlaneStrain(1, 0.3)], ids=lambda law: type(law).__name__
)


def deformations(count=40):
    noise = np.random.default_rng(0).uniform(-0.3, 0.3, (2, 2, count))
    noise[:, :, 0] = 0.2 * np.eye(2)  # equal stretches, where eigenvectors are undefined
    return np.eye(2)[:, :, None] + noise


@every_law
def test_stress_and_tangent_are_derivatives_of_the_energy(law):
    deformation, step = deformations(), 1e-6
    _, stress, tangent = law.evaluate(deformation)
    for i, j in np.ndindex(2, 2):
        nudge = np.zeros((2, 2, 1))
        nudge[i, j] = step
        more, less = law.evaluate(deformation + nudge), law.evaluate(deformation - nudge)
        assert (more[0] - less[0]) / (2 * step) == pytest.approx(stress[i, j], abs=1e-6)
        assert (more[1] - less[1]) / (2 * step) == pytest.approx(tangent[:, :, i, j], abs=1e-5)


@every_law
def test_energy_ignores_rotation_before_and_after(law):
    turn = np.array([[np.cos(2.0), -np.sin(2.0)], [np.sin(2.0), np.cos(2.0)]])
    turned = np.ascontiguousarray(np.einsum("ij,jkn,kl->iln", turn, deformations(), turn))
    assert law.evaluate(turned)[0] == pytest.approx(law.evaluate(deformations())[0])


@every_law
def test_inverted_material_has_no_energy(law):
    assert np.isnan(law.evaluate(np.array([[[1.0], [0.0]], [[0.0], [-0.5]]]))[0]).all()


def test_rubber_laws_agree_where_they_coincide():
    for one, other in [
        (NeoHookean(0.8), Ogden((0.8,), (2,))),
        (NeoHookean(0.8), Yeoh(0.4, 0, 0)),
        (MooneyRivlin(0.3, 0.1), Ogden((0.6, 0.2), (2, -2))),
    ]:
        assert one.evaluate(deformations())[2] == pytest.approx(other.evaluate(deformations())[2])


def test_yeoh_follows_its_closed_form():
    stretch = np.array([0.7, 1.3, 2.5])
    excess = stretch**2 + 2 / stretch - 3
    expected = 2 * (stretch - stretch**-2) * (0.3 - 0.02 * excess + 0.06 * excess**2)
    assert uniaxial_stress(Yeoh(0.3, -0.01, 0.02), stretch - 1) == pytest.approx(expected)


def test_measured_law_gives_back_both_of_its_curves():
    logs = np.array([0.05, 0.3, -0.05, -0.3])
    kirchhoff = uniaxial_stress(YIELDING, np.expm1(logs)) * np.exp(logs)
    assert kirchhoff == pytest.approx([0.2, 0.65, -0.2, -0.775])
