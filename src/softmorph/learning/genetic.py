"""A genetic algorithm on binary chromosomes, with the settings of Chen et al."""

from collections.abc import Callable
from functools import cache

import numpy as np

from softmorph.arrays import Floats

GENERATIONS = 100
_BITS = 16  # for each variable
_TOURNAMENT = 2
_CROSSOVER_RATE = _MUTATION_RATE = 0.8  # of pairs cut once, and of children with one bit flipped
_VETTED = 5  # leaders of each generation


def evolve(
    cost: Callable[[Floats], Floats],
    allowed: Callable[[Floats], bool],
    dimensions: int,
    population: int,
    seed: int,
) -> Floats:
    """The allowed members of the last generation, cheapest first, as points of the unit cube.

    `cost` takes a whole generation. `allowed` may be slow, so until the end it is asked only
    about the leaders: enough to keep the elite allowed, and to turn the search from a bad region.
    """
    random = np.random.default_rng(seed)
    is_allowed = cache(lambda point: allowed(np.array(point)))

    def ranked(chromosomes: np.ndarray, vetted: int) -> tuple[np.ndarray, int]:
        """Best first and the refused last, with how many at the front are known to be allowed."""
        points = _decode(chromosomes)
        order = np.argsort(cost(points), kind="stable")
        passed: list[int] = []
        refused: list[int] = []
        for member in order:
            if len(passed) == vetted:
                break
            (passed if is_allowed(tuple(points[member])) else refused).append(member)
        return chromosomes[[*passed, *order[len(passed) + len(refused) :], *refused]], len(passed)

    chromosomes = random.random((population, dimensions * _BITS)) < 0.5
    for _ in range(GENERATIONS):
        chromosomes = _breed(ranked(chromosomes, _VETTED)[0], random)
    chromosomes, survivors = ranked(chromosomes, population)
    return _decode(chromosomes[:survivors])


def _breed(ranked: np.ndarray, random: np.random.Generator) -> np.ndarray:
    count, length = ranked.shape
    pairs = (count + 1) // 2
    mothers, fathers = ranked[random.integers(count, size=(2, pairs, _TOURNAMENT)).min(axis=-1)]
    crossed = random.random((pairs, 1)) < _CROSSOVER_RATE
    swapped = crossed & (np.arange(length) >= random.integers(1, length, (pairs, 1)))
    children = np.vstack([np.where(swapped, fathers, mothers), np.where(swapped, mothers, fathers)])
    mutants = np.flatnonzero(random.random(len(children)) < _MUTATION_RATE)
    children[mutants, random.integers(length, size=len(mutants))] ^= True
    return np.vstack([ranked[:1], children[: count - 1]])


def _decode(chromosomes: np.ndarray) -> Floats:
    digits = chromosomes.reshape(len(chromosomes), chromosomes.shape[1] // _BITS, _BITS)
    return digits @ 2.0 ** np.arange(_BITS)[::-1] / (2**_BITS - 1)
