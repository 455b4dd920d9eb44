"""Our design networks. They train through the frozen forward networks, on those networks' own
curves with parts hidden, so that they can answer a target of any extent."""

from collections.abc import Callable
from typing import Any

import numpy as np

from softmorph.arrays import Floats
from softmorph.learning.network import Network, Scale
from softmorph.learning.sampling import between_neighbours
from softmorph.patch.geometry import Sinusoid
from softmorph.patch.surrogate.default_forward import Forward
from softmorph.patch.surrogate.design_loss import DesignLoss
from softmorph.patch.surrogate.paper import BOX_MM
from softmorph.patch.target import Target

_LAYERS = (64, 64, 64)
_TARGETS = 16_384
_STEPS, _RATE, _BATCH = 2000, 8e-3, 64
_TOWARDS_SOURCE = 0.05  # keeps proposals inside the family where a partial target fits many


def train_single(forward: Forward, known: Floats, seed: int) -> Network:
    """A network that answers with one point of the unit cube."""

    def loss(point: Any, curves: Any, mask: Any, source: Any) -> Any:
        misfit = (forward.standard_curves(point) - curves) * mask
        return (misfit**2).sum() + ((_TOWARDS_SOURCE * (point - source)) ** 2).sum()

    return _train(forward, known, Scale.of(known), loss, seed)


def several_sinusoids(
    forward: Forward, known: Floats, target: Target, count: int, seed: int
) -> Floats:
    """The points that a network of `count` designs proposes, once trained on the paper's loss.

    That loss compares lengths, so each design has a wavelength from the paper's range as well.
    """
    low, high = np.log([BOX_MM["wavelength"], *Sinusoid.RATIOS.values()]).T

    def designs(answer: Any) -> tuple[Any, Any]:
        xp = answer.__array_namespace__()
        places = (1 + xp.tanh(answer.reshape(count, -1))) / 2
        size, ratios = xp.split(xp.exp(low + places * (high - low)), [1], axis=1)
        return places[:, 1:], xp.concat([size, size * ratios], axis=1)

    def loss(answer: Any, curves: Any, mask: Any, _: Any) -> Any:
        points, lengths = designs(answer)
        # Scaled so that each mean is over the known levels alone.
        weights = mask / mask.mean(axis=1, keepdims=True).clip(min=1e-6) ** 0.5
        errors = (forward.standard_curves(points) - curves) * weights
        return DesignLoss()(errors[:, 0], errors[:, 1], lengths)

    network = _train(forward, known, Scale.plain(count * len(low)), loss, seed)
    return designs(network(describe(forward, target)))[0]


def describe(forward: Forward, target: Target) -> Floats:
    """A target as the input of a design network."""
    levels = forward.levels
    known = (levels >= 0.999 * target.strain[0]) & (levels <= 1.001 * target.strain[-1])
    known[np.abs(levels - target.strain[-1]).argmin()] = True
    values, mask = np.zeros((2, 2, len(levels)))
    if target.poisson is not None:
        values[0], mask[0] = np.interp(levels, target.strain, np.arcsinh(target.poisson)), known
    if target.stress_mpa is not None:
        loaded = target.stress_mpa > 0
        secants = np.log(target.stress_mpa[loaded] / target.strain[loaded])
        values[1], mask[1] = np.interp(levels, target.strain[loaded], secants), known
    return _masked(forward.standardise(values), mask)


def _train(
    forward: Forward, known: Floats, outputs: Scale, loss: Callable[..., Any], seed: int
) -> Network:
    """`loss` takes the network's answer, the curves, their mask and the point that gave them."""
    from softmorph.learning.training import Adam, train

    points = between_neighbours(known, _TARGETS, seed)
    masks = _random_masks(_TARGETS, len(forward.levels), seed)
    start = Network.untrained(Scale.plain(2 * masks[0].size), _LAYERS, outputs, "tanh", seed)

    def asked(designer: Any, curves: Any, mask: Any, source: Any) -> Any:
        return loss(designer(_masked(curves, mask)), curves, mask, source)

    data = forward.standard_curves(points), masks, points
    return train(start, asked, data, Adam(_STEPS, [_RATE], _BATCH), seed)[0]


def _masked(curves: Any, mask: Any) -> Any:
    """Both curves where they are known, and where that is."""
    return curves.__array_namespace__().concat([(curves * mask).ravel(), mask.ravel()])


def _random_masks(count: int, levels: int, seed: int) -> Floats:
    """Targets as users give them: mostly both curves from rest, but often less."""
    random = np.random.default_rng(seed)
    last = np.where(random.random(count) < 0.5, levels - 1, random.integers(levels, size=count))
    first = np.where(random.random(count) < 0.6, 0, random.integers(last + 1))
    span = (np.arange(levels) >= first[:, None]) & (np.arange(levels) <= last[:, None])
    given = np.array([[1, 1], [1, 0], [0, 1]])[random.choice(3, count, p=[0.6, 0.2, 0.2])]
    return (given[:, :, None] * span[:, None, :]).astype(float)
