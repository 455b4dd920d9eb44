"""A patch that has been simulated: what was solved, what came out, and the files it makes."""

from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from softmorph import fabrication, materials
from softmorph.errors import require_positive
from softmorph.files.storage import require_writable, write_atomically
from softmorph.materials import Material
from softmorph.patch.geometry import Shape
from softmorph.patch.mechanics import Pull, Response, fitted_for_pull, solve
from softmorph.patch.saved import SavedDesign
from softmorph.patch.sheet import Sheet
from softmorph.patch.verdict import Verdict

_CHORD_ERROR = 2e-3  # of the narrowest ligament or gap, in the exported outline


@dataclass(frozen=True, eq=False)
class Design:
    shape: Shape
    material: Material
    pull: Pull
    thickness_mm: float
    response: Response
    verdict: Verdict | None = None

    @classmethod
    def simulate(
        cls,
        shape: Shape,
        material: Material | str,
        pull: Pull,
        thickness_mm: float = Sheet.thickness_mm,
    ) -> "Design":
        """Solve a shape. If the solver stops early, `response.stopped_at` says where."""
        require_positive("--thickness", thickness_mm)
        fitted = fitted_for_pull(materials.load(material), pull.strains[-1]).fixed()
        return cls(shape, fitted, pull, thickness_mm, solve(shape.cell(), fitted.model, pull))

    @classmethod
    def read(
        cls,
        path: str | PathLike[str],
        material: Material | str | None = None,
        thickness_mm: float | None = None,
        **changes: Any,
    ) -> "Design":
        """Solve a saved design again, with any `changes` that `Pull.changed` takes."""
        saved = SavedDesign.read(path)
        thickness_mm = saved.thickness_mm if thickness_mm is None else thickness_mm
        pull = saved.load.changed(**changes)
        return cls.simulate(saved.shape, material or saved.material, pull, thickness_mm)

    @property
    def cells(self) -> int:
        return self.pull.cells or Sheet.cells

    @property
    def size_mm(self) -> tuple[float, float]:
        width, height = self.shape.cell().size_mm
        return self.cells * width, self.cells * height

    @cached_property
    def cell_response(self) -> Response:
        """The same pull on one cell of an endless sheet."""
        if self.pull.cells is None:
            return self.response
        endless = replace(self.pull, cells=None, grips="sliding")
        return solve(self.shape.cell(), self.material.model, endless)

    @property
    def cautions(self) -> list[str]:
        """Where the simulation may not hold for the real part."""
        stopped = [] if self.response.stopped_at is None else [self.response.stop_reason]
        strained = self.material.cautions(*self.response.local_strain)
        return (
            stopped + strained + Sheet(thickness_mm=self.thickness_mm).cautions(self.shape.features)
        )

    def facts(self) -> dict[str, str]:
        """The design in words, for a terminal or a report."""
        features, (width, height) = self.shape.features, self.size_mm
        lengths = {name.capitalize(): f"{mm:.4g} mm" for name, mm in self.shape.parameters.items()}
        return (
            {"Family": self.shape.FAMILY}
            | lengths
            | {
                "Patch": f"{self.cells} x {self.cells} cells, "
                f"{width:.4g} x {height:.4g} x {self.thickness_mm:g} mm",
                "Narrowest ligament": f"{features.narrowest:.3g} mm",
                "Narrowest gap": f"{features.gap:.3g} mm",
            }
        )

    def part(self) -> fabrication.Part:
        features = self.shape.features
        outline = self.shape.cell().sheet(
            self.cells, _CHORD_ERROR * min(features.narrowest, features.gap)
        )
        return fabrication.Part(
            (fabrication.Slab(self.material.name, outline, 0.0, self.thickness_mm),)
        )

    def save(self, path: str | PathLike[str], *, force: bool = False) -> Path:
        saved = SavedDesign.of(
            self.shape, self.material, self.pull, self.thickness_mm, self.response, self.verdict
        )
        return saved.save(path, force=force)

    def report(self) -> str:
        """One self-contained HTML page."""
        from softmorph.patch.report.page import render_report

        return render_report(self)

    def write(self, folder: str | PathLike[str], *, force: bool = False) -> list[Path]:
        """Write design.json, report.html and, for a design with a target, patch.stl."""
        paths = reserve_folder(folder, stl=self.verdict is not None, force=force)
        self.save(paths[0], force=force)
        write_atomically(paths[1], self.report(), force=force)
        for path in paths[2:]:
            fabrication.write(self.part(), path, force=force)
        return paths


def reserve_folder(folder: str | PathLike[str], *, stl: bool, force: bool) -> list[Path]:
    """The files that a design writes in a folder, once it is clear that they may be written."""
    paths = [Path(folder, name) for name in ["design.json", "report.html", *["patch.stl"] * stl]]
    require_writable(*paths, force=force)
    return paths
