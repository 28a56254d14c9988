"""Writes what became of some topics, unless another writer has got there first."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

from orchestrator.deciding.working_topic import WorkingTopic
from orchestrator.ledger import library, track_records
from orchestrator.ledger.chains import Entry, entries_for
from orchestrator.ledger.events import DebateHeld, TopicResolved, TopicsConfirmed
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.topics import StoredTopic


class Resolved(NamedTuple):
    working: WorkingTopic
    event: TopicResolved
    notation_log: list[str]


def write_resolved(ledger: Ledger, entries: Sequence[Resolved], guard: Callable[[], None]) -> tuple[int, list[str]]:
    """Returns how many debates were stored, and the topics that changed meanwhile. `guard` checks the settings."""
    if not entries:
        return 0, []
    resolved = [(entry.working, entry.event) for entry in entries]
    topics = [working.topic.id for working, _ in resolved]
    debates, news = _debates_held(ledger, entries), _news(ledger, entries)  # before any other writer has to wait
    with ledger.db.transaction(write=True, shared=True):
        # After a change of settings, one topic may drop a position that another takes in.
        positions = (key for _, event in resolved for key in (*event.dropped, *(p.id for p in event.positions)))
        ledger.db.lock(chain(topics, positions))
        guard()
        revisions, earlier = ledger.revisions(topics), ledger.debates_by_case(topics)
        written = [entry for (case, debate), entry in debates.items() if debate not in earlier.get(case, ())]
        now = track_records.last_learned(ledger), library.changed_at(ledger)
        held, confirmed, overtaken = len(written), [], []
        for working, _ in resolved:
            stored = working.stored
            if revisions.get(stored.id) != stored.revision or now != (working.learned_at, working.library_at):
                overtaken.append(stored.id)
            elif stored.id in news:
                written.append(news[stored.id])
            elif stored.state in ("open", "stale"):
                confirmed.append(stored.id)
        if confirmed:
            written += entries_for(ledger.db, [TopicsConfirmed(topics=tuple(confirmed))])
        ledger.append_entries(written)
    return held, overtaken


def _debates_held(ledger: Ledger, entries: Sequence[Resolved]) -> dict[tuple[str, str | None], Entry]:
    """By case and id. Those that were read from the ledger are left out."""
    earlier = ledger.debates_by_case(working.topic.id for working, *_ in entries if working.transcript)
    events = {
        (working.case, working.debate): DebateHeld(case=working.case, transcript=working.transcript)
        for working, *_ in entries
        if working.case and working.transcript and working.debate not in earlier.get(working.case, ())
    }
    return dict(zip(events, entries_for(ledger.db, list(events.values())), strict=True))


def _news(ledger: Ledger, entries: Sequence[Resolved]) -> dict[str, Entry]:
    """By topic."""
    events = {working.stored.id: event for working, event, _ in entries if _says_something_new(event, working.stored)}
    return dict(zip(events, entries_for(ledger.db, list(events.values())), strict=True))


def _says_something_new(event: TopicResolved, stored: StoredTopic) -> bool:
    changes = event.positions or event.dropped or event.placements or event.topic != stored.record
    return bool(changes or (event.topic.pending and stored.state != "pending"))
