"""What a caller is told of one claim."""

from typing import Literal

from pydantic import Field

from orchestrator.schema.base import Frozen
from orchestrator.schema.deferring import Deferring
from orchestrator.schema.outcome import Approach, Decision, Status, Support


class Rival(Frozen):
    """Another position on the same question, standing or not."""

    position: str
    text: str
    relation: Literal["conflict", "perspective"]
    status: Status
    score: float
    leading: bool
    sources: list[str]
    """The names of the best few."""


class Strengthening(Frozen):
    """Evidence that a position lacks. `text` says what it is, what it adds, and what that would change."""

    text: str
    gain: float


class Result(Deferring):
    """What became of one claim. One that was `skipped`, `invalid` or `withdrawn` has only a reason."""

    claim: str | None = None
    """The claim's id."""
    position: str | None = None
    """The id of the position that it belongs to."""
    decision: Decision | Literal["skipped", "invalid"]
    """What happened when it arrived; `pending` while its debate is unfinished."""
    status: Status | None = None
    """Where its position stands now."""
    score: float | None = None
    """Its position's, from 0 to 1."""
    probability: float | None = None
    """That its position is true, where the track records can say."""
    marker: str | None = None
    """Its position's: `[V]`, `[S]` or `[~]`; with `*` inside if overridden, and `[NC]` after if translated."""
    approach: Approach | None = None
    """How its position is exported: as a simple property, or as a CRMinf reasoning chain."""
    debate: str | None = None
    """The id of the debate that it went through."""
    passages: list[Support] = Field(default_factory=list)
    """How each of its sources' passages bears on it, in order."""
    reason: str
    """One sentence, for people."""
    warnings: list[str] = Field(default_factory=list)
    """What its author should know."""
    rivals: list[Rival] = Field(default_factory=list)
    """Up to ten positions that overlap its own, those that stand first."""
    would_strengthen: list[Strengthening] = Field(default_factory=list)
    """Evidence that would raise its score."""
