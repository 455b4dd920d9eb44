"""`patch learn` and `patch predict`"""

from pathlib import Path
from typing import Literal

from softmorph.cli.options import DEFAULT_COMPUTING, Computing, MaterialOption
from softmorph.cli.output import DEFAULT_OUTPUT, DONE, Output, aligned, wrote
from softmorph.cli.patch.showing import show_rows
from softmorph.files.storage import require_writable


def learn(
    *,
    material: MaterialOption,
    out: Path,
    family: str = "sinusoid",
    samples: int | None = None,
    recipe: Literal["default", "paper"] = "default",
    max_strain: float = 0.15,
    computing: Computing = DEFAULT_COMPUTING,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """Train the networks that predict a cell's curves and propose designs.

    Parameters
    ----------
    out
        The model file to write.
    family
        The family to learn.
    samples
        How many simulations to spend in all. Default: as many as the family needs.
    recipe
        Ours, or the paper's architectures and split.
    max_strain
        The model covers 30 strains up to this one.
    """
    from softmorph import patch

    require_writable(out, force=output.force)
    model = patch.learn(
        material,
        family=family,
        samples=samples,
        recipe=recipe,
        max_strain=max_strain,
        seed=computing.seed,
        jobs=computing.jobs,
        cache=not computing.no_cache,
    )
    model.save(out, force=output.force)
    heading = f"Learned from {model.simulations} simulations. On shapes held out:"
    scores = aligned({f"  {name}": f"{score:.6g}" for name, score in model.test.items()})
    result = {"simulations": model.simulations, "test": model.test, "file": str(out)}
    output.show(result, [heading, *scores, *wrote([out])])
    return DONE


def predict(
    model: Path, patches: Path, /, *, out: Path | None = None, output: Output = DEFAULT_OUTPUT
) -> int:
    """Predict the periodic cell's curves for every patch in a table, without simulating.

    Parameters
    ----------
    model
        A file from `patch learn`.
    patches
        A table with one column for each parameter.
    out
        Save every curve in this CSV file.
    """
    from softmorph import patch

    trained = patch.Model.read(model)
    shapes = patch.read_shapes(patches, trained.family)
    return show_rows(shapes, trained.predict_all(shapes), "Predicted", out, output)
