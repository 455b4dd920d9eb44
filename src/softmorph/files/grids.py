"""A text file or a workbook as grids of cells."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path

import charset_normalizer

from softmorph.errors import InputError
from softmorph.files.numerals import is_number
from softmorph.files.storage import read_bytes

Grid = list[list[str]]

_WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_DELIMITERS = "\t;,| "
_SAMPLED_LINES = 500
_SPACES = re.compile(r"\s+(?![\s(\[])")  # a bracketed unit stays with its name


def read_grids(path: Path) -> dict[str, Grid]:
    """The stripped cells of each sheet, by the name that messages should use for it."""
    content = read_bytes(path)
    if path.suffix.lower() in _WORKBOOKS:
        return _read_workbook(path)
    text = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None:
        raise InputError(f"{path} is not a text file. Save it as CSV.")
    lines = str(text).splitlines(keepends=True)
    sample = lines[:_SAMPLED_LINES] + lines[-_SAMPLED_LINES:]
    try:
        delimiter = max(_DELIMITERS, key=lambda mark: _numeric_text(_split(sample, mark)))
        return {str(path): _split(lines, delimiter)}
    except csv.Error as error:
        raise InputError(f"{path} is not a table ({error}). Save it as CSV.") from error


def _split(lines: list[str], delimiter: str) -> Grid:
    rows: Iterable[list[str]]
    if delimiter == " ":
        rows = (_SPACES.split(line.strip()) for line in lines)
    else:
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    return [[cell.strip() for cell in row] for row in rows]


def _numeric_text(grid: Grid) -> int:
    """The right delimiter is the one that turns the most text into rows of numbers."""
    rows = ([cell for cell in row if is_number(cell)] for row in grid)
    return sum(len(cell) for numbers in rows if len(numbers) > 1 for cell in numbers)


def _read_workbook(path: Path) -> dict[str, Grid]:
    import python_calamine

    try:
        book = python_calamine.CalamineWorkbook.from_path(path)
        sheets = {
            name: book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            for name in book.sheet_names
        }
    except python_calamine.CalamineError as error:
        raise InputError(f"{path} is not a workbook ({error}). Save it as CSV.") from error
    return {
        f"{path}, sheet {name}": [[str(cell).strip() for cell in row] for row in rows]
        for name, rows in sheets.items()
    }
