"""Patch results as text and as JSON."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from softmorph.cli.output import DONE, NO_SOLUTION, Output, aligned, warn, wrote
from softmorph.errors import InputError, NoSolutionError

if TYPE_CHECKING:
    from softmorph import patch

_MOST_LINES = 30


def curve_lines(curves: "patch.Curves") -> list[str]:
    rows = list(zip(curves.strain, curves.poisson, curves.stress_mpa, strict=True))
    shown = rows[:: -(1 + (len(rows) - 1) // _MOST_LINES or 1)][::-1]
    return [
        f"{'strain':>8}  {'poisson':>8}  {'stress (MPa)':>12}",
        *(f"{strain:8.4g}  {poisson:8.4f}  {stress:12.5g}" for strain, poisson, stress in shown),
    ]


def show_search(search: "patch.Search", out: Path, output: Output) -> int:
    best = search.best
    assert best.verdict is not None
    paths = best.write(out, force=output.force)
    described = {
        "file": str(paths[0]),
        "family": best.shape.FAMILY,
        "parameters": best.shape.parameters,
        "mae_poisson": best.verdict.errors.poisson,
        "mae_stress_mpa": best.verdict.errors.stress_mpa,
        "local_strain": best.response.local_strain,
        "limits": best.verdict.limits,
    }
    result = {
        "reached": search.reached,
        "simulations": search.simulations,
        "designs": [described],
        "limits": best.verdict.limits,
        "files": list(map(str, paths)),
    }
    facts = best.facts() | {"Material": f"{best.material.name} ({best.material.law} law)"}
    output.show(result, [best.verdict.summary, *aligned(facts), *wrote(paths)])
    if output.json and not search.reached:
        warn([best.verdict.summary])
    return DONE if search.reached else NO_SOLUTION


def show_rows(
    shapes: Sequence["patch.Shape | InputError"],
    results: Sequence["patch.Curves | InputError | NoSolutionError"],
    verb: str,
    out: Path | None,
    output: Output,
) -> int:
    """One result for each row of a table. It is bad input only if every row is."""
    from softmorph.patch.listing import write_results

    if isinstance(results[0], InputError) and all(isinstance(r, InputError) for r in results):
        raise results[0]
    paths = [write_results(out, shapes, results, force=output.force)] if out else []
    rows = [_described(result) for result in results]
    failed = sum("error" in row for row in rows)
    lines = [f"{verb} {len(rows) - failed} of {len(rows)} patches."]
    lines += [
        f"{number:4}  {_line(shape, row)}"
        for number, (shape, row) in enumerate(zip(shapes[:_MOST_LINES], rows, strict=False), 1)
    ]
    if len(rows) > _MOST_LINES and not out:
        lines.append("Pass --out or --json for every row.")
    if failed:
        warn([f"{failed} of {len(rows)} rows have an error instead of curves."])
    if cautioned := sum(bool(row.get("warnings")) for row in rows):
        warn([f"In {cautioned} of {len(rows)} rows the local strain leaves the material's range."])
    output.show(
        {"results": rows, "source": verb.lower(), "files": list(map(str, paths))},
        lines + wrote(paths),
    )
    return NO_SOLUTION if any(isinstance(result, NoSolutionError) for result in results) else DONE


def _described(result: Any) -> dict[str, Any]:
    if isinstance(result, Exception):
        partial = getattr(result, "partial", None)
        return {"error": str(result)} | ({"partial": partial.as_lists()} if partial else {})
    return result.as_lists() | {"warnings": getattr(result, "cautions", [])}


def _line(shape: Any, row: dict[str, Any]) -> str:
    if "error" in row:
        return row["error"]
    lengths = " ".join(f"{name}={value:.4g}" for name, value in shape.parameters.items())
    end = f"poisson {row['poisson'][-1]:.4f}, stress {row['stress_mpa'][-1]:.4g} MPa"
    return " ".join([f"{lengths}: at {row['strain'][-1]:.1%}, {end}.", *row["warnings"]])
