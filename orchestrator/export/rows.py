"""JSON Lines and CSV: one row for each position, which is given as JSON."""

import csv
import json
import re
from collections.abc import Iterable, Iterator

from orchestrator.text import figure

COLUMNS = (
    "id", "topic", "subject", "predicate", "object", "text", "valid_from", "valid_to", "sources", "score",
    "breakdown", "status", "leading", "marker", "approach", "claims", "debates", "reason", "notes", "probability",
    "entity", "object_entity", "names", "identifiers", "until", "through_finer_value", "against",
)  # fmt: skip
# Spreadsheets skip blanks before a formula, and some take full-width signs. A cell that has its own apostrophe
# there gets another, so that taking one off always gives the text back.
_FORMULA = re.compile(r"[\s\x00-\x1f\u200b-\u200f\ufeff']*[=+\-@＝＋－＠]")


class _Echo:
    """Makes `csv.writer` return each row."""

    def write(self, row: str) -> str:
        return row


def json_line(document: str) -> str:
    """JSON leaves these characters bare, and many readers take them for the end of a line."""
    for character in "\x85\u2028\u2029":
        document = document.replace(character, f"\\u{ord(character):04x}")
    return document + "\n"


def csv_rows(documents: Iterable[str]) -> Iterator[str]:
    return inert_rows(COLUMNS, map(cells, documents))


def inert_rows(columns: Iterable[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """CSV in which a spreadsheet finds no formula."""
    yield csv.writer(_Echo()).writerow(columns)
    # Unquoted, a semicolon or a tab starts a new cell in some spreadsheets, and that cell could be a formula.
    writer = csv.writer(_Echo(), quoting=csv.QUOTE_NONNUMERIC)
    yield from (writer.writerow(map(_inert, row)) for row in rows)


def cells(document: str) -> list[object]:
    position = json.loads(document)
    breakdown = position["breakdown"]
    base = f"{'declared' if breakdown['declared'] else breakdown['tier'] or 'no tier'} {figure(breakdown['base'])}"
    position |= {
        "sources": "; ".join(work["name"] for work in position["sources"]),
        "through_finer_value": "; ".join(work["name"] for work in position["sources"] if work["via"]),
        "against": "; ".join(work["name"] for work in position.get("against", ())),
        "breakdown": "; ".join([base, *(f"{row['name']} {row['value']:+g}" for row in breakdown["modifiers"])]),
        "claims": "; ".join(position["claims"]),
        "debates": "; ".join(position["debates"]),
        "notes": "; ".join(position.get("notes", ())),
    }
    position |= {column: "; ".join(position.get(column, ())) for column in ("names", "identifiers")}
    return [position.get(column) for column in COLUMNS]


def _inert(cell: object) -> object:
    """A leading apostrophe stops a spreadsheet from running the cell; it would turn -0026-01-16 into -43."""
    if isinstance(cell, bool):
        return json.dumps(cell)
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
