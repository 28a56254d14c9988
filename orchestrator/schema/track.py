"""What the ledger teaches about its sources, and the evidence from which that is learned."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated

from pydantic import Field

from orchestrator.schema.base import SPARSE, Frozen

LEAST_QUESTIONS = 5  # for a source to have a record
LEAST_SOURCES = 3  # with a record, for anything to be learned: of two that differ, nothing says which is right
LEAST_DISPUTED = 10  # questions, likewise

# For the id of each position, its weight of support: the chance that it is true, going by who says what.
Weights = Mapping[str, Decimal]


class Answer(Frozen):
    """One value given to a question. Other answers are named by their place in it."""

    positions: tuple[str, ...]
    backers: tuple[str, ...]  # the sources that give this very value; a blank for one with no name
    finer: Annotated[tuple[int, ...], SPARSE] = ()
    overlapping: Annotated[tuple[int, ...], SPARSE] = ()
    near: Annotated[tuple[int, ...], SPARSE] = ()
    words: Annotated[tuple[str, ...], SPARSE] = ()  # where the question asks for a list: what this one holds


class Poll(Frozen):
    """Who says what on one topic: the answers to each of its questions, which is one for each period."""

    questions: tuple[tuple[Answer, ...], ...]


class Rates(Frozen):
    """How a source errs. A rate is null where it has answered no question of that form."""

    accuracy: float | None = None  # of its single values: the share that is true
    omits: float | None = None  # of the words that belong in its lists: the share that it leaves out
    adds: float | None = None  # of those that do not belong: the share that it puts in


class Copying(Frozen):
    source: str
    rate: float  # the share of their common questions on which one seems to repeat the other
    shared_mistakes: int


class TrackRecord(Rates):
    name: str
    questions: int  # those that another source answers too
    enough_data: bool = False  # if not, it counts as a typical source
    reliability: float | None = None  # the share of all its answers that seems true
    vague: float | None = None  # the share that is true, but less exact than another's
    near_misses: float | None = None  # the share that is wrong, but close
    copies: tuple[Copying, ...] = ()


class TrackRecords(Frozen):
    """Without `enough_data`, nothing has been learned and sources count equally."""

    enough_data: bool = False
    questions: int = 0  # those that two or more sources answer
    disputed: int = 0
    typical: Rates = Field(default_factory=Rates)
    coincidence: float = 1  # the chance that two sources, wrong independently, give the same single value
    nearness: float = 1  # how many times likelier a mistake is to fall near the truth than near another mistake
    sources: tuple[TrackRecord, ...] = ()
