"""How much each input of a function matters."""

from collections.abc import Callable
from itertools import permutations

import numpy as np

from softmorph.arrays import Floats

Function = Callable[[Floats], Floats]  # rows of inputs to rows of outputs

MOST_EXACT = 4  # inputs; more have too many orders to try
_SAMPLED_ORDERS = 8  # and each one backwards too
_SWEEP_POINTS = 100


def shapley_values(function: Function, rows: Floats, background: Floats, seed: int) -> Floats:
    """Each input's share of how far an output lies from its mean over `background`.

    They are shaped (row, input, output): what revealing an input changes, averaged over the
    orders in which the inputs could be revealed.
    """
    width = rows.shape[1]
    if width <= MOST_EXACT:
        orders = np.array(list(permutations(range(width))))
    else:
        drawn = np.random.default_rng(seed).random((_SAMPLED_ORDERS, width)).argsort()
        orders = np.vstack([drawn, drawn[:, ::-1]])
    means: dict[frozenset[int], Floats] = {}

    def mean_given(revealed: frozenset[int]) -> Floats:
        if revealed not in means:
            mixed = np.where(np.isin(range(width), list(revealed)), rows[:, None], background)
            outputs = function(mixed.reshape(-1, width))
            means[revealed] = outputs.reshape(len(rows), len(background), -1).mean(axis=1)
        return means[revealed]

    shares = [
        np.diff([mean_given(frozenset(order[:known])) for known in range(width + 1)], axis=0)[
            order.argsort()
        ]
        for order in orders
    ]
    return np.mean(shares, axis=0).swapaxes(0, 1)


def sweep(centre: Floats, index: int, low: float, high: float) -> Floats:
    """Copies of `centre` with one input at equal intervals from `low` to `high`."""
    rows = np.tile(centre, (_SWEEP_POINTS, 1))
    rows[:, index] = np.linspace(low, high, _SWEEP_POINTS)
    return rows


def sensitivity(values: Floats, curves: Floats) -> float:
    """The slope, by an input's `values`, of each curve's distance from the smallest curve."""
    baseline = np.abs(curves).mean(axis=1).argmin()
    others = np.arange(len(values)) != baseline
    distances = np.linalg.norm(curves[others] - curves[baseline], axis=1)
    return abs(float(np.polyfit(values[others], distances, 1)[0]))
