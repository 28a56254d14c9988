"""All that Temporal is told. These are references into the ledger, and never claims, keys or passwords."""

from dataclasses import dataclass, field
from typing import Literal

# First the topics that need no model, in large shares; then those that are left, in small ones.
Stage = Literal["resolve", "debate"]


@dataclass(frozen=True)
class JobScope:
    job: str
    batch: int  # the last one whose topics are included


@dataclass(frozen=True)
class PreparedJob:
    scope: JobScope
    warnings: list[str]


@dataclass(frozen=True)
class JobCursor:
    """How far a job has come."""

    scope: JobScope
    stage: Stage = "resolve"
    after: str = ""  # a topic id


@dataclass(frozen=True)
class Share:
    scope: JobScope
    stage: Stage
    first: str
    last: str
    topics: int


@dataclass(frozen=True)
class SharePlan:
    shares: list[Share]
    next: JobCursor | None  # None once all that is left is to sweep up
    total: int | None  # of the topics in this stage, when it begins


@dataclass
class Headway:
    stage: str = "wait"
    done: int = 0
    total: int | None = None


@dataclass
class Order:
    """The input of the workflow, and what it carries over when it continues as new."""

    job: str
    takeover: float  # the seconds of silence after which a worker's share goes to another
    window: int  # the most shares that are handed out at once
    cursor: JobCursor | None = None
    has_new_batch: bool = False
    headway: Headway = field(default_factory=Headway)
    warnings: list[str] = field(default_factory=list)


def debate_queue(queue: str) -> str:
    """Debates wait for a model and other work for a core, so a worker takes many of the one and few of the other."""
    return f"{queue}-debates"
