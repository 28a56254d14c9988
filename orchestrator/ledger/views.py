"""How each event changes the views. Writing, verifying and rebuilding all go through here.

A topic's `state` is `open` while it has claims or findings to take in, `stale` after a change of settings, `pending`
while its debate is unfinished, and otherwise `settled`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import singledispatch
from itertools import groupby
from typing import Any

from pydantic import ConfigDict, TypeAdapter

from orchestrator.ledger.database import Database, chunks
from orchestrator.ledger.events import (
    EVENT_TYPES,
    ActMade,
    ActUndone,
    ClaimsMarked,
    ClaimSubmitted,
    DebateHeld,
    DocumentAdded,
    Event,
    FileRead,
    FileReplaced,
    GradeGiven,
    HomesIdentified,
    LibraryChanged,
    MarkerOverridden,
    ModelCalled,
    RunFinished,
    SettingsAdopted,
    StatementsCompared,
    TopicResolved,
    TopicsConfirmed,
    TopicsRegrouped,
    TrackRecordsLearned,
)
from orchestrator.ledger.migrations import VIEWS
from orchestrator.ledger.placements import as_columns
from orchestrator.match.passages.terms import filed_under
from orchestrator.schema.calls import Usage
from orchestrator.schema.library import DocumentEntry
from orchestrator.schema.links import Bearing, Link
from orchestrator.schema.outcome import PositionRecord, TopicRecord
from orchestrator.text import digest, fold

BEARINGS = TypeAdapter(dict[str, Bearing], config=ConfigDict(defer_build=True))

_REOPEN = """
    INSERT INTO topics (id, revision, state) VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE
    SET revision = excluded.revision, state = CASE topics.state WHEN 'stale' THEN 'stale' ELSE excluded.state END
