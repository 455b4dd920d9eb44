"""Where materials come from: test files, saved fits, inline laws and presets."""

import math
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from softmorph.errors import InputError, require_choice, require_positive
from softmorph.fem.laws import Measured
from softmorph.files.numerals import parse_assignments
from softmorph.files.storage import read_bytes
from softmorph.materials import catalogue
from softmorph.materials.material import FitChoices, Material
from softmorph.materials.reading import read_curves
from softmorph.materials.sizes import Sizes
from softmorph.materials.strain_units import STRAIN_UNITS

File = str | PathLike[str]


def fit(
    *files: File,
    compression: Sequence[File] = (),
    law: str | None = None,
    max_strain: float | None = None,
    poisson: float | None = None,
    width: float | None = None,
    thickness: float | None = None,
    gauge: float | None = None,
    diameter: float | None = None,
    height: float | None = None,
    columns: Sequence[str] | None = None,
    strain_unit: str | None = None,
) -> Material:
    """Fit one law to tension tests, compression tests and their replicates.

    Sizes are in mm. `compression` lists files whose signs and names do not show that they are
    compression tests. `columns` are the headings of files that have none. `strain_unit`,
    'percent' or 'fraction', is the unit of strain columns that state none.
    """
    if law is not None:
        require_choice("--law", law := law.casefold(), catalogue.LAWS)
    if strain_unit is not None:
        require_choice("--strain-unit", strain_unit := strain_unit.casefold(), STRAIN_UNITS)
    if max_strain is not None:
        require_positive("--max-strain", max_strain)
    if poisson is not None:
        catalogue.require_poisson(poisson)
        if law not in (None, "measured"):
            raise InputError(f"The {law} law is incompressible. Drop --poisson or --law.")
    pressed = {Path(file): False for file in files} | {Path(file): True for file in compression}
    if not pressed:
        raise InputError("There is nothing to fit. Name at least one test file.")
    sizes = Sizes(width, thickness, gauge, diameter, height)
    curves = [
        curve
        for path, marked in pressed.items()
        for curve in read_curves(
            path, sizes, compression=marked, columns=columns, strain_unit=strain_unit
        )
    ]
    name = next(iter(pressed)).stem + (f" and {len(pressed) - 1} more" if len(pressed) > 1 else "")
    choices = FitChoices(law=law, max_strain=max_strain, poisson=poisson)
    return Material.from_curves(name, curves, choices, max_strain or math.inf)


def load(source: File | Material) -> Material:
    """A preset, an inline law such as 'neo-hookean:mu=1', a saved fit, or a test file."""
    if isinstance(source, Material):
        return source
    text = str(source).strip()
    if text.casefold() in PRESETS:
        return PRESETS[text.casefold()]()
    kind, _, assignments = text.casefold().partition(":")
    if kind in catalogue.LAWS:
        parameters: catalogue.Parameters = {**parse_assignments(assignments)}
        catalogue.build(kind, parameters)
        return Material(name=text, law=kind, parameters=parameters)
    path = Path(source)
    if not path.exists():
        raise InputError(
            f"--material '{text}' is not a file, a preset ({', '.join(PRESETS)}) or a law such as "
            f"neo-hookean:mu=1 ({', '.join(catalogue.LAWS)})."
        )
    return Material.read(path) if _is_document(path) else fit(path)


def _is_document(path: Path) -> bool:
    return path.suffix.lower() == ".json" or read_bytes(path).lstrip().startswith(b"{")


def _silk() -> Material:
    young_mpa, knee, second_slope = 4.5, 0.115, 0.3
    reach = 0.23  # the greatest local strain among those designs
    end = 0.5  # far past `reach`, so only notches meet the law's stiffening tail
    strain = knee, end
    stress = young_mpa * knee, young_mpa * (knee + second_slope * (end - knee))
    law, parameters = catalogue.describe(Measured(0.3, strain, stress, strain, stress))
    valid = 1 / (1 + reach) - 1, reach
    return Material(
        name="silk",
        origin="inferred from the ANSYS results of Chen et al. (arXiv:2501.06233), not measured",
        law=law,
        parameters=parameters,
        strain_range=valid,
        tested_range=valid,
    )


PRESETS = {"silk": _silk}
