"""The one training loop, compiled whole, with a choice of optimiser."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import optax
from jax.flatten_util import ravel_pytree

from softmorph.arrays import Floats
from softmorph.learning.network import Network

# Given a network as a function and one row of each data array, the errors to square and average.
Residuals = Callable[..., jax.Array]
_RowResiduals = Callable[[jax.Array, Any], jax.Array]
_Step = Callable[[jax.Array, Any, jax.Array], tuple[jax.Array, Any]]


@dataclass(frozen=True)
class Adam:
    """For large networks. The learning rate falls along a cosine."""

    steps: int
    rate: float
    batch: int | None = None

    def prepare(self, residuals: _RowResiduals, start: jax.Array, data: Any) -> tuple[Any, _Step]:
        optimiser = optax.adam(optax.cosine_decay_schedule(self.rate, self.steps, 0.002))

        def step(weights: jax.Array, state: Any, key: jax.Array) -> tuple[jax.Array, Any]:
            rows = data
            if self.batch:
                chosen = jax.random.randint(key, (self.batch,), 0, len(data[0]))
                rows = tuple(column[chosen] for column in data)
            gradient = jax.grad(lambda trial: _mean_square(residuals, trial, rows))(weights)
            change, state = optimiser.update(gradient, state)
            return weights + change, state

        return optimiser.init(start), step


@dataclass(frozen=True)
class LevenbergMarquardt:
    """For networks of a few hundred weights, which it fits far more closely than Adam."""

    steps: int
    decay: float  # the penalty on squared weights, which keeps the fit smooth between samples

    def prepare(self, residuals: _RowResiduals, start: jax.Array, data: Any) -> tuple[Any, _Step]:
        def cost(weights: jax.Array) -> jax.Array:
            return _mean_square(residuals, weights, data) + self.decay * weights @ weights

        def step(weights: jax.Array, damping: Any, _: jax.Array) -> tuple[jax.Array, Any]:
            errors = jax.vmap(residuals, (None, 0))(weights, data).ravel()
            slopes = jax.vmap(jax.jacrev(residuals), (None, 0))(weights, data).reshape(
                len(errors), -1
            )
            curvature = slopes.T @ slopes / len(errors) + (damping + self.decay) * jnp.eye(
                len(weights)
            )
            gradient = slopes.T @ errors / len(errors) + self.decay * weights
            trial = weights - jax.scipy.linalg.cho_solve(
                jax.scipy.linalg.cho_factor(curvature), gradient
            )
            better = cost(trial) < cost(weights)
            damping = jnp.clip(jnp.where(better, damping / 2, damping * 4), 1e-12, 1e6)
            return jnp.where(better, trial, weights), damping

        return jnp.array(0.1), step


def train(
    network: Network,
    residuals: Residuals,
    data: tuple[Floats, ...],
    optimiser: Adam | LevenbergMarquardt,
    seed: int,
) -> Network:
    start, unflatten = ravel_pytree(network.layers)

    def row_residuals(weights: jax.Array, row: Any) -> jax.Array:
        return residuals(lambda inputs: network(inputs, unflatten(weights)), *row)

    @jax.jit
    def run(weights: jax.Array, data: Any) -> jax.Array:
        state, step = optimiser.prepare(row_residuals, weights, data)
        keys = jax.random.split(jax.random.key(seed), optimiser.steps)
        return jax.lax.scan(lambda carry, key: (step(*carry, key), None), (weights, state), keys)[
            0
        ][0]

    # A GPU otherwise rounds matrix products to ten bits, too few for these fits.
    with jax.default_matmul_precision("highest"):
        return network.with_layers(unflatten(run(start, data)))


def regress(
    network: Network,
    inputs: Floats,
    outputs: Floats,
    optimiser: Adam | LevenbergMarquardt,
    seed: int,
) -> Network:
    """Train on the mean squared error of standardised outputs."""
    spread = jnp.array(network.outputs.spread)
    return train(
        network, lambda net, x, y: (net(x) - y) / spread, (inputs, outputs), optimiser, seed
    )


def _mean_square(residuals: _RowResiduals, weights: jax.Array, rows: Any) -> jax.Array:
    return jnp.mean(jax.vmap(residuals, (None, 0))(weights, rows) ** 2)
