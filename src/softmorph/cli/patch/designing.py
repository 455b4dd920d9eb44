"""`patch design`"""

from pathlib import Path
from typing import Literal

from softmorph.cli.options import DEFAULT_COMPUTING, Computing, MaterialOption
from softmorph.cli.output import DEFAULT_OUTPUT, Output
from softmorph.cli.patch.showing import show_search


def design(
    target: Path,
    /,
    *,
    material: MaterialOption,
    out: Path = Path("patch-design"),
    family: str = "sinusoid",
    cells: int = 5,
    grips: Literal["sliding", "clamped"] = "sliding",
    thickness: float = 1.0,
    max_size: float = 100.0,
    min_feature: float = 0.4,
    poisson_tolerance: float = 0.02,
    stress_tolerance: float = 0.03,
    accuracy: Literal["draft", "normal", "fine"] = "fine",
    method: Literal["auto", "network"] = "auto",
    model: Path | None = None,
    computing: Computing = DEFAULT_COMPUTING,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """Find the patch that follows target curves, verify it, and write it as an STL with a report.

    Parameters
    ----------
    target
        A table with strain, and one or both of poisson and stress (UNIT).
    out
        A folder for design.json, patch.stl and report.html.
    family
        The family to search.
    cells
        Cells along each side.
    grips
        How the patch will be held.
    thickness
        Sheet thickness in mm. Ligaments are kept to twice this.
    max_size
        The longest side in mm.
    min_feature
        The narrowest ligament or gap in mm.
    poisson_tolerance
        The mean error in Poisson's ratio that counts as reached.
    stress_tolerance
        The mean stress error that counts as reached, as a fraction of the target's peak.
    accuracy
        Of the simulation that gives the verdict.
    method
        network verifies the design network's proposal as it is; auto polishes it first.
    model
        A file from `patch learn`. Default: train one, or take it from the cache.
    """
    from softmorph import patch
    from softmorph.patch.designs import reserve_folder

    wanted = patch.Target.read(target)
    reserve_folder(out, stl=True, force=output.force)
    search = patch.design(
        wanted,
        material,
        family=family,
        sheet=patch.Sheet(cells, thickness, max_size, min_feature),
        grips=grips,
        tolerance=patch.Tolerance(poisson_tolerance, stress_tolerance),
        accuracy=accuracy,
        method=method,
        model=patch.Model.read(model) if model else None,
        seed=computing.seed,
        jobs=computing.jobs,
        cache=not computing.no_cache,
    )
    return show_search(search, out, output)
