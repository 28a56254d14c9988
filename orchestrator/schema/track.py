"""What the ledger teaches about its sources, and the evidence from which that is learned."""

from collections.abc import Mapping
from decimal import Decimal
from functools import cached_property
from typing import Annotated

from pydantic import Field

from orchestrator.schema.agents import AgentRecord, AgentRecords, Tally
from orchestrator.schema.base import SPARSE, Frozen, Light

LEAST_QUESTIONS = 5  # for a source to be weighed by its own record
LEAST_FOR_FIGURE = 20  # and for that record to be shown: with fewer, its interval can be over 40 points wide
LEAST_SOURCES = 3  # with a record, for anything to be learned: of two that differ, nothing says which is right
LEAST_DISPUTED = 10  # questions, likewise
SURE_FROM = Decimal("0.9")  # a leader that has a rival and is less probable than this is queued

# For the id of each position, its weight of support: the chance that it is true, going by who says what.
Weights = Mapping[str, Decimal]


def probability(weight: Decimal | None) -> float | None:
    """Rounded down, so that rivals never add up to more than 1."""
    return None if weight is None else int(weight * 100) / 100


class Answer(Light, frozen=True):
    """One value given to a question. Other answers are named by their place in it."""

    positions: tuple[str, ...]
    backers: tuple[str, ...]  # the sources that give this very value; a blank for one with no name
    predicate: str = ""  # with `value`, what it is known by on other subjects; a list has neither
    value: str = ""
    finer: tuple[int, ...] = ()
    overlapping: tuple[int, ...] = ()
    near: tuple[int, ...] = ()
    words: tuple[str, ...] = ()  # where the question asks for a list: what this one holds
    ruled: bool = False  # a person has ruled for it


class Poll(Light, frozen=True):
    """Who says what on one topic: the answers to each of its questions, which is one for each period."""

    questions: tuple[tuple[Answer, ...], ...]
    readings: tuple[Tally, ...] = ()  # what the passages did for each agent's claims


class Rates(Frozen):
    """How a source errs. A rate is null where it has answered no question of that form."""

    accuracy: float | None = None  # of its single values: the share that is true
    omits: float | None = None  # of the words that belong in its lists: the share that it leaves out
    adds: float | None = None  # of those that do not belong: the share that it puts in


class Copying(Frozen):
    source: str
    rate: float  # the share of their common questions on which one seems to repeat the other
    shared_mistakes: int


class Leaning(Frozen):
    """A value that a source gives often, and that other sources then seldom bear out."""

    predicate: str
    value: str
    vote: float  # how much of a vote it has for that value


class TrackRecord(Rates):
    name: str
    questions: int  # those that another source answers too
    disputed: int = 0  # of them
    ruled: int = 0  # of them, those that a person has ruled on
    enough_data: bool = False  # if not, it counts as a typical source
    reliability: float | None = None  # the share of all its answers that seems true
    interval: tuple[float, float] | None = None  # in which that lies, 19 times in 20
    vague: float | None = None  # the share that is true, but less exact than another's
    near_misses: float | None = None  # the share that is wrong, but close
    copies: tuple[Copying, ...] = ()
    leanings: tuple[Leaning, ...] = ()


Confusion = tuple[tuple[float, ...], ...]  # for each value that may be true, how often a source gives each value


class ClosedPredicate(Frozen):
    """A predicate that has few possible values, and how each source mixes them up."""

    predicate: str
    values: tuple[str, ...]
    shares: tuple[float, ...]  # how often each is the true one
    typical: Confusion
    sources: dict[str, Confusion]


class TrackRecords(Frozen):
    """Without `enough_data`, nothing has been learned. Without `tells_apart`, sources count equally."""

    enough_data: bool = False
    tells_apart: bool = False  # whether the sources differ by more than chance
    questions: int = 0  # those that two or more sources answer
    disputed: int = 0
    ruled: int = 0
    typical: Rates = Field(default_factory=Rates)
    coincidence: float = 1  # the chance that two sources, wrong independently, give the same single value
    nearness: float = 1  # how many times likelier a mistake is to fall near the truth than near another mistake
    sources: tuple[TrackRecord, ...] = ()
    closed: Annotated[tuple[ClosedPredicate, ...], SPARSE] = ()
    agents: dict[str, AgentRecord] = Field(default_factory=dict)  # these need no `enough_data`

    @cached_property
    def agent_records(self) -> AgentRecords:
        return AgentRecords(agents=self.agents)
