"""A marked proof or analysis: as its author wrote it, and as the check leaves it."""

from typing import Literal, NamedTuple

from pydantic import Field

from orchestrator.schema.base import Frozen
from orchestrator.schema.claim import Source
from orchestrator.schema.notation import Convention
from orchestrator.schema.topic import Marker

Kind = Literal["analysis", "proof"]
Format = Literal["text", "markdown", "latex"]


class WrittenStep(NamedTuple):
    """One step as it is written, with what an earlier check noted under it."""

    line: int
    lead: str  # what stands before the marker, such as `3. `
    body: str  # what follows it, over all its lines
    claimed: Marker | None  # the author's marker, before any demotion or override
    override: tuple[Marker, Marker] | None = None  # the marker that the user set, and the original
    translated: bool = False
    conventions: tuple[Convention, ...] = ()
    wording: str | None = None  # the statement before those were applied
    noted_id: str | None = None


class Support(NamedTuple):
    """What a step says, and what it offers for it."""

    statement: str
    sources: tuple[Source, ...]
    premises: tuple[str, ...]  # the numbers of steps, whether or not there are such
    chain: str | None
    doubt: str | None  # why it is speculative
    test: str | None  # what would verify or refute it


class CheckedStep(Frozen):
    id: str  # of its claim, if it is stored
    number: str
    line: int
    marker: str  # as printed, such as `[V*][NC]`
    claimed: Marker | None
    reason: str
    text: str
    premises: tuple[str, ...]
    notes: tuple[str, ...]
    lead: str = Field(exclude=True)
    body: str = Field(exclude=True)


class Analysis(Frozen):
    kind: Kind
    complete: bool  # no step is speculative, so no warning stands
    verified: int
    suggested: int
    speculative: int
    steps: tuple[CheckedStep, ...]
    warnings: tuple[str, ...]
    rendered: str
