"""Adam on any loss, with the whole loop compiled."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from softmorph.arrays import Floats
from softmorph.learning.network import Layers, Network

# Given a network as a function and one row of each data array, the number to minimise.
Loss = Callable[..., Any]

_LAST_RATE = 0.002  # of the first


@dataclass(frozen=True)
class Adam:
    """The learning rate falls along a cosine. Each of `rates` trains its own copy."""

    steps: int
    rates: Sequence[float]
    batch: int | None = None


def train(
    network: Network, loss: Loss, data: tuple[Floats, ...], adam: Adam, seed: int
) -> list[Network]:
    """The network as trained at each rate, on the mean loss over the rows of `data`."""
    optimiser = optax.scale_by_adam()
    falling = np.asarray((1 + np.cos(np.linspace(0, np.pi, adam.steps))) / 2).clip(_LAST_RATE)
    # Drawn here, because JAX's generator takes longer to compile than the rest of the loop.
    batches = np.random.default_rng(seed).integers(len(data[0]), size=(adam.steps, adam.batch or 0))

    def mean_loss(layers: Layers, rows: Any) -> jax.Array:
        return jax.vmap(lambda row: loss(lambda x: network(x, layers), *row))(rows).mean()

    @jax.jit
    def run(layers: Layers, data: Any, schedule: Any) -> Layers:
        def step(carry: Any, turn: Any) -> tuple[Any, None]:
            (layers, state), (rate, batch) = carry, turn
            rows = tuple(column[batch] for column in data) if adam.batch else data
            change, state = optimiser.update(jax.grad(mean_loss)(layers, rows), state)
            return (jax.tree.map(lambda old, by: old - rate * by, layers, change), state), None

        return jax.lax.scan(step, (layers, optimiser.init(layers)), schedule)[0][0]

    # A GPU otherwise rounds matrix products to ten bits, too few for these fits.
    with jax.default_matmul_precision("highest"):
        return [
            network.with_layers(run(network.layers, data, (rate * falling, batches)))
            for rate in adam.rates
        ]


def regress(
    network: Network, inputs: Floats, outputs: Floats, adam: Adam, seed: int
) -> list[Network]:
    """Train on the mean squared error of standardised outputs."""
    spread = np.array(network.outputs.spread)

    def loss(predict: Any, x: Any, y: Any) -> jax.Array:
        return jnp.mean(((predict(x) - y) / spread) ** 2)

    return train(network, loss, (inputs, outputs), adam, seed)
