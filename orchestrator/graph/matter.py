"""One topic on its way through the graph."""

from dataclasses import dataclass, field
from typing import Self

from orchestrator.debate.proceedings import Debate
from orchestrator.match.matcher import Matcher
from orchestrator.match.understood import Understood
from orchestrator.record.topics import StoredTopic
from orchestrator.resolve.track import weigh
from orchestrator.schema.topic import Topic
from orchestrator.schema.track import TrackRecords, Weights
from orchestrator.schema.transcript import Transcript
from orchestrator.score.position import Scores

TOPICS_PER_PAGE = 100


@dataclass
class Matter:
    stored: StoredTopic
    claims: list[Understood]
    topic: Topic
    scores: Scores = field(default_factory=dict)  # undebated
    records: TrackRecords = field(default_factory=TrackRecords)
    learned_at: int = 0  # the event that holds `records`
    seated: tuple[str, ...] = ()
    case: str | None = None
    debate: str | None = None
    panel: str | None = None
    to_hold: Debate | None = None
    transcript: Transcript | None = None
    pending: str | None = None

    @classmethod
    def of(cls, stored: StoredTopic, matcher: Matcher) -> Self:
        claims = [matcher.understand(claim) for claim in stored.claims]
        return cls(stored, claims, matcher.build_topic(stored.id, claims, stored.links, stored.bearings))

    def weigh(self, scores: Scores) -> Weights:
        return weigh(self.topic, scores, self.records)

    def defer(self, reason: str) -> None:
        """Leave its debate pending. One that was adjourned keeps the reason for that."""
        before = self.stored.record
        self.to_hold, self.pending = None, (before and before.debate == self.debate and before.pending) or reason
