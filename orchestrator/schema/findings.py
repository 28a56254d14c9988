"""The report on a ledger, as `debate report` gives it."""

from typing import Literal

from orchestrator.schema.base import Frozen
from orchestrator.schema.outcome import Status
from orchestrator.schema.patch import EdgeChange, NodeMerge


class Pointer(Frozen):
    """Something to look at."""

    kind: Literal["conflict", "guess", "unsupported", "lookalike"]
    what: str
    why: str
    command: str  # that shows it, or corrects it


class Unsupported(Frozen):
    """A claim that its own passage does not bear out."""

    claim: str
    statement: str
    reason: str
    denied: bool
    sentence: str | None  # that denies it
    source: str


class Side(Frozen):
    text: str
    status: Status
    score: float
    sources: list[str]


class Conflict(Frozen):
    topic: str
    is_open: bool
    sides: list[Side]


class Reliability(Frozen):
    """What became of the edges of one extractor or document."""

    name: str
    edges: int
    borne_out: int
    unsupported: int
    pushed_out: int  # of the rest

    @property
    def faulty_share(self) -> float:
        return (self.unsupported + self.pushed_out) / self.edges


class Findings(Frozen):
    files: list[str]
    nodes: int
    actions: dict[str, int]  # how many edges to keep, drop and review
    first: list[Pointer]
    merges: list[NodeMerge]
    duplicates: list[EdgeChange]
    unsupported: list[Unsupported]
    conflicts: list[Conflict]
    extractors: list[Reliability]
    documents: list[Reliability]
