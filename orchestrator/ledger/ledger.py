"""Appends to the log, and answers what the graph needs to know."""

import json
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, Self

from orchestrator.ledger import chains
from orchestrator.ledger.database import Database
from orchestrator.ledger.events import (
    ClaimsMarked,
    DebateHeld,
    Event,
    HomesIdentified,
    ModelCalled,
    RunFinished,
    TopicsRegrouped,
    TrackRecordsLearned,
)
from orchestrator.ledger.log import CLAIM_EVENTS, claim_in
from orchestrator.ledger.topics import StoredTopic, load_topics
from orchestrator.ledger.views import project_all
from orchestrator.schema.claim import Claim
from orchestrator.schema.transcript import Transcript

_CONSEQUENCES = (TrackRecordsLearned, HomesIdentified, TopicsRegrouped, ClaimsMarked)
_OF_NO_TOPIC = (ModelCalled, RunFinished)


class Ledger:
    def __init__(self, location: str | os.PathLike[str] | Database, *, create: bool = False) -> None:
        self.db = location if isinstance(location, Database) else Database(location, create=create)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.db.close()

    def twin(self, connections: int | None = None) -> "Ledger":
        """This ledger, for readers that should not wait for its writers. It is closed when this one is."""
        return self if self.db.is_private else Ledger(self.db.twin(connections))

    def head(self) -> tuple[int, str]:
        """The number of the last event, and a hash that stands for the whole log."""
        return chains.combined(chains.heads(self.db))

    def watermark(self) -> int:
        """A number below which no event can still turn up, as one may below the head. For bookmarks."""
        last = self.head()[0]
        self.db.await_writers()
        return last

    def append(self, events: Sequence[Event]) -> None:
        """All or none, and on disk by the time the outermost transaction ends. A shared one has taken its locks."""
        self.append_entries(chains.entries_for(self.db, events))

    def append_entries(self, entries: Sequence[chains.Entry]) -> None:
        """For a writer that has made them ready before it took its locks."""
        if not (events := [entry.event for entry in entries]):
            return
        shared = self.db.is_writing or all(isinstance(event, _OF_NO_TOPIC) for event in events)
        with self.db.transaction(write=True, shared=shared):
            project_all(zip(chains.extend(self.db, entries), events, strict=True), self.db)

    def settings_digest(self) -> str | None:
        return next((digest for (digest,) in self.db.rows("SELECT digest FROM settings")), None)

    def settings_adopted_at(self) -> int:
        """The event that holds its settings; 0 if it has none."""
        return next((seq for (seq,) in self.db.rows("SELECT seq FROM settings")), 0)

    def settings(self) -> dict[str, Any] | None:
        rows = self.db.rows("SELECT body FROM settings JOIN events ON events.seq = settings.seq")
        return next((json.loads(body)["settings"] for (body,) in self.db.unpacked(rows)), None)

    def claims(self, ids: Iterable[str]) -> dict[str, Claim]:
        rows = self.db.rows_for(f"SELECT id, body FROM {CLAIM_EVENTS} WHERE id IN (?)", ids)
        return {claim: claim_in(body) for claim, body in self.db.unpacked(rows)}

    def every_claim(self) -> Iterator[tuple[Claim, str]]:
        """Each with the id of its topic."""
        for topic, body in self.db.unpacked(self.db.stream(f"SELECT topic, body FROM {CLAIM_EVENTS} ORDER BY seq")):
            yield claim_in(body), topic

    def claims_after(self, seq: int, limit: int) -> list[tuple[int, Claim]]:
        """In order, and with none left out that a slower writer has yet to commit."""
        if not self.db.rows("SELECT 1 FROM claims WHERE seq > ? LIMIT 1", seq):
            return []
        watermark = self.watermark()
        return [(at, claim) for at, claim in self.claims_committed_after(seq, limit) if at <= watermark]

    def claims_committed_after(self, seq: int, limit: int) -> list[tuple[int, Claim]]:
        rows = self.db.rows(f"SELECT seq, body FROM {CLAIM_EVENTS} WHERE seq > ? ORDER BY seq LIMIT ?", seq, limit)
        return [(at, claim_in(body)) for at, body in self.db.unpacked(rows)]

    def topics_of(self, claims: Iterable[str]) -> dict[str, str]:
        return dict(self.db.rows_for("SELECT id, topic FROM claims WHERE id IN (?)", claims))

    def topics_at(self, homes: Collection[str]) -> dict[str, str]:
        """Each of these topics as it is now: itself, or the one that links have made it part of."""
        return {home: home for home in homes} | dict(self.db.rows_for("SELECT * FROM homes WHERE id IN (?)", homes))

    def bookmark(self, cache: str) -> int:
        """The event up to which a cache is current."""
        return next((seq for (seq,) in self.db.rows("SELECT seq FROM bookmarks WHERE id = ?", cache)), 0)

    def set_bookmark(self, cache: str, seq: int) -> None:
        self.db.write(
            "INSERT INTO bookmarks VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET seq = excluded.seq", [(cache, seq)]
        )

    def unfinished_topics(self) -> list[str]:
        rows = self.db.rows("SELECT id FROM topics WHERE state IN ('open', 'stale', 'pending') ORDER BY id")
        return [topic for (topic,) in rows]

    def unfinished_among(self, ids: Iterable[str]) -> set[str]:
        return {topic for topic, state, _ in self.topic_states(ids) if state != "settled"}

    def topic_states(self, ids: Iterable[str]) -> list[tuple[str, str, str | None]]:
        """Id, state, and the panel that its debate had or waits for."""
        return self.db.rows_for("SELECT id, state, panel FROM topics WHERE id IN (?)", ids)

    def open_among(self, ids: Iterable[str]) -> set[str]:
        return {topic for topic, state, _ in self.topic_states(ids) if state == "open"}

    def left_open(self) -> set[str]:
        """The topics that a run has reopened with what it learned from others, and has yet to resolve."""
        sql = "SELECT id FROM topics JOIN events ON seq = revision WHERE state = 'open' AND type IN (?)"
        return {topic for (topic,) in self.db.rows_for(sql, [kind.type for kind in _CONSEQUENCES])}

    def revisions(self, ids: Iterable[str]) -> dict[str, int]:
        return dict(self.db.rows_for("SELECT id, revision FROM topics WHERE id IN (?)", ids))

    def by_arrival(self, ids: Sequence[str]) -> list[str]:
        """By their first claims, so that to take a page of them touches few pages of the database."""
        first = dict(self.db.rows_for("SELECT topic, min(seq) FROM claims WHERE topic IN (?) GROUP BY topic", ids))
        return sorted(ids, key=lambda topic: first.get(topic, 0))

    def load_topics(self, ids: Sequence[str], at_hand: Mapping[str, Claim] | None = None) -> list[StoredTopic]:
        return load_topics(self.db, ids, at_hand or {})

    def debates_by_case(self, topics: Iterable[str]) -> dict[str, dict[str, str]]:
        """The ids of the debates held on each case file of these topics, oldest first, each with its panel."""
        found: dict[str, dict[str, str]] = defaultdict(dict)
        sql = "SELECT case_id, id, panel FROM debates WHERE topic IN (?) ORDER BY seq"
        for case, debate, panel in self.db.rows_for(sql, topics):
            found[case][debate] = panel
        return found

    def debate_event(self, debate: str) -> bytes:
        [(body,)] = self.db.unpacked(
            self.db.rows("SELECT body FROM debates JOIN events USING (seq) WHERE id = ?", debate)
        )
        return bytes(body)

    def transcript(self, debate: str) -> Transcript:
        return DebateHeld.model_validate_json(self.debate_event(debate)).transcript
