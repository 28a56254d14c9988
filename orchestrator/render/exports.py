"""The export formats. Each writes positions, given as JSON, to a stream."""

import csv
import json
from collections.abc import Callable, Iterable
from typing import TextIO

from orchestrator.text import figure

_COLUMNS = (
    "id", "topic", "subject", "predicate", "object", "text", "valid_from", "valid_to", "sources", "score",
    "breakdown", "status", "leading", "marker", "approach", "claims", "debates", "reason",
)  # fmt: skip


def write_jsonl(documents: Iterable[str], out: TextIO) -> None:
    for document in documents:
        out.write(json_line(document))


def json_line(document: str) -> str:
    """JSON leaves these characters bare, and many readers take them for the end of a line."""
    for character in "\x85\u2028\u2029":
        document = document.replace(character, f"\\u{ord(character):04x}")
    return document + "\n"


def write_csv(documents: Iterable[str], out: TextIO) -> None:
    writer = csv.writer(out)
    writer.writerow(_COLUMNS)
    for position in map(json.loads, documents):
        breakdown = position["breakdown"]
        base = f"{'declared' if breakdown['declared'] else breakdown['tier'] or 'no tier'} {figure(breakdown['base'])}"
        position |= {
            "sources": "; ".join(work["name"] for work in position["sources"]),
            "breakdown": "; ".join([base, *(f"{row['name']} {row['value']:+g}" for row in breakdown["modifiers"])]),
            "leading": json.dumps(position["leading"]),
            "claims": "; ".join(position["claims"]),
            "debates": "; ".join(position["debates"]),
        }
        writer.writerow(_inert(position[column]) for column in _COLUMNS)


def _inert(cell: object) -> object:
    """A leading apostrophe stops a spreadsheet from running the cell; it would turn -0026-01-16 into -43."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell


EXPORTS: dict[str, Callable[[Iterable[str], TextIO], None]] = {"jsonl": write_jsonl, "csv": write_csv}
