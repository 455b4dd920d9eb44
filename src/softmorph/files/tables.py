"""The one table reader: it finds the header, the units and the numbers in a user's file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from softmorph.arrays import Floats
from softmorph.errors import InputError
from softmorph.files.columns import Column
from softmorph.files.grids import Grid, read_grids
from softmorph.files.numerals import decimal_marks, is_number, parse_number
from softmorph.files.units import EXAMPLES, Quantity, parse_unit


@dataclass(frozen=True)
class Table:
    source: str
    preamble: Grid  # the rows above the header
    columns: list[Column]
    rows: list[tuple[int, list[str]]]  # each with its row number in the file
    inherited: int = 0  # how many of the preamble's rows came before an earlier table's numbers

    def matching(self, pattern: str) -> list[Column]:
        return [column for column in self.columns if re.search(pattern, column.name)]

    def one(self, label: str, candidates: list[Column]) -> Column:
        """The single column among `candidates`, or an error that says what the table has."""
        if len(candidates) == 1:
            return candidates[0]
        if candidates:
            found = ", ".join(f"'{column.heading}'" for column in candidates)
            raise InputError(f"{self.source} has several {label} columns ({found}). Keep one.")
        found = ", ".join(f"'{column.heading}'" for column in self.columns if column.heading)
        raise InputError(f"{self.source} has no {label} column; it has {found}. Add or rename one.")

    def cells(self, column: Column) -> list[str]:
        return [row[column.index] if column.index < len(row) else "" for _, row in self.rows]

    def where(self, keep: Sequence[bool]) -> "Table":
        rows = [row for row, kept in zip(self.rows, keep, strict=True) if kept]
        return replace(self, rows=rows)

    def values(self, column: Column, quantity: Quantity, assume: str = "") -> Floats:
        """A column in mm, N, MPa or as fractions. It needs a unit unless one is `assume`d."""
        unit = parse_unit(column.unit_text or assume)
        if unit is None or unit.quantity != quantity:
            problem = f"the unit '{column.unit_text}'" if column.unit_text else "no unit"
            raise InputError(
                f"{self.source}: column '{column.heading}' has {problem}. "
                f"Give its {quantity} unit, as in '{column.name} ({EXAMPLES[quantity]})'."
            )
        cells = self.cells(column)
        marks = decimal_marks(cells) or self.decimal_marks
        values = np.empty(len(cells))
        for index, cell in enumerate(cells):
            try:
                percent = cell.endswith("%")
                if percent and quantity != "ratio":
                    raise ValueError(f"is a percentage, not a {quantity}")
                values[index] = parse_number(cell, marks) * (0.01 if percent else unit.factor)
            except ValueError as error:
                raise InputError(
                    f"{self.source}, row {self.rows[index][0]}, column '{column.heading}': "
                    f"'{cell}' {error}. Correct it or delete the row."
                ) from None
        return values

    @cached_property
    def decimal_marks(self) -> set[str]:
        return decimal_marks(cell for _, row in self.rows for cell in row)


def read_tables(path: Path, vocabulary: str, headings: Sequence[str] | None = None) -> list[Table]:
    """Every table in a file. A header is a row with names that match the pattern `vocabulary`.

    `headings` name the columns of a file that has no header, or replace the one it has.
    """
    tables = [
        table
        for source, grid in read_grids(path).items()
        for table in _find_tables(source, grid, vocabulary, headings)
    ]
    if not tables:
        raise InputError(f"{path} holds no rows of numbers under a header row. Add them.")
    return tables


def read_table(path: Path, vocabulary: str) -> Table:
    """The one table in a file that has columns from `vocabulary`."""
    tables = read_tables(path, vocabulary)
    relevant = [table for table in tables if table.matching(vocabulary)] or tables[:1]
    if len(relevant) > 1:
        raise InputError(f"{path} holds {len(relevant)} tables. Keep only the one to use.")
    return relevant[0]


def _find_tables(
    source: str, grid: Grid, vocabulary: str, headings: Sequence[str] | None
) -> list[Table]:
    data = [_is_data(row) for row in grid]
    if not any(data):
        return []
    if headings:
        first = data.index(True)
        named = [Column.parse(index, heading) for index, heading in enumerate(headings)]
        return [_table(source, grid[:first], named, grid, range(first, len(grid)))]
    headers = _find_headers(grid, data, vocabulary)
    tables, inherited = [], 0
    for header, end in zip(headers, [*headers[1:], len(grid)], strict=False):
        below = [index for index in range(header + 1, end) if any(grid[index])]
        if not any(data[index] for index in below):
            continue
        units = grid[below.pop(0)] if _is_units(grid[below[0]]) else []
        columns = [
            Column.parse(index, heading, "".join(units[index : index + 1]))
            for index, heading in enumerate(grid[header])
        ]
        if end < len(grid):  # rows of text before the next header are its preamble
            below = [index for index in below if data[index] or any(data[index:end])]
        preamble = [grid[index] for index in range(header) if not data[index]]
        tables.append(replace(_table(source, preamble, columns, grid, below), inherited=inherited))
        inherited = len(preamble)
    return tables


def _find_headers(grid: Grid, data: list[bool], vocabulary: str) -> list[int]:
    texts = [index for index, row in enumerate(grid) if not data[index] and any(row)]
    known = {
        index: sum(bool(re.search(vocabulary, Column.parse(0, cell).name)) for cell in grid[index])
        for index in texts
    }
    first = data.index(True)
    above = [index for index in texts if index < first and not _is_units(grid[index])]
    return [index for index in texts if known[index] > 1] or above[-1:]


def _table(
    source: str, preamble: Grid, columns: list[Column], grid: Grid, indices: Sequence[int]
) -> Table:
    rows = [(index + 1, grid[index]) for index in indices if not _is_remark(grid[index])]
    while rows and not any(map(is_number, rows[-1][1])) and sum(map(bool, rows[-1][1])) == 1:
        rows.pop()  # a closing note
    for number, row in rows:
        if any(map(is_number, row[len(columns) :])):
            raise InputError(
                f"{source}, row {number} has more numbers than the header has names. If commas "
                "are decimal marks here, save the file with semicolons between the columns."
            )
    return Table(source, preamble, columns, rows)


def _is_data(row: list[str]) -> bool:
    numbers = sum(map(is_number, row))
    return numbers > 1 or (numbers == 1 and sum(map(bool, row)) == 1)


def _is_units(row: list[str]) -> bool:
    units = [cell for cell in row if parse_unit(cell) and not is_number(cell)]
    return 2 * len(units) >= sum(map(bool, row)) and not any(is_number(c) and c != "1" for c in row)


def _is_remark(row: list[str]) -> bool:
    return not any(row) or (row[0].startswith("#") and not re.fullmatch(r"#[A-Z/0]+[!?]?", row[0]))
