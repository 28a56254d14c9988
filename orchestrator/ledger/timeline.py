"""When things happened to a topic."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any

import msgspec

from orchestrator.ledger import log
from orchestrator.ledger.events import ActUndone
from orchestrator.ledger.ledger import Ledger

Stamp = tuple[int, str]  # the number of an event, and its time

_POSITION_ID = re.compile(r"p-[0-9a-f]{20}")


class _Dropping(msgspec.Struct):
    dropped: list[str]


def claims(ledger: Ledger, topic: str) -> dict[str, Stamp]:
    rows = ledger.db.rows("SELECT id, seq, at FROM claims JOIN events USING (seq) WHERE topic = ?", topic)
    return {claim: (seq, at) for claim, seq, at in rows}


def debates(ledger: Ledger, topic: str) -> dict[str, Stamp]:
    sql = "SELECT id, seq, at FROM debates JOIN events USING (seq) WHERE topic IN (?)"
    return {debate: (seq, at) for debate, seq, at in ledger.db.rows_for(sql, _names(ledger, topic))}


def debates_in_force(ledger: Ledger, topics: Collection[str]) -> Iterator[list[tuple[int, str | None]]]:
    """For each topic: the events that resolved it, in order, each with the debate that then counted."""
    homes = dict(ledger.db.rows_for("SELECT id, topic FROM homes WHERE topic IN (?)", topics))
    found = defaultdict(list)
    sql = "SELECT id, topic, debate FROM resolutions WHERE topic IN (?)"
    for seq, topic, debate in sorted(ledger.db.rows_for(sql, {*topics, *homes})):
        found[homes.get(topic, topic)].append((seq, debate))
    return iter(found.values())


def act_events(ledger: Ledger, numbers: Collection[int]) -> dict[int, int]:
    """The event of each."""
    return dict(ledger.db.rows_for("SELECT id, seq FROM interventions WHERE id IN (?)", numbers))


def acts_on(ledger: Ledger, claim: str) -> list[int]:
    return [number for (number,) in ledger.db.rows("SELECT intervention FROM anchors WHERE claim = ?", claim)]


def undoings(ledger: Ledger) -> dict[int, int]:
    """The event that undid each act."""
    return {event.number: seq for seq, event in log.since(ledger.db, ActUndone)}


def resolutions(ledger: Ledger, topic: str) -> Iterator[tuple[Stamp, dict[str, Any]]]:
    """Each event that resolved the topic, as JSON data."""
    sql = "SELECT seq, at, body FROM resolutions JOIN events ON seq = id WHERE topic IN (?)"
    for seq, at, body in ledger.db.unpacked(sorted(ledger.db.rows_for(sql, _names(ledger, topic)))):
        yield (seq, at), json.loads(body)


def dropped_positions(ledger: Ledger) -> dict[str, str]:
    """Each position that a topic has ever dropped, with the last topic to do so, as that was known at the time."""
    sql = "SELECT topic, body FROM resolutions JOIN events ON seq = id WHERE drops_positions = 1 ORDER BY id"
    rows = ledger.db.unpacked(ledger.db.stream(sql))
    return {position: topic for topic, body in rows for position in msgspec.json.decode(body, type=_Dropping).dropped}


def last_homes(ledger: Ledger, ids: Collection[str]) -> dict[str, str]:
    """The topic of each of these that is a position no more."""
    dropped = dropped_positions(ledger) if any(map(_POSITION_ID.fullmatch, ids)) else {}
    return {key: dropped[key] for key in ids if key in dropped}


def _names(ledger: Ledger, topic: str) -> list[str]:
    """Its id, and those of the topics that were joined to it."""
    return [topic, *(home for (home,) in ledger.db.rows("SELECT id FROM homes WHERE topic = ?", topic))]
