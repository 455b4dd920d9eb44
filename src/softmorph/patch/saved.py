"""design.json: everything needed to solve a design again, or to make it."""

from functools import cached_property
from typing import Literal, Self

import numpy as np
import pydantic
import shapely

from softmorph.errors import InputError
from softmorph.files.documents import Document, Record
from softmorph.materials import Material
from softmorph.patch.geometry import Shape, family_named
from softmorph.patch.mechanics import Pull, Response
from softmorph.patch.sheet import Sheet
from softmorph.patch.target import Tolerance
from softmorph.patch.verdict import Verdict

_SAME_OUTLINE = 1e-3  # of its area
_CHORD_ERROR = 1e-4  # of the ligament width

Ring = list[tuple[float, float]]


class Units(Record):
    length: Literal["mm"] = "mm"
    stress: Literal["MPa"] = "MPa"
    strain: Literal["fraction"] = "fraction"


class Outline(Record):
    """One tile. If `mirrored`, each neighbour is its reflection; if not, its translation."""

    tile_mm: tuple[float, float]
    mirrored: bool
    polygons: list[list[Ring]]  # each an outer ring, then its holes


class SavedCurves(Record):
    strain: list[float]
    poisson: list[float] | None
    stress_mpa: list[float] | None


class SavedVerdict(Record):
    reached: bool
    mae_poisson: float | None
    mae_stress_mpa: float | None
    limits: list[str]
    tolerance: Tolerance
    sheet: Sheet
    target_name: str
    target: SavedCurves

    @classmethod
    def of(cls, verdict: Verdict) -> "SavedVerdict":
        target = verdict.target
        curves = {name: getattr(target, name) for name in SavedCurves.model_fields}
        return cls(
            reached=verdict.reached,
            mae_poisson=verdict.errors.poisson,
            mae_stress_mpa=verdict.errors.stress_mpa,
            limits=verdict.limits,
            tolerance=verdict.tolerance,
            sheet=verdict.sheet,
            target_name=target.name,
            target=SavedCurves.model_validate(
                {k: v if v is None else v.tolist() for k, v in curves.items()}
            ),
        )


class SavedDesign(Document):
    FORMAT = "softmorph patch design"
    VERSION = 1

    family: str
    parameters: dict[str, float]
    thickness_mm: pydantic.PositiveFloat
    units: Units = Units()
    load: Pull
    local_strain: tuple[float, float]
    response: SavedCurves
    verdict: SavedVerdict | None
    material: Material
    outline: Outline

    @pydantic.model_validator(mode="after")
    def _require_one_shape(self) -> Self:
        drawn = self.shape.cell().tile
        stored = shapely.MultiPolygon(
            [(rings[0], rings[1:]) for rings in self.outline.polygons if rings]
        )
        if (
            not stored.is_valid
            or drawn.symmetric_difference(stored).area > _SAME_OUTLINE * drawn.area
        ):
            raise InputError(
                "its parameters no longer draw its outline. To change a design, pass the new "
                "parameters to `patch simulate`"
            )
        return self

    @cached_property
    def shape(self) -> Shape:
        return family_named(self.family).from_parameters(self.parameters)

    @classmethod
    def of(
        cls,
        shape: Shape,
        material: Material,
        pull: Pull,
        thickness_mm: float,
        response: Response,
        verdict: Verdict | None,
    ) -> "SavedDesign":
        cell = shape.cell()
        polygons = [
            [
                np.round(shapely.get_coordinates(ring), 12).tolist()
                for ring in shapely.get_rings(polygon)
            ]
            for polygon in shapely.get_parts(cell.tile.simplify(_CHORD_ERROR * cell.ligament_mm))
        ]
        return cls(
            family=shape.FAMILY,
            parameters=shape.parameters,
            thickness_mm=thickness_mm,
            load=pull,
            local_strain=response.local_strain,
            response=SavedCurves(**response.as_lists()),
            verdict=SavedVerdict.of(verdict) if verdict else None,
            material=material,
            outline=Outline(tile_mm=cell.tile_mm, mirrored=cell.mirrored, polygons=polygons),
        )
