import os

from support import random_shapes

from softmorph import patch, runs
from softmorph.runs import workers


def test_workers_share_the_work_and_change_no_digit(monkeypatch):
    monkeypatch.setattr(workers, "_WORKER_START_S", 0)
    assert set(runs.evaluate_all(lambda _: os.getpid(), range(8), 2, "")) > {os.getpid()}
    shapes = random_shapes(8, seed=0)
    one, two = ([r.as_lists() for r in patch.sweep(shapes, "silk", jobs=jobs)] for jobs in (1, 2))
    assert one == two
