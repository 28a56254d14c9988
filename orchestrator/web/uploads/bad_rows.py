"""The rows that could not be used, with what they hold, to be mended and uploaded again."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from orchestrator.export.rows import inert_rows
from orchestrator.read.places import Place, Places, Row
from orchestrator.read.tables import UnreadableRow
from orchestrator.text import clip, mend
from orchestrator.web.uploads.advice import for_the_browser

# An upload passes over these, so the mended download can be sent as it is.
ADDED_COLUMNS = ("Place in the file", "What is wrong")
_GUARD = re.compile(r"^'(?=[\s']*[-+=@])")  # against being taken for a formula
_LONGEST_LINE = 10_000


class BadRow(NamedTuple):
    place: str
    reason: str
    cells: dict[str, str]


def place_name(place: Place) -> str:
    if place.sheet is None:
        return f"Line {place.line}"
    return f'Sheet "{place.sheet}", row {place.line}' if place.sheet else f"Row {place.line}"


def bad_rows(
    invalid: Mapping[int, str], places: Places, rows: Iterable[Row], line: Callable[[int], str]
) -> list[BadRow]:
    """`rows` are the file's own, and may each hold several claims. One that has no cells is shown as its `line`."""
    reasons: dict[Place, dict[str, None]] = defaultdict(dict)
    for number, reason in invalid.items():
        reasons[places[number]][for_the_browser(reason)] = None
    cells = defaultdict(list)
    for row in rows:
        if row.place in reasons:
            cells[row.place].append(_cells(row.content))
    found = []
    for place, why in reasons.items():
        own = cells[place][0] if len(cells[place]) == 1 else {}  # a line of JSON may hold several rows
        if not own and place.sheet is None:
            own = {"Line": clip(mend(line(place.line)), _LONGEST_LINE)}
        found.append(BadRow(place_name(place), "; ".join(why), own))
    return found


def as_csv(rows: Sequence[BadRow]) -> Iterator[str]:
    names = list(dict.fromkeys(name for row in rows for name in row.cells))
    lines = ([row.place, row.reason, *(row.cells.get(name, "") for name in names)] for row in rows)
    header = [*ADDED_COLUMNS, *names]
    return (line for number, line in enumerate(inert_rows((), [header, *lines])) if number)  # its names are text too


def as_mended(claim: dict[str, object]) -> dict[str, object]:
    """Without what `as_csv` added, if it comes from such a file."""
    if claim.keys().isdisjoint(ADDED_COLUMNS):
        return claim
    return {
        name: _GUARD.sub("", value) if isinstance(value, str) else value
        for name, value in claim.items()
        if name not in ADDED_COLUMNS
    }


def _cells(content: object) -> dict[str, str]:
    record = content.cells if isinstance(content, UnreadableRow) else content
    return {
        mend(name): mend(cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False, default=str))
        for name, cell in (record.items() if isinstance(record, dict) else ())
        if name not in ADDED_COLUMNS and cell is not None
    }
