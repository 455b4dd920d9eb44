"""A part as a closed binary STL, in mm."""

from os import PathLike
from pathlib import Path

import manifold3d
import numpy as np
import shapely

from softmorph.errors import InputError
from softmorph.fabrication.part import Part, Slab
from softmorph.files.storage import write_atomically

_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attributes", "<u2")])


def write(part: Part, path: str | PathLike[str], *, force: bool = False) -> Path:
    if Path(path).suffix.lower() != ".stl":
        raise InputError(f"{path} must end in .stl.")
    if len({slab.material for slab in part.slabs}) != 1:
        raise InputError("An STL file holds one material. Write each material's slabs apart.")
    solid = manifold3d.Manifold.batch_boolean(
        list(map(_extrude, part.slabs)), manifold3d.OpType.Add
    )
    mesh = solid.to_mesh64()
    corners = np.asarray(mesh.vert_properties)[np.asarray(mesh.tri_verts), :3]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    facets = np.zeros(len(corners), _FACET)
    facets["corners"] = corners
    facets["normal"] = normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(min=1e-300)
    header = b"softmorph part, in mm".ljust(80) + len(facets).to_bytes(4, "little")
    return write_atomically(Path(path), header + facets.tobytes(), force=force)


def _extrude(slab: Slab) -> manifold3d.Manifold:
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(slab.outline)))
    contours = [shapely.get_coordinates(ring)[:-1] for ring in rings]
    section = manifold3d.CrossSection(contours)
    return section.extrude(slab.top_mm - slab.bottom_mm).translate((0, 0, slab.bottom_mm))
