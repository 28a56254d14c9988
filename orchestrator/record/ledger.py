"""Appends to the log, and answers what the graph needs to know."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Self

from orchestrator.record.database import Database
from orchestrator.record.events import FIRST_LINK, ClaimSubmitted, DebateHeld, Event, link
from orchestrator.record.views import project
from orchestrator.schema.claim import Claim
from orchestrator.schema.outcome import Placement, PositionRecord, TopicRecord
from orchestrator.schema.transcript import Transcript

_CLAIM_EVENTS = "claims JOIN events ON events.seq = claims.seq"


@dataclass(frozen=True)
class StoredTopic:
    """A topic as the ledger had it at `revision`."""

    id: str
    revision: int
    state: str
    record: TopicRecord | None
    claims: list[Claim]  # in order of arrival
    placements: dict[str, Placement]
    positions: dict[str, PositionRecord]


class Ledger:
    def __init__(self, location: str | os.PathLike[str], *, create: bool = False) -> None:
        self.db = Database(location, create=create)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.db.close()

    def head(self) -> tuple[int, str]:
        """The number and hash of the last event."""
        return next(iter(self.db.rows("SELECT seq, hash FROM head")), (0, FIRST_LINK))

    def append(self, events: Sequence[Event]) -> None:
        """All or none, and on disk by the time the outermost transaction ends."""
        if not events:
            return
        with self.db.transaction(write=True):
            seq, last = self.head()
            at = datetime.now(UTC).isoformat(timespec="milliseconds")
            rows = []
            for event in events:
                seq, body = seq + 1, event.model_dump_json(exclude_defaults=True)
                last = link(last, seq, event.type, event.version, at, body)
                rows.append((seq, event.type, event.version, at, last, body))
                project(event, seq, self.db)
            self.db.write("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)", rows)
            self.db.write("DELETE FROM head")
            self.db.write("INSERT INTO head VALUES (1, ?, ?)", [(seq, last)])

    def settings_digest(self) -> str | None:
        return next((digest for (digest,) in self.db.rows("SELECT digest FROM settings")), None)

    def settings(self) -> dict[str, Any] | None:
        rows = self.db.rows("SELECT body FROM settings JOIN events ON events.seq = settings.seq")
        return next((json.loads(body)["settings"] for (body,) in rows), None)

    def claims(self, ids: Iterable[str]) -> dict[str, Claim]:
        rows = self.db.rows_for(f"SELECT claims.id, body FROM {_CLAIM_EVENTS} WHERE claims.id IN (?)", ids)
        return {claim: _claim(body) for claim, body in rows}

    def every_claim(self) -> Iterator[tuple[Claim, str]]:
        """Each with the id of its topic."""
        for body, topic in self.db.stream(f"SELECT body, topic FROM {_CLAIM_EVENTS} ORDER BY claims.seq"):
            yield _claim(body), topic

    def unfinished_topics(self) -> list[str]:
        rows = self.db.rows("SELECT id FROM topics WHERE state IN ('open', 'stale', 'pending') ORDER BY id")
        return [topic for (topic,) in rows]

    def topic_states(self, ids: Iterable[str]) -> list[tuple[str, str, str | None]]:
        """Id, state, and the panel that its debate had or waits for."""
        return self.db.rows_for("SELECT id, state, panel FROM topics WHERE id IN (?)", ids)

    def revisions(self, ids: Iterable[str]) -> dict[str, int]:
        return dict(self.db.rows_for("SELECT id, revision FROM topics WHERE id IN (?)", ids))

    def load_topics(self, ids: Sequence[str]) -> list[StoredTopic]:
        with self.db.transaction():
            topics = self.db.rows_for(
                "SELECT id, revision, state, document FROM topics WHERE id IN (?) ORDER BY id", ids
            )
            claim_rows = self.db.rows_for(
                f"SELECT topic, claims.id, body, placement FROM {_CLAIM_EVENTS} "
                "WHERE topic IN (?) ORDER BY topic, claims.seq",
                ids,
            )
            position_rows = self.db.rows_for("SELECT topic, id, document FROM positions WHERE topic IN (?)", ids)
        stored = {
            topic: StoredTopic(
                topic, revision, state, document and TopicRecord.model_validate_json(document), [], {}, {}
            )
            for topic, revision, state, document in topics
        }
        for topic, claim, body, placement in claim_rows:
            stored[topic].claims.append(_claim(body))
            if placement:
                stored[topic].placements[claim] = Placement.model_validate_json(placement)
        for topic, position, document in position_rows:
            stored[topic].positions[position] = PositionRecord.model_validate_json(document)
        return list(stored.values())

    def debates_by_case(self, topics: Iterable[str]) -> dict[str, list[str]]:
        """The ids of the debates held on each case file of these topics, oldest first."""
        found = defaultdict(list)
        for case, debate in self.db.rows_for("SELECT case_id, id FROM debates WHERE topic IN (?) ORDER BY seq", topics):
            found[case].append(debate)
        return found

    def debate_event(self, debate: str) -> str:
        [(body,)] = self.db.rows(
            "SELECT body FROM debates JOIN events ON events.seq = debates.seq WHERE id = ?", debate
        )
        return str(body)

    def transcript(self, debate: str) -> Transcript:
        return DebateHeld.model_validate_json(self.debate_event(debate)).transcript


def _claim(body: str) -> Claim:
    return ClaimSubmitted.model_validate_json(body).claim
