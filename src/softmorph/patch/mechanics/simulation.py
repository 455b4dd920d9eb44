"""Simulate one patch, or many."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from softmorph import materials, runs
from softmorph.errors import InputError, NoSolutionError
from softmorph.fem.assembly import Body
from softmorph.fem.laws import Law
from softmorph.fem.stepping import follow
from softmorph.materials import Material
from softmorph.patch.geometry import Cell, Shape
from softmorph.patch.mechanics.pull import RESOLUTIONS, Accuracy, Grips, Pull, fitted_for_pull
from softmorph.patch.mechanics.response import Curves, Response, SolverStoppedError
from softmorph.patch.mechanics.specimens import finite_patch, periodic_cell


@dataclass(frozen=True, eq=False)
class Swept(Curves):
    """A response without its mesh, light enough to keep by the thousand."""

    cautions: list[str]  # about local strain beyond the material's range


def simulate(
    shape: Shape | Cell,
    material: Material | str,
    *,
    cells: int | None = None,
    grips: Grips = "sliding",
    max_strain: float = 0.15,
    steps: int = 30,
    accuracy: Accuracy = "normal",
) -> Response:
    """Pull one cell of an endless sheet or, given `cells`, a patch of that many a side."""
    pull = Pull.evenly(max_strain, steps, cells, grips, accuracy)
    law = fitted_for_pull(materials.load(material), max_strain).model
    return _require_whole(solve(shape if isinstance(shape, Cell) else shape.cell(), law, pull))


def sweep(
    shapes: Sequence[Shape | InputError],
    material: Material | str,
    *,
    cells: int | None = None,
    grips: Grips = "sliding",
    max_strain: float = 0.15,
    steps: int = 30,
    accuracy: Accuracy = "normal",
    jobs: int | None = None,
) -> list[Swept | InputError | NoSolutionError]:
    """`simulate` each shape, on all cores by default. An error takes the place of its curves."""
    pull = Pull.evenly(max_strain, steps, cells, grips, accuracy)
    return solve_all(shapes, fitted_for_pull(materials.load(material), max_strain), pull, jobs)


def solve(cell: Cell, law: Law, pull: Pull) -> Response:
    """The curves at the pull's strains, or at those that come before the solver had to stop."""
    density, tolerance = RESOLUTIONS[pull.accuracy]
    if pull.cells is None:
        specimen = periodic_cell(cell, density)
    else:
        specimen = finite_patch(cell, density, pull.cells, pull.grips)
    body = Body(specimen.mesh, law, specimen.reduction)
    path = follow(body, pull.strains[-1], specimen.gauges, tolerance)
    last = path.points[-1]
    strain = np.array(pull.strains)
    strain = strain[strain <= last.load]
    reaction, along, across = path.readings_at(strain).T
    # The reaction is work per unit of strain, for a sheet of unit thickness.
    stress = reaction / (specimen.size_mm[0] * specimen.size_mm[1])
    stopped_at = last.load if last.load < pull.strains[-1] else None
    return Response(
        strain, -across / along, stress, stopped_at, cell.ligament_mm, specimen, body, last.state[0]
    )


def solve_all(
    shapes: Sequence[Shape | InputError], material: Material, pull: Pull, jobs: int | None
) -> list[Swept | InputError | NoSolutionError]:
    return runs.evaluate_all(
        partial(_attempt, material=material, pull=pull), shapes, jobs, "Simulating"
    )


def _attempt(
    shape: Shape | InputError, material: Material, pull: Pull
) -> Swept | InputError | NoSolutionError:
    if isinstance(shape, InputError):
        return shape
    try:
        response = _require_whole(solve(shape.cell(), material.model, pull))
    except NoSolutionError as error:
        return error.with_traceback(None)  # whose frames would keep the mesh alive
    cautions = material.cautions(*response.local_strain) if material.tested_range else []
    return Swept(response.strain, response.poisson, response.stress_mpa, cautions)


def _require_whole(response: Response) -> Response:
    if response.stopped_at is not None:
        raise SolverStoppedError(response.stop_reason, response.curves)
    return response
