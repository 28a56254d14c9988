"""Checks the log's hash chain, and the views against the log."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from pydantic import ValidationError

from orchestrator.record.database import TEMPORARY, Database
from orchestrator.record.events import EVENT_TYPES, FIRST_LINK, link
from orchestrator.record.ledger import Ledger
from orchestrator.record.migrations import VIEWS
from orchestrator.record.views import project_all

_EVENTS = "SELECT seq, type, version, at, hash, body FROM events ORDER BY seq"
_KEYS = {"premises": "claim, premise", "anchors": "claim, intervention"}


@dataclass(frozen=True)
class Verification:
    events: int
    head: str
    log_problems: list[str]
    view_problems: list[str]


def verify(ledger: Ledger) -> Verification:
    with ledger.db.transaction():
        broken = list(_check_chain(ledger))
        return Verification(*ledger.head(), broken, [] if broken else list(_check_views(ledger)))


def rebuild_views(ledger: Ledger) -> None:
    """Only for a ledger whose log has been verified."""
    with ledger.db.transaction(write=True):
        for view in VIEWS:
            ledger.db.write(f"DELETE FROM {view}")
        _replay_log(ledger, ledger.db)


def _check_chain(ledger: Ledger) -> Iterator[str]:
    last_seq, last_hash = 0, FIRST_LINK
    for seq, kind, version, at, recorded, body in ledger.db.stream(_EVENTS):
        if seq != last_seq + 1:
            yield _missing(last_seq + 1, seq - 1)
        elif link(last_hash, seq, kind, version, at, body) != recorded:
            yield f"event {seq} ({kind}) does not match its hash: it was edited or moved"
        last_seq, last_hash = seq, recorded
    head_seq, head_hash = ledger.head()
    if head_seq > last_seq:
        yield _missing(last_seq + 1, head_seq)
    elif (head_seq, head_hash) != (last_seq, last_hash):
        yield f"the log ends at event {last_seq}, which is not the head that the ledger recorded (event {head_seq})"


def _missing(first: int, last: int) -> str:
    return f"event {first} is missing" if first >= last else f"events {first} to {last} are missing"


def _replay_log(ledger: Ledger, target: Database) -> None:
    rows = ledger.db.stream(_EVENTS)
    project_all(((seq, EVENT_TYPES[kind].model_validate_json(body)) for seq, kind, _, _, _, body in rows), target)


def _check_views(ledger: Ledger) -> Iterator[str]:
    with Ledger(TEMPORARY, create=True) as rebuilt, rebuilt.db.transaction(write=True):
        try:
            _replay_log(ledger, rebuilt.db)
        except (KeyError, ValidationError) as error:
            yield f"the log holds an event that cannot be read: {error}"
            return
        for view in VIEWS:
            sql = f"SELECT * FROM {view} ORDER BY {_KEYS.get(view, 'id')}"
            for actual, expected in zip_longest(ledger.db.stream(sql), rebuilt.db.stream(sql)):
                if actual != expected:
                    key = min(str(row[0]) for row in (actual, expected) if row)
                    yield f"the view {view} differs from the log, first at {key}"
                    break
