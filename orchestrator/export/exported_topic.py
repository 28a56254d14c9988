"""What the graph formats need to know of one topic."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from orchestrator.schema.argument import Step
from orchestrator.schema.claim import Claim, Source
from orchestrator.schema.links import Relation
from orchestrator.schema.outcome import PositionRecord, Standing, TopicRecord, WorkRecord
from orchestrator.schema.reading import Reading
from orchestrator.schema.topic import Period
from orchestrator.schema.transcript import Seating

UNNAMED = "an unnamed agent"


class ExportedClaim(NamedTuple):
    """A claim with its own marker, which may be lower than that of its position."""

    claim: Claim
    marker: str
    notes: Sequence[str]


class Testimony(NamedTuple):
    """A claim, with each source that it names and the work that this was taken to be."""

    said: ExportedClaim
    evidence: Sequence[tuple[Source, WorkRecord]]
    premises: Sequence[ExportedClaim]

    @property
    def claim(self) -> Claim:
        return self.said.claim


class ExportedPosition(NamedTuple):
    """A position. It has no `reading` while a change of settings is moving its claims to another topic."""

    record: PositionRecord
    reading: Reading | None
    period: Period | None
    testimony: Sequence[Testimony]
    rivals: Mapping[str, Relation]  # the strongest of those in the export that overlap it


class Proceedings(NamedTuple):
    """Who held a debate, and how it ended."""

    id: str
    panel: Seating
    outcome: Mapping[str, tuple[Decimal, Standing]]  # of the positions in the export that it seated
    synthesis: Sequence[Step]

    @property
    def summary(self) -> str:
        return "\n".join(f"[{step.marker}] {step.text}" for step in self.synthesis)


class ExportedTopic(NamedTuple):
    topic: TopicRecord
    entries: Sequence[ExportedPosition]
    left_out: Sequence[PositionRecord]
    winners: Mapping[str, str]  # for each position that is pushed out, the one that did it
    debates: Sequence[Proceedings]
