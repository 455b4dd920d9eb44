import pytest
import trimesh
from support import RUBBER, random_shapes

from softmorph import fabrication, patch


@pytest.mark.parametrize("shape", [*random_shapes(10, seed=5), patch.Sinusoid(10, 1, 0)], ids=str)
def test_a_patch_is_one_closed_body_of_the_simulated_volume(shape, tmp_path):
    design = patch.Design.simulate(shape, RUBBER, patch.Pull.evenly(0.01, 1, cells=3), 0.8)
    solid = trimesh.load(fabrication.write(design.part(), tmp_path / "patch.stl"))
    assert solid.is_volume
    assert solid.euler_number == 2 - 2 * 5**2, "one body, with a hole between every four crossings"
    assert solid.extents == pytest.approx([3 * shape.wavelength, 3 * shape.wavelength, 0.8])
    simulated = design.response.body.mesh.quadrature.volumes.sum() * 12 * 0.8
    assert solid.volume == pytest.approx(simulated, rel=1e-3)
    assert design.part().volume_mm3 == pytest.approx(solid.volume, rel=1e-5)
