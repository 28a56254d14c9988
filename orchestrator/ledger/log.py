"""Reads events back from the log."""

from collections.abc import Iterator
from typing import TypeVar

import msgspec

from orchestrator.ledger.database import Database
from orchestrator.ledger.events import ClaimSubmitted, Event
from orchestrator.schema.claim import Claim

E = TypeVar("E", bound=Event)

CLAIM_EVENTS = "claims JOIN events USING (seq)"

# Claims are most of a log and have an index in their view, so the index of types leaves them out.
_OF_TYPE = f"type = ? AND type != '{ClaimSubmitted.type}'"


class ClaimOutline(msgspec.Struct):
    """Who is behind a claim, which is much quicker to read than all of it."""

    id: str
    agent: str | None = None
    predicate: str | None = None
    tier: str | None = None
    sources: msgspec.Raw = msgspec.Raw(b"[]")


class _Outlined(msgspec.Struct):
    claim: ClaimOutline


_OUTLINED = msgspec.json.Decoder(_Outlined)


def selected(db: Database, kind: type[E], sql: str, *values: object) -> list[E]:
    """The events whose bodies a query gives."""
    return [kind.model_validate_json(body) for (body,) in db.unpacked(db.rows(sql, *values))]


def since(db: Database, kind: type[E], seq: int = 0) -> Iterator[tuple[int, E]]:
    """Of any kind but claims."""
    rows = db.rows(f"SELECT seq, body FROM events WHERE {_OF_TYPE} AND seq > ? ORDER BY seq", kind.type, seq)
    return ((at, kind.model_validate_json(body)) for at, body in db.unpacked(rows))


def latest(db: Database, *kinds: type[Event]) -> int:
    """The number of the last event of these kinds, or 0."""
    found = (
        db.rows("SELECT max(seq) FROM claims")
        if kind is ClaimSubmitted
        else db.rows(f"SELECT max(seq) FROM events WHERE {_OF_TYPE}", kind.type)
        for kind in kinds
    )
    return max(int(seq or 0) for [(seq,)] in found)


def claim_in(body: bytes) -> Claim:
    return Claim.restored(msgspec.json.decode(body)["claim"])


def claim_outlines(db: Database, after: int = 0, limit: int | None = None) -> Iterator[tuple[int, ClaimOutline]]:
    sql = f"SELECT seq, body FROM {CLAIM_EVENTS} WHERE seq > ? ORDER BY seq"
    rows = db.stream(sql, after) if limit is None else db.rows(f"{sql} LIMIT ?", after, limit)
    return ((seq, _OUTLINED.decode(body).claim) for seq, body in db.unpacked(rows))
