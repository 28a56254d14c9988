"""How often each agent's passages bear its claims out, and what is wrong with a claim that was misread."""

from typing import Literal

from pydantic import Field

from orchestrator.schema.base import Frozen, Light
from orchestrator.schema.links import Extent, FirstEditionExtent

# The first three are always held. `loose` is a passage that may bear the claim out, from an agent that often errs.
Cause = Literal["template", "figure", "name", "denied", "silent", "loose"]


class Tally(Light, frozen=True):
    """How many of an agent's passages in one topic got one reading."""

    agent: str
    predicate: str  # as `predicate_key` gives it; empty for a sentence
    extent: Extent | FirstEditionExtent
    passages: int = 1


class Record(Frozen):
    """Passages that were not checked count neither way."""

    read: int = 0
    borne_out: int = 0


class AgentRecord(Record):
    predicates: dict[str, Record] = Field(default_factory=dict)


class AgentRecords(Frozen):
    agents: dict[str, AgentRecord] = Field(default_factory=dict)


class Misreading(Frozen):
    """Why a claim is more likely misread than not."""

    agent: str
    cause: Cause
    reason: str  # a sentence for the agent, on what was wrong and what to do
    passage: str
