"""Finds the header of a table, and names the cells below it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import chain, islice
from typing import NamedTuple

from orchestrator.errors import ClaimError
from orchestrator.read.columns import Columns
from orchestrator.read.familiar import column_key
from orchestrator.read.limits import MAX_COLUMNS, require_within

_HEADER_WITHIN = 100  # rows that are not empty, to allow for a title and notes above it

# What a spreadsheet shows in place of a value, and writes into a CSV file too. `#N/A` only says that there is none.
_ERROR = re.compile(r"#(?:DIV/0!|REF!|VALUE!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!|WERT!|BEZUG!|ZAHL!|VALEUR!|#{4,})")

# A row that is not empty: its number, and its cells or why it has none.
Line = tuple[int, list[str] | ClaimError]
# How much a row looks like the header, given the row after it. 0 is not at all.
HeaderRank = Callable[[list[str], list[str]], int]


class Fault(str):
    """In place of a cell's text, the reason why it has none."""


class UnreadableRow(ClaimError):
    def __init__(self, reason: str, cells: Mapping[str, str] | None = None) -> None:
        super().__init__(reason)
        self.cells = {name: "" if isinstance(cell, Fault) else cell for name, cell in (cells or {}).items()}


class Table(NamedTuple):
    separator: str
    line: int
    header: list[str]
    body: Iterator[Line]


def find_table(readings: Mapping[str, Iterator[Line]], rank: HeaderRank) -> Table | None:
    """The likeliest header in one file, as split by any of these separators. Among equals, the first."""
    best, highest = None, 0
    for separator, lines in readings.items():
        top = list(islice(lines, _HEADER_WITHIN))
        rows = [cells if isinstance(cells, list) else [] for _, cells in top]
        for index, cells in enumerate(rows):
            following = rows[index + 1] if index + 1 < len(rows) else cells
            # One name past the limit is enough to refuse the table.
            if (score := rank(cells[: MAX_COLUMNS + 1], following[: MAX_COLUMNS + 1])) > highest:
                best, highest = Table(separator, top[index][0], cells, chain(top[index + 1 :], lines)), score
    return best


def table_records(table: Table, columns: Columns) -> Iterator[tuple[int, object]]:
    """Raises ValueError at once if the header will not do."""
    require_within(len(_trimmed(table.header)), MAX_COLUMNS, "columns")
    if clash := columns.clash(table.header):
        raise ValueError(clash)
    names = _distinct(table.header)
    columns = columns.among(names)
    return (
        (number, cells if isinstance(cells, ClaimError) else _record(names, cells, columns))
        for number, cells in table.body
        if isinstance(cells, ClaimError) or not _repeats(table.header, cells)
    )


def _trimmed(cells: list[str]) -> list[str]:
    return cells[: max((number for number, cell in enumerate(cells, 1) if cell), default=0)]


def _distinct(header: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for number, name in enumerate(header, 1):
        # Trailing spaces tell the names apart, yet leave them the same column to `Columns`.
        names.append(name + " " * seen[name] if name else f"column {number}")
        seen[name] += 1
    return names


def _repeats(header: list[str], cells: list[str]) -> bool:
    """Files that were pasted together repeat their header."""
    if len(cells[0]) > len(header[0]) + 5:
        return False
    same = all(column_key(name) == column_key(cell) for name, cell in zip(header, cells, strict=False))
    return same and len(_trimmed(cells)) == len(_trimmed(header))


def _record(names: list[str], cells: list[str], columns: Columns) -> dict[str, str] | ClaimError:
    if any(cells[len(names) :]):
        advice = "put quotation marks around a cell that holds the separator"
        return UnreadableRow(
            f"{len(cells)} cells under {len(names)} columns; {advice}",
            dict(zip(_distinct(names + [""] * (min(len(cells), MAX_COLUMNS) - len(names))), cells, strict=False)),
        )
    record = dict(zip(names, cells, strict=False))
    for name, cell in record.items():
        if type(cell) is Fault or ("#" in cell and _ERROR.fullmatch(cell)):
            field = columns.field(name)
            if field not in (None, "confidence"):  # a tier may make the confidence unneeded
                cause = cell if isinstance(cell, Fault) else f"the cell holds the error {cell}"
                return UnreadableRow(f"{name}: {cause}", record)
            if isinstance(cell, Fault):
                record[name] = str(cell) if field else ""
    return record
