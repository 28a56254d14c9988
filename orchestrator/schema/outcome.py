"""What the rules conclude, in the forms that are stored, exported and returned."""

from typing import Annotated, Any, Literal

from pydantic import Field, field_serializer

from orchestrator.schema.base import SPARSE, Exact, Frozen
from orchestrator.schema.claim import Source
from orchestrator.schema.links import Comparison

Status = Literal["accepted", "provisional", "contested", "held", "rejected", "superseded"]
Decision = Literal["accept", "replace", "reject", "additive", "duplicate", "hold", "pending", "withdrawn"]
Approach = Literal["chrystallum", "crminf"]
Support = Literal["supports", "contradicts", "unclear"]

STANDING: tuple[Status, ...] = ("accepted", "provisional", "contested")
PUSHED_OUT: tuple[Status, ...] = ("rejected", "superseded")


class Adjustment(Frozen):
    name: str
    value: Exact
    by: tuple[str, ...]
    why: str


class Breakdown(Frozen):
    """How a score came about: `base` plus the modifiers, kept within 0 and 1."""

    tier: str | None
    base: Exact
    declared: bool = False
    source: str
    by: tuple[str, ...]
    why: str
    modifiers: tuple[Adjustment, ...] = ()


class Standing(Frozen):
    """Where the rules leave a position. Whether `rejected` is `superseded` depends on arrival."""

    status: Status
    leading: bool = False
    reason: str
    lead_reason: str | None = None
    by_tie_break: bool = False


class WorkRecord(Frozen):
    """One independent source of a position, with every way in which it was cited."""

    id: str
    name: str
    tier: str | None
    discounted: bool = False
    via: tuple[str, ...] = ()  # the finer positions that lend it
    citations: tuple[Source, ...]

    @field_serializer("citations")
    def _as_given(self, citations: tuple[Source, ...]) -> list[dict[str, Any]]:
        return [source.model_dump(exclude_defaults=True) for source in citations]


class RelationRecord(Comparison):
    """How a position, as `a`, relates to another."""

    position: str


class PositionRecord(Frozen):
    """A position as it stands now: one line of the export."""

    id: str
    topic: str
    subject: str | None
    predicate: str | None
    object: str | None
    text: str
    label: str
    valid_from: str | None
    valid_to: str | None
    sources: tuple[WorkRecord, ...]
    score: float
    breakdown: Breakdown
    status: Status
    reason: str
    leading: bool
    lead_reason: str | None
    marker: str
    marker_reason: str
    notes: Annotated[tuple[str, ...], SPARSE] = ()  # on an override, a translation of notation or a correction
    approach: Approach
    approach_reasons: tuple[str, ...]
    claims: tuple[str, ...]
    debates: tuple[str, ...]
    relations: Annotated[tuple[RelationRecord, ...], SPARSE] = ()  # those that involve a sentence
    ruled_by: Annotated[str | None, SPARSE] = None  # the person whose ruling gives it its status


class Concern(Frozen):
    """A reason for a person to look at a topic."""

    kind: Literal["slip", "budget", "grade", "tie", "held", "passage", "premise", "ruling"]
    text: str


class TopicRecord(Frozen):
    id: str
    question: str
    debate: str | None = None
    panel: str | None = None
    seated: tuple[str, ...] = ()
    pending: str | None = None  # why its debate is unfinished
    concerns: tuple[Concern, ...] = ()
    undeclared: str | None = None  # a predicate on which sources differ, with no word on whether they may
    discounts: Annotated[bool, SPARSE] = False  # its debate has discounted a source
    interventions: Annotated[tuple[int, ...], SPARSE] = ()  # those in force that bear on it, overrides aside


class Placement(Frozen):
    """Where a claim went, and what was noticed about it."""

    position: str
    decision: Decision
    debate: str | None = None
    passages: tuple[Support, ...] = ()
    warnings: tuple[str, ...] = ()
    withdrawn: Annotated[str | None, SPARSE] = None  # by whom and why; it is then in no position


class Rival(Frozen):
    """Another position on the same question, standing or not."""

    position: str
    text: str
    relation: Literal["conflict", "perspective"]
    status: Status
    score: float
    leading: bool
    sources: list[str]  # the best few


class Strengthening(Frozen):
    """Evidence that a position lacks. `text` says what it is, what it adds, and what that would change."""

    text: str
    gain: float


class Result(Frozen):
    """What became of one claim. One that was `skipped`, `invalid` or `withdrawn` has only a reason."""

    claim: str | None = None
    position: str | None = None
    decision: Decision | Literal["skipped", "invalid"]
    status: Status | None = None
    score: float | None = None
    marker: str | None = None
    approach: Approach | None = None
    debate: str | None = None
    passages: list[Support] = Field(default_factory=list)
    reason: str
    warnings: list[str] = Field(default_factory=list)
    rivals: list[Rival] = Field(default_factory=list)
    would_strengthen: list[Strengthening] = Field(default_factory=list)
