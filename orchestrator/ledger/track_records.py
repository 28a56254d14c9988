"""Track records in the ledger. What decides leaders is in the log; the polls and the full report are a cache."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

import msgspec

from orchestrator.ledger import log
from orchestrator.ledger.acts import WITHDRAWALS
from orchestrator.ledger.events import (
    ClaimSubmitted,
    HomesIdentified,
    LibraryChanged,
    SettingsAdopted,
    StatementsCompared,
    TopicsRegrouped,
    TrackRecordsLearned,
)
from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.track import Poll, TrackRecords

_EVIDENCE = (ClaimSubmitted, StatementsCompared, SettingsAdopted, HomesIdentified, LibraryChanged)
_CORRECTIONS = ("rule", "both_stand", "same", "no_conflict", *WITHDRAWALS)
_NEW_CLAIMS_OR_ACTS = """
    SELECT topic FROM claims WHERE seq > ? UNION
    SELECT topic FROM interventions JOIN anchors ON intervention = interventions.id JOIN claims ON claims.id = claim
    WHERE revision > ?
"""
_NOTHING_LEARNED = TrackRecords()


def last_learned(ledger: Ledger) -> int:
    """The event that holds the track records in force."""
    return next((seq for (seq,) in ledger.db.rows("SELECT seq FROM track_records")), 0)


def in_force(ledger: Ledger) -> tuple[int, TrackRecords]:
    rows = ledger.db.rows("SELECT seq, body FROM track_records JOIN events USING (seq)")
    return next(((seq, _parse(body)) for seq, body in ledger.db.unpacked(rows)), (0, _NOTHING_LEARNED))


@lru_cache(maxsize=4)  # a process may have several ledgers open
def _parse(body: bytes) -> TrackRecords:
    return TrackRecordsLearned.model_validate_json(body).records


def full_report(ledger: Ledger) -> TrackRecords:
    """Also has the sources that are too little known to count differently."""
    rows = ledger.db.rows("SELECT document FROM source_report")
    return TrackRecords.model_validate_json(rows[0][0]) if rows else in_force(ledger)[1]


def last_evidence(ledger: Ledger) -> int:
    """The latest event that could change a poll."""
    return max(log.latest(ledger.db, *_EVIDENCE), last_act(ledger, _CORRECTIONS))


def last_act(ledger: Ledger, actions: Iterable[str]) -> int:
    """The latest event in which a person did or undid one of these."""
    rows = ledger.db.rows_for("SELECT max(revision) FROM interventions WHERE action IN (?)", actions)
    return int(rows[0][0] or 0)


def topics_changed(ledger: Ledger, since: int) -> list[str]:
    """Those whose evidence has changed after this event. To have been resolved again is no such change."""
    if ledger.db.rows("SELECT 1 FROM settings WHERE seq > ?", since):
        return [topic for (topic,) in ledger.db.rows("SELECT id FROM topics ORDER BY id")]
    changed = {topic for (topic,) in ledger.db.rows(_NEW_CLAIMS_OR_ACTS, since, since)}
    for _, compared in log.since(ledger.db, StatementsCompared, since):
        changed.update(compared.links, compared.unlinked)
    changed.update(home for _, event in log.since(ledger.db, HomesIdentified, since) for home in event.identities)
    changed.update(topic for _, event in log.since(ledger.db, TopicsRegrouped, since) for topic in event.homes.values())
    changed.update(topic for _, event in log.since(ledger.db, LibraryChanged, since) for topic in event.reopened)
    return sorted(ledger.revisions(set(ledger.topics_at(changed).values())))


def polls(ledger: Ledger) -> dict[str, Poll]:
    rows = ledger.db.stream("SELECT id, body FROM polls JOIN topics USING (id)")
    return {topic: msgspec.json.decode(body, type=Poll) for topic, body in ledger.db.unpacked(rows)}


def keep(ledger: Ledger, taken: Mapping[str, Poll | None], report: TrackRecords, reach: int) -> None:
    ledger.db.write("DELETE FROM polls WHERE id = ?", [(topic,) for topic in taken])
    ledger.db.insert_packed("polls", ((topic, msgspec.json.encode(poll)) for topic, poll in taken.items() if poll))
    ledger.db.write("DELETE FROM source_report")
    ledger.db.write("INSERT INTO source_report VALUES (?)", [(report.model_dump_json(exclude_defaults=True),)])
    ledger.set_bookmark("polls", reach)
