"""The main job, on bundled synthetic inputs."""

from pathlib import Path

from softmorph import materials, patch

TENSILE_TEST = Path(__file__).with_name("synthetic_gel_tension.csv")
TARGET = Path(__file__).with_name("synthetic_target.csv")


def run_demo(*, seed: int = 0, jobs: int | None = None, cache: bool = True) -> patch.Search:
    gel = materials.fit(TENSILE_TEST)
    return patch.design(patch.Target.read(TARGET), gel, seed=seed, jobs=jobs, cache=cache)
