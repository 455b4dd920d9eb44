"""One 30-level curve at `draft` against FElupe and CalculiX: one thread, meshing included."""

import resource
import shutil
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

from threadpoolctl import threadpool_limits

from benchmarks.common import RUBBER, print_table, reference_shape, worst_errors
from benchmarks.peers import calculix_peer, felupe_peer
from benchmarks.peers.problem import DESIGNS, Floats, Model
from softmorph import materials, patch

Solver = Callable[[str, Model], tuple[Floats, Floats]]

ROUNDS = 5
ROUND_S = 0.2
MATERIAL = materials.load(RUBBER)


def ours(name: str, model: Model) -> tuple[Floats, Floats]:
    cells = 5 if model == "patch_5x5" else None
    response = patch.simulate(reference_shape(name), MATERIAL, cells=cells, accuracy="draft")
    return response.poisson, response.stress_mpa


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def seconds_a_call(solver: Solver, name: str, model: Model) -> float:
    started, calls = cpu_seconds(), 0
    while not calls or cpu_seconds() - started < ROUND_S:
        solver(name, model)
        calls += 1
    return (cpu_seconds() - started) / calls


def rows(solvers: dict[str, Solver], model: Model) -> Iterator[list[str]]:
    errors = {
        label: [worst_errors(name, model, *solver(name, model)) for name in DESIGNS]
        for label, solver in solvers.items()
    }
    # Solvers take turns, so that a slow spell of the machine falls on all of them.
    times = {(label, name): [] for label in solvers for name in DESIGNS}
    for _ in range(ROUNDS):
        for (label, name), samples in times.items():
            samples.append(seconds_a_call(solvers[label], name, model))
    medians = {key: statistics.median(samples) for key, samples in times.items()}
    for label in solvers:
        ratios = [medians[label, name] / medians["softmorph", name] for name in DESIGNS]
        total, own = (sum(medians[who, name] for name in DESIGNS) for who in (label, "softmorph"))
        stress, poisson = map(max, zip(*errors[label], strict=True))
        yield [
            label,
            ", ".join(f"{1e3 * medians[label, name]:.1f}" for name in DESIGNS),
            ", ".join(f"{ratio:.3g}" for ratio in ratios),
            f"{total / own:.3g}",
            f"{stress:.2%}, {poisson:.4f}",
        ]


def main() -> None:
    peers = {"FElupe": felupe_peer.solve}
    if shutil.which("ccx"):
        peers["CalculiX"] = calculix_peer.solve
    else:
        print("CalculiX is left out: `ccx` is not on PATH (Debian package calculix-ccx).")
    solvers: dict[str, Solver] = {"softmorph": ours}
    for levels in ("every", "fewest"):
        solvers |= {
            f"{peer}, {levels}": partial(solve, solved=levels) for peer, solve in peers.items()
        }
    header = ["Solver, levels", "CPU ms a design", "Times ours", "All three", "Worst errors"]
    with threadpool_limits(1):
        print_table("One crossing", header, rows(solvers, "cell"))
        print_table("5 x 5 patch, sliding grips", header, rows(solvers, "patch_5x5"))


if __name__ == "__main__":
    main()
