"""Whole positions. Their view holds what is searched for, and points to the event that holds the rest."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from orchestrator.ledger.database import Database, chunks
from orchestrator.schema.outcome import PositionRecord

POINTER = "seq, place, probability"  # the columns that a row has to end with

_ROWS_AT_ONCE = 500


class _Resolution(msgspec.Struct):
    positions: list[msgspec.Raw] = []


_RESOLUTION = msgspec.json.Decoder(_Resolution)


def with_records(db: Database, rows: Iterable[Sequence[Any]]) -> Iterator[tuple[Any, ...]]:
    """Each row with its position in place of its `POINTER`."""
    held: dict[int, dict[int, msgspec.Raw]] = {}
    for page in chunks(rows, _ROWS_AT_ONCE):
        events = {row[-3] for row in page}
        held = {seq: held[seq] for seq in events & held.keys()}  # a crowded topic runs over several pages
        for seq, body in db.unpacked(
            db.rows_for("SELECT seq, body FROM events WHERE seq IN (?)", events - held.keys())
        ):
            held[seq] = dict(enumerate(_RESOLUTION.decode(body).positions))
        for *columns, seq, place, probability in page:
            record = PositionRecord.model_validate_json(bytes(held[seq][place]))
            if record.probability != probability:  # later track records have changed it
                record = record.model_copy(update={"probability": probability})
            yield *columns, record


def records(db: Database, where: str, *values: object) -> Iterator[PositionRecord]:
    """`where` is the rest of a query of the view, from its condition on."""
    rows = db.stream(f"SELECT {POINTER} FROM positions WHERE {where}", *values)
    return (record for (record,) in with_records(db, rows))


def records_for(db: Database, where: str, keys: Iterable[str]) -> Iterator[tuple[str, PositionRecord]]:
    """Each with the topic that it is in now. `where` has `IN (?)` for the keys."""
    return with_records(db, db.rows_for(f"SELECT topic, {POINTER} FROM positions WHERE {where}", keys))
