"""How each event changes the views. Writing, verifying and rebuilding all go through here.

A topic's `state` is `open` while it has unresolved claims, `stale` after a change of settings, `pending`
while its debate is unfinished, and otherwise `settled`.
"""

from functools import singledispatch

from orchestrator.record.database import Database
from orchestrator.record.events import (
    ClaimSubmitted,
    DebateHeld,
    Event,
    GradeGiven,
    MarkerOverridden,
    ModelCalled,
    SettingsAdopted,
    TopicResolved,
    TopicsConfirmed,
)
from orchestrator.schema.outcome import PositionRecord
from orchestrator.text import fold

_REOPEN = """
    INSERT INTO topics (id, revision, state) VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE
    SET revision = excluded.revision, state = CASE topics.state WHEN 'stale' THEN 'stale' ELSE excluded.state END
"""


@singledispatch
def project(event: Event, seq: int, db: Database) -> None:
    raise NotImplementedError(event.type)


@project.register
def _(event: SettingsAdopted, seq: int, db: Database) -> None:
    db.write("DELETE FROM settings")
    db.write("INSERT INTO settings VALUES (1, ?, ?)", [(seq, event.digest)])
    db.write("UPDATE claims SET topic = ? WHERE id = ?", [(topic, claim) for claim, topic in event.moved.items()])
    db.write("UPDATE topics SET state = 'stale', revision = ?", [(seq,)])
    db.write(_REOPEN, [(topic, seq, "stale") for topic in event.moved.values()])


@project.register
def _(event: ClaimSubmitted, seq: int, db: Database) -> None:
    db.write("INSERT INTO claims (id, seq, topic) VALUES (?, ?, ?)", [(event.claim.id, seq, event.topic)])
    db.write(_REOPEN, [(event.topic, seq, "open")])


@project.register
def _(event: ModelCalled, seq: int, db: Database) -> None:
    if event.call.reply:
        db.write("INSERT INTO replies VALUES (?, ?)", [(seq, event.call.turn)])


@project.register
def _(event: DebateHeld, seq: int, db: Database) -> None:
    held = event.transcript
    db.write(
        "INSERT INTO debates VALUES (?, ?, ?, ?, ?)", [(held.id, seq, held.case_file.id, event.case, held.panel.name)]
    )


@project.register
def _(event: TopicResolved, seq: int, db: Database) -> None:
    topic = event.topic
    replaced = [*event.dropped, *(position.id for position in event.positions)]
    db.write("DELETE FROM positions WHERE id = ?", [(position,) for position in replaced])
    db.write("INSERT INTO positions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", map(_position_row, event.positions))
    db.write(
        "UPDATE claims SET position = ?, placement = ? WHERE id = ?",
        [
            (placed.position, placed.model_dump_json(exclude_defaults=True), claim)
            for claim, placed in event.placements.items()
        ],
    )
    db.write(
        "UPDATE topics SET revision = ?, state = ?, panel = ?, document = ? WHERE id = ?",
        [(seq, "pending" if topic.pending else "settled", topic.panel, topic.model_dump_json(), topic.id)],
    )
    db.write(
        "DELETE FROM topics WHERE id = ? AND NOT EXISTS (SELECT 1 FROM claims WHERE topic = ?)", [(topic.id, topic.id)]
    )


@project.register
def _(event: TopicsConfirmed, seq: int, db: Database) -> None:
    db.write("UPDATE topics SET revision = ?, state = 'settled' WHERE id = ?", [(seq, topic) for topic in event.topics])


@project.register
def _(event: MarkerOverridden, seq: int, db: Database) -> None:
    db.write("INSERT INTO overrides VALUES (?, ?, ?)", [(seq, event.override.target, event.override.model_dump_json())])


@project.register
def _(event: GradeGiven, seq: int, db: Database) -> None:
    db.write("INSERT INTO grades VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET seq = excluded.seq", [(event.key, seq)])


def _position_row(p: PositionRecord) -> tuple[object, ...]:
    keys = (p.id, p.topic, fold(p.subject or ""), fold(p.text))
    return (*keys, p.status, int(p.leading), p.score, p.marker, p.approach, p.reason, p.model_dump_json())
