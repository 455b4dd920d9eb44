"""The recipe of Chen et al.: raw lengths in, 30 raw values out, wide ReLU networks, Adam."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from softmorph.arrays import Floats
from softmorph.errors import InputError
from softmorph.learning import metrics
from softmorph.learning.network import Network, Scale
from softmorph.learning.sampling import pick_greedily
from softmorph.patch.geometry import Shape, Sinusoid
from softmorph.patch.surrogate.recipe import Networks, Recipe, Samples, Scores, lengths_of
from softmorph.patch.target import Target

BOX_MM = {"wavelength": (2.0, 21.0), "ligament": (0.2, 2.1), "amplitude": (0.2, 2.1)}
FORWARD_LAYERS, DESIGNER_LAYERS = (50, 100, 125, 75), (90, 125, 150, 100, 50)
_POOL = 10_000
_HELD_OUT = 9 / 150  # for validation, and as many again for the test
# The paper tunes these on its validation set and does not print them, so we do the same.
_RATES, _EPOCHS = (1e-3, 5e-3), 3000


class Paper(Recipe):
    def pick(self, count: int, seed: int) -> list[Shape]:
        low, high = np.array(list(BOX_MM.values())).T
        pool = draw_from_box(_POOL, seed)
        picked = pool[pick_greedily((pool - low) / (high - low), count)]
        return [self.family(*lengths) for lengths in picked.tolist()]

    def train(self, samples: Samples, seed: int) -> tuple[Networks, Scores]:
        held = max(round(_HELD_OUT * len(samples.shapes)), 2)
        order = np.random.default_rng(seed).permutation(len(samples.shapes))
        test, validation, training = (samples[rows] for rows in np.split(order, [held, 2 * held]))
        poisson = _train_forward(training, validation, "poisson", seed)
        stress = _train_forward(training, validation, "stress_mpa", seed)
        designer = _train_designer(training, validation, poisson, stress, seed)
        networks = Networks(poisson=poisson, stress=stress, designer=designer)
        proposed = designer(_both_curves(test))
        return networks, test.score(*self.predict(networks, test.shapes)) | {
            "training_designs": len(training.shapes),
            "validation_designs": len(validation.shapes),
            "designer_predicted_mae_poisson": metrics.mean_absolute_error(
                poisson(proposed), test.poisson
            ),
            "designer_predicted_mae_stress_mpa": metrics.mean_absolute_error(
                stress(proposed), test.stress_mpa
            ),
        }

    def require_trained_for(self, shape: Shape) -> None:
        for name, length in shape.parameters.items():
            low, high = BOX_MM[name]
            if not low <= length <= high:
                raise InputError(
                    f"{name} is {length:g} mm, outside the trained range of {low:g} to {high:g} "
                    "mm. Simulate this patch instead."
                )

    def predict(self, networks: Networks, shapes: Sequence[Shape]) -> tuple[Floats, Floats]:
        return networks.poisson(lengths_of(shapes)), networks.stress(lengths_of(shapes))

    def propose(self, networks: Networks, target: Target) -> Floats:
        if (
            target.poisson is None
            or target.stress_mpa is None
            or target.strain[-1] < 0.99 * self.strain[-1]
        ):
            raise InputError(
                f"The paper's design network needs both curves up to {self.strain[-1]:.0%} strain. "
                "Use a model of the default recipe for this target."
            )
        secants = np.interp(self.strain, target.strain, target.stress_mpa / target.strain)
        curves = [np.interp(self.strain, target.strain, target.poisson), secants * self.strain]
        return self.family.point_of(networks.designer(np.concatenate(curves)).clip(min=1e-3)).clip(
            0, 1
        )


def draw_from_box(count: int, seed: int) -> Floats:
    """Of `count` rows of lengths drawn uniformly from the paper's box, the feasible ones."""
    low, high = np.array(list(BOX_MM.values())).T
    rows = np.random.default_rng(seed).uniform(low, high, (count, len(low)))
    return rows[[Sinusoid.gap_of(*lengths) > 1e-3 for lengths in rows]]


def _train_forward(training: Samples, validation: Samples, curve: str, seed: int) -> Network:
    from softmorph.learning.training import Adam, regress

    x, y = lengths_of(training.shapes), getattr(training, curve)
    start = Network.untrained(Scale.of(x), FORWARD_LAYERS, Scale.of(y), "relu", seed)
    trained = regress(start, x, y, Adam(_EPOCHS, _RATES), seed)
    x, y = lengths_of(validation.shapes), getattr(validation, curve)
    return max(trained, key=lambda network: metrics.r2(network(x), y))


def _train_designer(
    training: Samples, validation: Samples, poisson: Network, stress: Network, seed: int
) -> Network:
    """The cycle loss through the frozen forward networks, with alpha = beta = 1 and gamma = 0."""
    from softmorph.learning.training import Adam, train

    curves = _both_curves(training)
    scale = Scale.of(curves)

    def loss(designer: Any, curve: Any) -> Any:
        lengths = designer(curve)
        cycled = curve.__array_namespace__().concat([poisson(lengths), stress(lengths)], axis=-1)
        return (((cycled - curve) / np.array(scale.spread)) ** 2).mean()

    start = Network.untrained(scale, DESIGNER_LAYERS, poisson.inputs, "relu", seed)
    trained = train(start, loss, (curves,), Adam(_EPOCHS, _RATES), seed)
    return min(trained, key=lambda network: loss(network, _both_curves(validation)))


def _both_curves(samples: Samples) -> Floats:
    return np.hstack([samples.poisson, samples.stress_mpa])
