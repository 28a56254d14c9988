"""The rows that could not be used, with what they hold, to be mended and uploaded again."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from orchestrator.export.rows import inert_rows
from orchestrator.read.places import Place, Row
from orchestrator.read.tables import UnreadableRow
from orchestrator.text import mend
from orchestrator.web.uploads.advice import for_the_browser

# An upload passes over these, so the mended download can be sent as it is.
ADDED_COLUMNS = ("Place in the file", "What is wrong")


class BadRow(NamedTuple):
    place: str
    reason: str
    cells: dict[str, str]


def place_name(place: Place) -> str:
    if place.sheet is None:
        return f"Line {place.line}"
    return f'Sheet "{place.sheet}", row {place.line}' if place.sheet else f"Row {place.line}"


def bad_rows(invalid: Mapping[int, str], places: Sequence[Place], rows: Iterable[Row]) -> list[BadRow]:
    """`rows` are the file's own. One of them may hold several claims, and a line of JSON several rows."""
    reasons: dict[Place, dict[str, None]] = defaultdict(dict)
    for number, reason in invalid.items():
        reasons[places[number]][for_the_browser(reason)] = None
    cells = defaultdict(list)
    for row in rows:
        if row.place in reasons:
            cells[row.place].append(_cells(row.content))
    return [
        BadRow(place_name(place), "; ".join(why), cells[place][0] if len(cells[place]) == 1 else {})
        for place, why in reasons.items()
    ]


def as_csv(rows: Sequence[BadRow]) -> Iterator[str]:
    names = list(dict.fromkeys(name for row in rows for name in row.cells))
    lines = ([row.place, row.reason, *(row.cells.get(name, "") for name in names)] for row in rows)
    header = [*ADDED_COLUMNS, *names]
    return (line for number, line in enumerate(inert_rows((), [header, *lines])) if number)  # its names are text too


def _cells(content: object) -> dict[str, str]:
    record = content.cells if isinstance(content, UnreadableRow) else content
    return {
        mend(name): mend(cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False, default=str))
        for name, cell in (record.items() if isinstance(record, dict) else ())
        if name not in ADDED_COLUMNS and cell is not None
    }