"""
_SPEND = """
    INSERT INTO spending VALUES (?, 1, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET calls = spending.calls + 1,
    input_tokens = spending.input_tokens + excluded.input_tokens,
    output_tokens = spending.output_tokens + excluded.output_tokens,
    cached_tokens = spending.cached_tokens + excluded.cached_tokens,
    cache_write_tokens = spending.cache_write_tokens + excluded.cache_write_tokens,
    reasoning_tokens = spending.reasoning_tokens + excluded.reasoning_tokens
"""
_EVENTS_AT_ONCE = 500
_MOST_PASSAGES = 2**24  # of one document, so that the number of its event gives theirs


def rebuild_views(db: Database) -> None:
    with db.transaction(write=True):
        for view in (*VIEWS, "passage_terms"):
            db.write(f"DELETE FROM {view}")
        replay_log(db, db)


def replay_log(source: Database, target: Database) -> None:
    rows = source.unpacked(source.stream("SELECT seq, type, body FROM events ORDER BY seq"))
    project_all(((seq, EVENT_TYPES[kind].model_validate_json(body)) for seq, kind, body in rows), target)


def project_all(events: Iterable[tuple[int, Event]], db: Database) -> None:
    """Each comes with its `seq`. A run of claims or resolutions takes one statement a view, not one an event."""
    for kind, alike in groupby(events, lambda entry: type(entry[1])):
        for run in chunks(alike, _EVENTS_AT_ONCE):
            _project_run(kind, run, db)


def _project_run(kind: type[Event], run: Sequence[tuple[int, Any]], db: Database) -> None:
    if kind is ClaimSubmitted:
        _submit(run, db)
    elif kind is DebateHeld:
        _hold(run, db)
    elif kind is TopicResolved and len({event.topic.id for _, event in run}) == len(run):
        _resolve(run, db)
    elif kind is TopicResolved:  # a later resolution of a topic builds on the earlier
        for entry in run:
            _resolve([entry], db)
    else:
        for seq, event in run:
            project(event, seq, db)


def _submit(run: Sequence[tuple[int, ClaimSubmitted]], db: Database) -> None:
    claims = [event.claim for _, event in run]
    db.insert("claims (id, seq, topic)", [(e.claim.id, seq, e.topic) for seq, e in run])
    db.write(_REOPEN, [(topic, seq, "open") for topic, seq in {event.topic: seq for seq, event in run}.items()])
    db.write("INSERT INTO claims_with_text VALUES (?)", [(claim.id,) for claim in claims if claim.has_prose])
    db.write("INSERT INTO premises VALUES (?, ?)", [(c.id, premise) for c in claims for premise in set(c.premises)])


def _hold(run: Sequence[tuple[int, DebateHeld]], db: Database) -> None:
    held = ((seq, event.case, event.transcript) for seq, event in run)
    rows = [(debate.id, seq, debate.case_file.id, case, debate.panel.name) for seq, case, debate in held]
    db.write("INSERT INTO debates VALUES (?, ?, ?, ?, ?)", rows)


def _resolve(run: Sequence[tuple[int, TopicResolved]], db: Database) -> None:
    events, topics = [event for _, event in run], [(seq, event.topic) for seq, event in run]
    positions = {p.id: _position_row(p, seq, place) for seq, event in run for place, p in enumerate(event.positions)}
    db.write("DELETE FROM positions WHERE id = ? AND topic = ?", [(p, e.topic.id) for e in events for p in e.dropped])
    db.write("DELETE FROM positions WHERE id = ?", [(position,) for position in positions])
    db.insert("resolutions", [(seq, e.topic.id, e.topic.debate, int(bool(e.dropped))) for seq, e in run])
    db.insert("positions", positions.values())
    db.write(
        "UPDATE claims SET position = ?, decision = ?, debate = ?, remarks = ? WHERE id = ?",
        [(*as_columns(placed), claim) for event in events for claim, placed in event.placements.items()],
    )
    db.write(
        "UPDATE topics SET revision = ?, state = ?, panel = ?, document = ? WHERE id = ?",
        [(seq, t.state, t.panel, t.model_dump_json(), t.id) for seq, t in topics],
    )
    db.write("DELETE FROM grounds WHERE topic = ?", [(topic.id,) for _, topic in topics])
    db.insert("grounds", (row for _, topic in topics for row in _ground_rows(topic)))
    db.write(
        "DELETE FROM topics WHERE id = ? AND NOT EXISTS (SELECT 1 FROM claims WHERE topic = ?)",
        [(topic.id, topic.id) for _, topic in topics],
    )


@singledispatch
def project(event: Event, seq: int, db: Database) -> None:
    raise NotImplementedError(event.type)


@project.register
def _(event: SettingsAdopted, seq: int, db: Database) -> None:
    is_alike = bool(db.rows("SELECT 1 FROM settings WHERE digest = ?", event.digest))
    db.write("DELETE FROM settings")
    db.write("INSERT INTO settings VALUES (1, ?, ?)", [(seq, event.digest)])
    if is_alike and not event.compare_again:
        return
    db.write("UPDATE claims SET topic = ? WHERE id = ?", [(topic, claim) for claim, topic in event.moved.items()])
    db.write("UPDATE topics SET state = 'stale', revision = ?", [(seq,)])
    db.write(_REOPEN, [(topic, seq, "stale") for topic in event.moved.values()])
    if event.compare_again:
        for view in ("links", "homes", "identities", "bearings"):
            db.write(f"DELETE FROM {view}")


@project.register
def _(event: StatementsCompared, seq: int, db: Database) -> None:
    moves = [(new, old) for old, new in event.merged.items()]
    for view in ("claims", "positions", "links", "homes"):
        db.write(f"UPDATE {view} SET topic = ? WHERE topic = ?", moves)
    db.write("INSERT INTO homes (topic, id) VALUES (?, ?)", moves)
    db.write("DELETE FROM topics WHERE id = ?", [(old,) for old in event.merged])
    _file_links(event.links, db)
    db.write("DELETE FROM links WHERE id = ?", [(pair,) for pairs in event.unlinked.values() for pair in pairs])
    db.write(_REOPEN, [(topic, seq, "open") for topic in event.links | event.unlinked])
    _put("bearings", {claim: BEARINGS.dump_json(found).decode() for claim, found in event.bearings.items()}, seq, db)


@project.register
def _(event: TopicsRegrouped, seq: int, db: Database) -> None:
    for view, moved in (("claims", event.claims), ("positions", event.positions)):
        db.write(f"UPDATE {view} SET topic = ? WHERE id = ?", [(topic, key) for key, topic in moved.items()])
    db.write("DELETE FROM homes WHERE id = ?", [(home,) for home in event.homes])
    db.write("INSERT INTO homes VALUES (?, ?)", [(home, topic) for home, topic in event.homes.items() if home != topic])
    db.write("DELETE FROM topics WHERE id = ?", [(topic,) for topic in event.emptied])
    _file_links(event.links, db)
    db.write(_REOPEN, [(topic, seq, "open") for topic in set(event.homes.values())])


@project.register
def _(event: HomesIdentified, seq: int, db: Database) -> None:
    db.write("DELETE FROM identities WHERE id = ?", [(home,) for home in event.identities])
    documents = ((home, found) for home, found in event.identities.items() if found)
    db.insert("identities", [(home, found.model_dump_json(exclude_defaults=True)) for home, found in documents])
    joined = dict(db.rows_for("SELECT id, topic FROM homes WHERE id IN (?)", event.identities))
    topics = db.rows_for("SELECT id FROM topics WHERE id IN (?)", {joined.get(home, home) for home in event.identities})
    db.write(_REOPEN, [(topic, seq, "open") for (topic,) in topics])


@project.register
def _(event: TrackRecordsLearned, seq: int, db: Database) -> None:
    db.write("DELETE FROM track_records")
    db.write("INSERT INTO track_records VALUES (1, ?)", [(seq,)])
    db.write(_REOPEN, [(topic, seq, "open") for topic in event.reopened])
    chances = [(probability, position) for position, probability in event.probabilities.items()]
    db.write("UPDATE positions SET probability = ? WHERE id = ?", chances)


@project.register
def _(event: ClaimsMarked, seq: int, db: Database) -> None:
    _put("marks", {claim: mark.model_dump_json() for claim, mark in event.marks.items()}, seq, db)


@project.register
def _(event: ModelCalled, seq: int, db: Database) -> None:
    reply = event.call.reply
    tokens = [number for name, number in (reply.usage if reply else Usage()) if name != "calls"]
    db.write(_SPEND, [(event.call.model, *tokens)])
    if reply:
        db.write("INSERT INTO replies VALUES (?, ?)", [(seq, event.call.turn)])


@project.register
def _(event: RunFinished, seq: int, db: Database) -> None:
    db.write("INSERT INTO runs VALUES (?)", [(seq,)])


@project.register
def _(event: TopicsConfirmed, seq: int, db: Database) -> None:
    db.write("UPDATE topics SET revision = ?, state = 'settled' WHERE id = ?", [(seq, topic) for topic in event.topics])


@project.register
def _(event: MarkerOverridden, seq: int, db: Database) -> None:
    db.write("INSERT INTO overrides VALUES (?, ?, ?)", [(seq, event.override.target, event.override.model_dump_json())])
    if event.override.marker and not event.numbered:
        [(number,)] = db.rows("SELECT coalesce(max(id), 0) + 1 FROM interventions")
        db.write("INSERT INTO interventions (id, seq, action) VALUES (?, ?, 'override')", [(number, seq)])
        db.write("INSERT INTO anchors VALUES (?, ?)", [(event.override.target, number)])
    _reopen_topics_of([event.override.target], seq, db)


@project.register
def _(event: ActMade, seq: int, db: Database) -> None:
    signed = event.signed
    row = (signed.number, seq, signed.act.action, signed.model_dump_json(exclude_defaults=True))
    db.write("INSERT INTO interventions VALUES (?, ?, ?, ?, NULL, NULL)", [row])
    _anchor(signed.number, event.claims, seq, db)


@project.register
def _(event: ActUndone, seq: int, db: Database) -> None:
    db.write("UPDATE interventions SET undone = ? WHERE id = ?", [(event.signature.model_dump_json(), event.number)])
    _anchor(event.number, event.claims, seq, db)


@project.register
def _(event: FileRead, seq: int, db: Database) -> None:
    db.write(
        "INSERT INTO files VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET name = excluded.name",
        [(event.file, event.name, seq)],
    )
    _note_claims(event.file, event.claims, db, is_current=True)


@project.register
def _(event: FileReplaced, seq: int, db: Database) -> None:
    # A version with no claims may be the first from its place. It takes the name of the one that it replaces.
    db.write(
        "INSERT INTO files SELECT ?, name, ? FROM files WHERE id = ? ON CONFLICT DO NOTHING",
        [(event.file, seq, file) for file in event.formerly],
    )
    _note_claims(event.file, event.dropped, db, is_current=False)
    former = [(file,) for file in event.formerly]
    db.write("DELETE FROM file_claims WHERE file = (SELECT number FROM files WHERE id = ?)", former)
    db.write("DELETE FROM files WHERE id = ?", former)


def _note_claims(file: str, claims: Iterable[str], db: Database, *, is_current: bool) -> None:
    [(number,)] = db.rows("SELECT number FROM files WHERE id = ?", file)
    db.write(
        """INSERT INTO file_claims VALUES (?, ?, ?)
        ON CONFLICT (file, claim) DO UPDATE SET is_current = excluded.is_current""",
        [(number, claim, int(is_current)) for claim in claims],
    )


@project.register
def _(event: DocumentAdded, seq: int, db: Database) -> None:
    source, passages = event.document.source, dict(enumerate(event.document.sections, seq * _MOST_PASSAGES))
    entry = DocumentEntry(id=event.document.id or "", source=source, passages=len(passages))
    db.insert("documents", [(event.edition, seq, entry.model_dump_json(exclude_defaults=True))])
    db.insert("passages", ((n, event.edition, p.model_dump_json(exclude_defaults=True)) for n, p in passages.items()))
    title = source.title or source.label
    db.insert("passage_terms", ((n, filed_under(title, p.heading or title, p.text)) for n, p in passages.items()))


@project.register
def _(event: LibraryChanged, seq: int, db: Database) -> None:
    removed = [(edition,) for edition in event.removed]
    db.write("DELETE FROM passage_terms WHERE id IN (SELECT id FROM passages WHERE edition = ?)", removed)
    db.write("DELETE FROM passages WHERE edition = ?", removed)
    db.write("DELETE FROM documents WHERE id = ?", removed)
    db.write(db.dialect.full_text.tidy)
    db.write(_REOPEN, [(topic, seq, "open") for topic in event.reopened])


@project.register
def _(event: GradeGiven, seq: int, db: Database) -> None:
    db.write("INSERT INTO grades VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET seq = excluded.seq", [(event.key, seq)])


def _file_links(links: Mapping[str, Iterable[Link]], db: Database) -> None:
    documents = [(link.pair, topic, link.model_dump_json()) for topic, found in links.items() for link in found]
    db.write(
        "INSERT INTO links VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET topic = excluded.topic",
        [(pair or digest(document)[:24], topic, document) for pair, topic, document in documents],
    )


def _anchor(number: int, claims: Iterable[str], seq: int, db: Database) -> None:
    """Tie an act to these claims, and reopen the topics of all that it is tied to."""
    db.write("UPDATE interventions SET revision = ? WHERE id = ?", [(seq, number)])
    db.write("INSERT INTO anchors VALUES (?, ?) ON CONFLICT DO NOTHING", [(claim, number) for claim in claims])
    anchored = db.rows("SELECT claim FROM anchors WHERE intervention = ?", number)
    _reopen_topics_of((claim for (claim,) in anchored), seq, db)


def _put(view: str, documents: Mapping[str, str], seq: int, db: Database) -> None:
    """Store something about each of these claims, which their topics then have to take in."""
    db.write(
        f"INSERT INTO {view} VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET document = excluded.document",
        documents.items(),
    )
    _reopen_topics_of(documents, seq, db)


def _reopen_topics_of(claims: Iterable[str], seq: int, db: Database) -> None:
    topics = db.rows_for("SELECT DISTINCT topic FROM claims WHERE id IN (?)", claims)
    db.write(_REOPEN, [(topic, seq, "open") for (topic,) in topics])


def _ground_rows(topic: TopicRecord) -> Iterator[tuple[str, str, int, str]]:
    for is_own, answers in enumerate((topic.consulted, topic.answers)):
        yield from ((topic.id, question, is_own, given) for question, given in answers.items())


def _position_row(p: PositionRecord, seq: int, place: int) -> tuple[object, ...]:
    keys = (p.id, p.topic, fold(p.subject or ""), fold(p.text))
    verdict = (p.status, int(p.leading), p.score, p.marker, p.approach, p.reason)
    borrows = int(any(work.via for work in p.sources))
    return (*keys, *verdict, p.entity, p.object_entity, borrows, seq, place, p.probability)
