"""The hash chains of the log. Writers that work at once each extend one of their own, so SQLite needs only the first.

An event follows the one numbered just before it, unless its `follows` lists others: the last of its own chain (0 if it
starts the chain), and then the heads that the other chains had. Its hash takes in all of theirs, so each chain vouches
for the rest.
"""

import hashlib
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from orchestrator.ledger.database import Database
from orchestrator.ledger.events import FIRST_LINK, Event, link
from orchestrator.ledger.packing import Packed

_MOVE_HEAD = "INSERT INTO head VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET seq = excluded.seq, hash = excluded.hash"


class Head(NamedTuple):
    seq: int
    hash: str


class Entry(NamedTuple):
    """An event that is ready to be logged."""

    event: Event
    text: bytes
    packed: Packed


START = Head(0, FIRST_LINK)


def heads(db: Database) -> dict[int, Head]:
    return {chain: Head(seq, last) for chain, seq, last in db.rows("SELECT id, seq, hash FROM head ORDER BY id")}


def combined(ends: Mapping[int, Head]) -> Head:
    """One head that stands for the whole log. That of a single chain is its own."""
    if len(ends) <= 1:
        return next(iter(ends.values()), START)
    listed = "\n".join(f"{chain} {head.hash}" for chain, head in sorted(ends.items()))
    return Head(max(head.seq for head in ends.values()), hashlib.sha256(listed.encode()).hexdigest())


def joint(chain: int, followed: Sequence[Head]) -> str:
    """What the hash of an event with a `follows` takes in, in place of the hash of the one before."""
    return " ".join([str(chain), *(f"{head.seq}:{head.hash}" for head in followed)])


def entries_for(db: Database, events: Sequence[Event]) -> list[Entry]:
    texts = [event.__pydantic_serializer__.to_json(event, exclude_defaults=True) for event in events]
    packed = db.packer.pack([(event.type, text) for event, text in zip(events, texts, strict=True)])
    return list(map(Entry, events, texts, packed))


def extend(db: Database, entries: Sequence[Entry]) -> Sequence[int]:
    """Log them, and give their numbers. The caller holds its locks already."""
    chain = db.take_chain()
    ends = heads(db)
    numbers = db.draw(len(entries), max(ends.values(), default=START).seq)
    if chain not in ends and chain > 1:
        db.write("INSERT INTO chains VALUES (?)", [(chain,)])
    (before, last), others = ends.pop(chain, START), list(ends.values())
    at, rows = datetime.now(UTC).isoformat(timespec="milliseconds"), []
    for seq, (event, text, packed) in zip(numbers, entries, strict=True):
        follows = None
        if others or seq != before + 1:
            followed, others = [Head(before, last), *others], []
            follows, last = " ".join(str(head.seq) for head in followed), joint(chain, followed)
        before, last = seq, link(last, seq, event.type, event.version, at, text)
        rows.append((seq, event.type, event.version, at, bytes.fromhex(last), packed.body, chain, follows))
    db.packer.store_shared(entry.packed for entry in entries)
    db.insert("events", rows)
    db.write(_MOVE_HEAD, [(chain, before, last)])
    return numbers
