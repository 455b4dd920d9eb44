"""Our recipe: scale-free inputs, strain as an input, log stress, and small smooth networks."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from softmorph.arrays import Floats, Indices
from softmorph.learning.least_squares import fit_closely
from softmorph.learning.network import Network, Scale
from softmorph.learning.sampling import between_neighbours, pick_greedily
from softmorph.patch.geometry import Shape, Sinusoid
from softmorph.patch.surrogate.recipe import Networks, Recipe, Samples, Scores
from softmorph.patch.target import Target

_SINUSOID_POOL = 4096
_POOL_PER_SAMPLE = 4  # other families measure an outline to tell whether a point is a shape
_FEW_RATIOS = 4
_HELD_OUT = 0.1
_LEVELS = np.array([1, 3, 6, 9, 12, 15, 18, 21, 24, 27, 30]) / 30  # smooth curves need no more
_FORWARD_LAYERS, _DESIGNER_LAYERS = (12, 12, 12), (64, 64, 64)
_DESIGNER_TARGETS = 16_384
_TOWARDS_SOURCE = 0.05  # keeps proposals inside the family where a partial target fits many


class Default(Recipe):
    """The forward networks give asinh of Poisson's ratio, which tames the few shapes that reach
    -5 or 3, and the log of the secant modulus."""

    def pick(self, count: int, seed: int) -> list[Shape]:
        if len(self.family.RATIOS) > _FEW_RATIOS:  # where greedy picks would all be corners
            return [self.family.at(point) for point in self.family.feasible_points(count, seed)]
        least = _SINUSOID_POOL if self.family is Sinusoid else 0
        pool = self.family.feasible_points(max(least, _POOL_PER_SAMPLE * count), seed)
        return [self.family.at(point) for point in pool[pick_greedily(pool, count)]]

    def train(self, samples: Samples, seed: int) -> tuple[Networks, Scores]:
        """Score on the last shapes picked, and then learn from those as well."""
        count = len(samples.shapes)
        seen = count - max(round(_HELD_OUT * count), 2)
        points = np.array([shape.point for shape in samples.shapes])
        inputs = self._inputs(points, self.strain[self._levels])
        curves = np.arcsinh(samples.poisson), np.log(samples.stress_mpa / self.strain)
        early, final = [], []
        for curve in curves:
            x, y = inputs.reshape(-1, inputs.shape[-1]), curve[:, self._levels].reshape(-1, 1)
            network = Network.untrained(Scale.of(x), _FORWARD_LAYERS, Scale.of(y), "tanh", seed)
            rows = seen * len(self._levels)
            early.append(fit_closely(network, x[:rows], y[:rows], 90, 1e-7))
            final.append(fit_closely(early[-1], x, y, 45, 3e-8))
        scores = samples[np.arange(seen, count)].score(
            *self._curves(early, points[seen:], self.strain)
        )
        designer = self._train_designer(final, points, seed)
        return Networks(poisson=final[0], stress=final[1], designer=designer), scores

    def require_trained_for(self, shape: Shape) -> None:
        shape.require_within_ratios()

    def predict(self, networks: Networks, shapes: Sequence[Shape]) -> tuple[Floats, Floats]:
        return self.curves_at(networks, np.array([shape.point for shape in shapes]), self.strain)

    def curves_at(
        self, networks: Networks, points: Floats, strain: Floats
    ) -> tuple[Floats, Floats]:
        return self._curves([networks.poisson, networks.stress], points, strain)

    def propose(self, networks: Networks, target: Target) -> Floats:
        levels = self.strain[self._levels]
        known = (levels >= 0.999 * target.strain[0]) & (levels <= 1.001 * target.strain[-1])
        known[np.abs(levels - target.strain[-1]).argmin()] = True
        values, mask = np.zeros((2, 2, len(levels)))
        if target.poisson is not None:
            values[0], mask[0] = np.interp(levels, target.strain, np.arcsinh(target.poisson)), known
        if target.stress_mpa is not None:
            loaded = target.stress_mpa > 0
            secants = np.log(target.stress_mpa[loaded] / target.strain[loaded])
            values[1], mask[1] = np.interp(levels, target.strain[loaded], secants), known
        forward = [networks.poisson, networks.stress]
        return networks.designer(_describe(_standardise(forward, values), mask)).clip(0, 1)

    @property
    def _levels(self) -> Indices:
        """Which of the strains the networks train on."""
        return np.unique(np.round(_LEVELS * len(self.strain)).clip(min=1)).astype(int) - 1

    def _train_designer(self, forward: list[Network], known: Floats, seed: int) -> Network:
        """Train through the frozen forward networks, on their own curves with parts hidden."""
        from softmorph.learning.training import Adam, train

        points = between_neighbours(known, _DESIGNER_TARGETS, seed)
        curves = self._standard_curves(forward, points)
        masks = _random_masks(len(points), len(self._levels), seed)

        def loss(designer: Any, curve: Any, mask: Any, source: Any) -> Any:
            point = designer(_describe(curve, mask))
            misfit = (self._standard_curves(forward, point) - curve) * mask
            return (misfit**2).sum() + ((_TOWARDS_SOURCE * (point - source)) ** 2).sum()

        width = 4 * len(self._levels)
        plain = Scale(mean=[0.0] * width, spread=[1.0] * width)
        network = Network.untrained(plain, _DESIGNER_LAYERS, Scale.of(points), "tanh", seed)
        return train(network, loss, (curves, masks, points), Adam(2000, [8e-3], 64), seed)[0]

    def _inputs(self, points: Any, strain: Floats) -> Any:
        """Each point at each strain. The root spreads out the small strains."""
        xp = points.__array_namespace__()
        shape = (*points.shape[:-1], len(strain))
        roots = xp.broadcast_to(np.sqrt(strain / self.strain[-1])[:, None], (*shape, 1))
        return xp.concat(
            [xp.broadcast_to(points[..., None, :], (*shape, points.shape[-1])), roots], axis=-1
        )

    def _curves(
        self, forward: list[Network], points: Floats, strain: Floats
    ) -> tuple[Floats, Floats]:
        poisson, log_secant = (network(self._inputs(points, strain))[..., 0] for network in forward)
        return np.sinh(poisson), strain * np.exp(log_secant)

    def _standard_curves(self, forward: list[Network], points: Any) -> Any:
        inputs = self._inputs(points, self.strain[self._levels])
        outputs = [network(inputs)[..., 0] for network in forward]
        return _standardise(forward, points.__array_namespace__().stack(outputs, axis=-2))


def _standardise(forward: list[Network], curves: Any) -> Any:
    means = np.array([network.outputs.mean for network in forward])
    return (curves - means) / np.array([network.outputs.spread for network in forward])


def _describe(curves: Any, mask: Any) -> Any:
    """The design network's input: both curves where they are known, and where that is."""
    return curves.__array_namespace__().concat([(curves * mask).ravel(), mask.ravel()])


def _random_masks(count: int, levels: int, seed: int) -> Floats:
    """Targets as users give them: mostly both curves from rest, but often less."""
    random = np.random.default_rng(seed)
    last = np.where(random.random(count) < 0.5, levels - 1, random.integers(levels, size=count))
    first = np.where(random.random(count) < 0.6, 0, random.integers(last + 1))
    span = (np.arange(levels) >= first[:, None]) & (np.arange(levels) <= last[:, None])
    given = np.array([[1, 1], [1, 0], [0, 1]])[random.choice(3, count, p=[0.6, 0.2, 0.2])]
    return (given[:, :, None] * span[:, None, :]).astype(float)


def feasible_points(family: type[Shape], count: int, seed: int) -> Floats:
    return family.feasible_points(count, seed)
