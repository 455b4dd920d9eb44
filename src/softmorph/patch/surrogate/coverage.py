"""The trained range of a model that learned from a table: what that table covers."""

import numpy as np

from softmorph.arrays import Floats
from softmorph.errors import InputError
from softmorph.learning.regions import surround
from softmorph.patch.geometry import Shape
from softmorph.patch.surrogate.recipe import FEW_RATIOS

_ROUNDING = 1e-9


def require_covered(shape: Shape, lengths: Floats, table: str, *, at_any_size: bool) -> None:
    """Refuse a shape beyond the rows of `lengths`."""
    size, *others = shape.names()
    own = np.array(list(shape.parameters.values()))
    ratios, own_ratios = lengths[:, 1:] / lengths[:, :1], own[1:] / own[0]
    measures = list(zip([f"{name}/{size}" for name in others], own_ratios, ratios.T, strict=True))
    if not at_any_size:
        measures += zip([f"{name} in mm" for name in shape.names()], own, lengths.T, strict=True)
    for name, value, covered in measures:
        if not covered.min() - _ROUNDING <= value <= covered.max() + _ROUNDING:
            raise InputError(
                f"{name} is {value:.3g}, outside the trained range of {covered.min():.3g} to "
                f"{covered.max():.3g}, which is what {table} covers. Simulate this patch instead."
            )
    # Among many ratios nearly every new shape is outside the hull, which then says nothing.
    if len(others) <= FEW_RATIOS and not surround(ratios, own_ratios):
        raise InputError(
            f"This patch is outside the trained range: {table} covers each of its ratios, but not "
            "together. Simulate it instead."
        )
