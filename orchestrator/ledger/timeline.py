"""When things happened to a topic."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

from orchestrator.ledger.events import ActUndone, TopicResolved
from orchestrator.ledger.ledger import Ledger

Stamp = tuple[int, str]  # the number of an event, and its time

# The log has no index by topic, so one topic's resolutions are looked for among only this many.
LOOK_BACK = 200_000

_POSITION_ID = re.compile(r"p-[0-9a-f]{20}")
_ID_AT = len('{"topic":{"id":"') + 1


def claims(ledger: Ledger, topic: str) -> dict[str, Stamp]:
    rows = ledger.db.rows("SELECT id, seq, at FROM claims JOIN events USING (seq) WHERE topic = ?", topic)
    return {claim: (seq, at) for claim, seq, at in rows}


def debates(ledger: Ledger, topic: str) -> dict[str, Stamp]:
    sql = "SELECT id, seq, at FROM debates JOIN events USING (seq) WHERE topic IN (?)"
    return {debate: (seq, at) for debate, seq, at in ledger.db.rows_for(sql, _names(ledger, topic))}


def act_events(ledger: Ledger, numbers: Collection[int]) -> dict[int, int]:
    """The event of each."""
    return dict(ledger.db.rows_for("SELECT id, seq FROM interventions WHERE id IN (?)", numbers))


def acts_on(ledger: Ledger, claim: str) -> list[int]:
    return [number for (number,) in ledger.db.rows("SELECT intervention FROM anchors WHERE claim = ?", claim)]


def undoings(ledger: Ledger) -> dict[int, int]:
    """The event that undid each act."""
    sql = "SELECT body, seq FROM events WHERE type = ?"
    return {json.loads(body)["number"]: seq for body, seq in ledger.db.rows(sql, ActUndone.type)}


def horizon(ledger: Ledger, last: int) -> int:
    """The earliest event that a look back from this one reaches."""
    sql = "SELECT seq FROM events WHERE type = ? AND seq <= ? ORDER BY seq DESC LIMIT 1 OFFSET ?"
    return next((seq for (seq,) in ledger.db.rows(sql, TopicResolved.type, last, LOOK_BACK)), 0)


def resolutions(ledger: Ledger, topic: str, first: int, last: int) -> Iterator[tuple[Stamp, dict[str, Any]]]:
    """Among these events, each that resolved the topic, as JSON data."""
    names = _names(ledger, topic)
    sql = f"""SELECT seq, at, body FROM events WHERE seq BETWEEN ? AND ? AND type = ?
        AND substr(body, ?, ?) IN ({", ".join("?" * len(names))}) ORDER BY seq"""
    for seq, at, body in ledger.db.stream(sql, first, last, TopicResolved.type, _ID_AT, len(topic), *names):
        yield (seq, at), json.loads(body)


def last_home(ledger: Ledger, position: str) -> str | None:
    """The topic from which a position that is no more was dropped, as that was known at the time."""
    if not _POSITION_ID.fullmatch(position):
        return None
    sql = "SELECT body FROM events WHERE type = ? AND seq >= ? AND instr(body, ?) > 0 ORDER BY seq DESC"
    rows = ledger.db.stream(sql, TopicResolved.type, horizon(ledger, ledger.head()[0]), position)
    events = (json.loads(body) for (body,) in rows)
    return next((event["topic"]["id"] for event in events if position in event.get("dropped", ())), None)


def _names(ledger: Ledger, topic: str) -> list[str]:
    """Its id, and those of the topics that were joined to it."""
    return [topic, *(home for (home,) in ledger.db.rows("SELECT id FROM homes WHERE topic = ?", topic))]
