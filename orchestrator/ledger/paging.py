"""Positions a page at a time, in the order of the export. A page starts after a key, so any page is as quick."""

from collections.abc import Collection
from typing import NamedTuple

from orchestrator.ledger.entities import about
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.positions import POINTER, with_records
from orchestrator.schema.outcome import PositionRecord, Status


class SortKey(NamedTuple):
    """Where a position sorts."""

    subject: str = ""
    wording: str = ""
    id: str = ""


def position_page(
    ledger: Ledger, after: SortKey, limit: int, *, subject: str | None, statuses: Collection[Status], leading: bool
) -> list[tuple[SortKey, PositionRecord]]:
    tests: dict[str, Collection[str]] = {f"status IN ({', '.join('?' * len(statuses))})": statuses}
    if subject is None:
        tests["(subject, wording, id) > (?, ?, ?)"] = after
        if from_subject := ledger.db.dialect.from_subject:
            tests[from_subject] = [after.subject]
    else:
        test, values = about(ledger, subject)
        tests[f"{test} AND (subject, wording, id) > (?, ?, ?)"] = (*values, *after)
    if leading:
        tests["is_leading = 1"] = ()
    rows = ledger.db.rows(
        f"SELECT subject, wording, id, {POINTER} FROM positions WHERE {' AND '.join(tests)} "
        f"ORDER BY {ledger.db.dialect.position_order} LIMIT ?",
        *(value for values in tests.values() for value in values),
        limit,
    )
    return [(SortKey(*key), record) for *key, record in with_records(ledger.db, rows)]


def place_of(ledger: Ledger, position: str) -> SortKey | None:
    rows = ledger.db.rows("SELECT subject, wording, id FROM positions WHERE id = ?", position)
    return SortKey(*rows[0]) if rows else None
