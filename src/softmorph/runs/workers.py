"""Spread independent evaluations over the machine's cores."""

import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from threadpoolctl import threadpool_limits

from softmorph.errors import require_positive
from softmorph.runs.progress import stage

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_JOBS = 1024
_WORKER_START_S = 1.5


def evaluate_all(
    function: Callable[[Item], Result], items: Sequence[Item], jobs: int | None, description: str
) -> list[Result]:
    """`function` of each item, in order, whatever `jobs` is. None means all cores."""
    if jobs is not None:
        require_positive("--jobs", jobs, most=MOST_JOBS)
    results: list[Result] = []
    with stage(description, len(items)) as advance, threadpool_limits(1):
        # The first item runs here, so kernels compile once rather than in every worker. Those
        # after it show whether workers would repay their start.
        started = 0.0
        for item in items:
            results.append(function(item))
            advance()
            if len(results) == 1:
                started = time.monotonic()
                continue
            each = (time.monotonic() - started) / (len(results) - 1)
            if jobs != 1 and each * (len(items) - len(results)) > 2 * _WORKER_START_S:
                break
        if rest := items[len(results) :]:
            import joblib

            with joblib.parallel_config("loky", inner_max_num_threads=1):
                workers = joblib.Parallel(n_jobs=jobs or -1, return_as="generator")
                for result in workers(joblib.delayed(function)(item) for item in rest):
                    results.append(result)
                    advance()
    return results
