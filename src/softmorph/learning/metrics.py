"""How close predictions come."""

import numpy as np

from softmorph.arrays import Floats


def r2(predicted: Floats, true: Floats) -> float:
    """The share of variance explained, pooled over every entry."""
    return float(1 - np.sum((predicted - true) ** 2) / np.sum((true - true.mean()) ** 2))


def mean_absolute_error(predicted: Floats, true: Floats) -> float:
    return float(np.abs(predicted - true).mean())


def mean_relative_error(predicted: Floats, true: Floats) -> float:
    return float(np.abs(predicted / true - 1).mean())
