"""What the rules conclude, in the forms that are stored, exported and returned."""

from typing import Annotated, Any, Literal

from pydantic import Field, field_serializer

from orchestrator.remembering import by_identity
from orchestrator.schema.agents import Cause
from orchestrator.schema.base import SPARSE, Exact, Frozen
from orchestrator.schema.claim import Source
from orchestrator.schema.links import Comparison
from orchestrator.schema.research import Request, Search

Status = Literal["accepted", "provisional", "contested", "held", "rejected", "superseded"]
Decision = Literal["accept", "replace", "reject", "additive", "duplicate", "hold", "pending", "withdrawn"]
Approach = Literal["chrystallum", "crminf"]
Support = Literal["supports", "contradicts", "unclear"]

STANDING: tuple[Status, ...] = ("accepted", "provisional", "contested")
PUSHED_OUT: tuple[Status, ...] = ("rejected", "superseded")


class Adjustment(Frozen):
    """A modifier that counts toward a score, with who supplied it and why."""

    name: str
    value: Exact
    by: tuple[str, ...]
    why: str


class Breakdown(Frozen):
    """How a score came about: `base` plus the modifiers, kept within 0 and 1."""

    tier: str | None
    base: Exact
    declared: bool = False
    """Whether the base is a claim's own `confidence`."""
    source: str
    """The best source, which gives the base."""
    by: tuple[str, ...]
    """The agents, or claims, that cited it."""
    why: str
    modifiers: tuple[Adjustment, ...] = ()


class Standing(Frozen):
    """Where the rules leave a position. Whether `rejected` is `superseded` depends on arrival."""

    status: Status
    leading: bool = False
    reason: str
    lead_reason: str | None = None
    by_tie_break: bool = False
    doubt: Annotated[str | None, SPARSE] = None
    """Why a rival with the score to push it out did not, or why it should not be trailing one."""


class WorkRecord(Frozen):
    """One independent source of a position, with every way in which it was cited."""

    id: str
    name: str
    tier: str | None
    discounted: bool = False
    via: tuple[str, ...] = ()
    """The finer positions that lend it."""
    citations: tuple[Source, ...]

    @field_serializer("citations")
    def _as_given(self, citations: tuple[Source, ...]) -> list[dict[str, Any]]:
        return [_given_fields(source) for source in citations]


@by_identity(most=4096)  # the claims that name one source share it
def _given_fields(source: Source) -> dict[str, Any]:
    return source.model_dump(exclude_defaults=True)


class RelationRecord(Comparison):
    """How a position, as `a`, relates to another."""

    position: str


class PositionRecord(Frozen):
    """A position as it stands now: one line of the export."""

    id: str
    """Taken from its content."""
    topic: str
    """The id of its topic."""
    subject: str | None
    """Null for a sentence that was given none."""
    predicate: str | None
    """Null for a sentence."""
    object: str | None
    """As one of its claims spelled it; null for a sentence."""
    text: str
    """The whole statement, in the user's notation."""
    label: str
    """What tells it from the others of its topic."""
    valid_from: str | None
    """The date from which it holds."""
    valid_to: str | None
    """The date until which it holds."""
    sources: tuple[WorkRecord, ...]
    """One entry for each independent work, best first."""
    against: Annotated[tuple[WorkRecord, ...], SPARSE] = ()
    """The works in which research found a passage that goes against it. They are none of its sources."""
    score: float
    """From 0 to 1."""
    breakdown: Breakdown
    """How the score came about."""
    status: Status
    """The graph is what is `accepted`, `provisional` or `contested`."""
    reason: str
    """Why it has that status."""
    leading: bool
    """Whether it is the best single answer to its question."""
    lead_reason: str | None
    """Why it leads or does not, where it has a rival."""
    marker: str
    """`[V]`, `[S]` or `[~]`; with `*` inside if overridden, and `[NC]` after if translated."""
    marker_reason: str
    """Why it has that marker, or what would raise it."""
    notes: Annotated[tuple[str, ...], SPARSE] = ()
    """On an override, a translation of notation or a correction."""
    approach: Approach
    """How it is exported: as a simple property, or as a CRMinf reasoning chain."""
    approach_reasons: tuple[str, ...]
    """Each reason for a chain."""
    claims: tuple[str, ...]
    """The ids of the claims that say it."""
    debates: tuple[str, ...]
    """The ids of its debates, lapsed ones too."""
    relations: Annotated[tuple[RelationRecord, ...], SPARSE] = ()
    """Those that involve a sentence."""
    ruled_by: Annotated[str | None, SPARSE] = None
    """The person whose choice gives it its status."""
    until: Annotated[str | None, SPARSE] = None
    """Where it has a start and no end: the next later start on its question, which ends it."""
    names: Annotated[tuple[str, ...], SPARSE] = ()
    """Those of its entity, if it has more than one."""
    identifiers: Annotated[tuple[str, ...], SPARSE] = ()
    """Those of its entity, each as `scheme:number`."""
    entity: str | None = None
    """The id of the entity that its subject is."""
    object_entity: str | None = None
    """The id of the entity that its object is, if that is a name."""
    probability: float | None = None
    """That it is true, going by who says what. Null if there may be several answers, or too little is known."""


class Concern(Frozen):
    """A reason for a person to look at a topic."""

    kind: Literal[
        "doubt",
        "unreadable",
        "slip",
        "budget",
        "grade",
        "tie",
        "held",
        "passage",
        "premise",
        "ruling",
        "unsure",
        "namesakes",
        "guess",
        "lookalike",
        "misread",
        "check",
    ]
    text: str
    # Of a misreading:
    agent: Annotated[str | None, SPARSE] = None
    cause: Annotated[Cause | None, SPARSE] = None
    position: Annotated[str | None, SPARSE] = None  # also of a check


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
    searches: Annotated[tuple[Search, ...], SPARSE] = ()
    requests: Annotated[tuple[Request, ...], SPARSE] = ()
    has_new_requests: Annotated[bool, SPARSE] = False  # its debate has just made them, so they are still to be searched
    # By question, digests of the undisputed positions that it offers to checks, and that its own checks were offered.
    answers: Annotated[dict[str, str], SPARSE] = Field(default_factory=dict)
    consulted: Annotated[dict[str, str], SPARSE] = Field(default_factory=dict)

    @property
    def state(self) -> str:
        return "pending" if self.pending else "open" if self.has_new_requests else "settled"


class Placement(Frozen):
    """Where a claim went, and what was noticed about it."""

    position: str
    decision: Decision
    debate: str | None = None
    passages: tuple[Support, ...] = ()
    silent: Annotated[tuple[int, ...], SPARSE] = ()  # the places among those of the silent ones; the rest are unread
    misquoted: Annotated[tuple[int, ...], SPARSE] = ()  # the places of those that are not in their document
    warnings: tuple[str, ...] = ()
    misread: Annotated[str | None, SPARSE] = None  # what is wrong with it, if it is held for that
    withdrawn: Annotated[str | None, SPARSE] = None  # by whom and why; it is then in no position
