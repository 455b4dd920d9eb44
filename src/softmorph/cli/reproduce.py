"""`softmorph reproduce`"""

from pathlib import Path

import cyclopts

from softmorph.cli.options import DEFAULT_COMPUTING, Computing
from softmorph.cli.output import DEFAULT_OUTPUT, DONE, Output, wrote
from softmorph.files.storage import require_writable, write_csv

app = cyclopts.App(name="reproduce", help="Set a paper's figures beside its recipe's and ours.")


@app.command
def patch(
    *,
    out: Path | None = None,
    computing: Computing = DEFAULT_COMPUTING,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """Reproduce the auxetic patch paper, arXiv:2501.06233. It takes a few minutes.

    Parameters
    ----------
    out
        A folder for comparison.csv.
    """
    from softmorph.studies.reproduce_patch import PatchReproduction
    from softmorph.studies.reproduce_patch_rows import Row, as_lines

    paths = [out / "comparison.csv"] if out else []
    require_writable(*paths, force=output.force)
    rows = PatchReproduction(computing.seed, computing.jobs, not computing.no_cache).run()
    for path in paths:
        cells = [["" if value is None else value for value in row] for row in rows]
        write_csv(path, [list(Row._fields), *cells], force=output.force)
    result = {"rows": [row._asdict() for row in rows], "files": list(map(str, paths))}
    output.show(result, as_lines(rows) + wrote(paths))
    return DONE
