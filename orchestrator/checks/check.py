"""What a check is given, and what it gives back."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from orchestrator.schema.reading import Amount, Reading, Span
from orchestrator.schema.topic import Period
from orchestrator.values.numbers.amounts import amount_of


class Assertion(NamedTuple):
    """A position that is a triple, as a check sees it."""

    position: str
    subject: str
    predicate: str  # in the words in which the check asked for it
    value: str
    entity: str  # the id of its subject
    object_entity: str | None  # if its value is a name
    reading: Reading
    period: Period | None
    label: str
    source: str  # the best
    has_company: bool  # its question has another value that is no rival to it

    @property
    def date(self) -> Span | None:
        """The first and last day that its value may mean, counted with 31 days to a month."""
        return self.reading.span if self.reading.kind in ("date", "number") else None

    @property
    def amount(self) -> Amount | None:
        """In base units, with the `least` and the `most` that its rounding allows."""
        return amount_of(self.reading) if self.reading.kind == "number" else None


class Objection(NamedTuple):
    why: str  # a clause, such as "Ann would have died before being born"
    grounds: Sequence[Assertion] = ()


class Known(Protocol):
    """The undisputed positions of other topics."""

    def about(self, entity: str | None, predicate: str) -> Sequence[Assertion]:
        """Those with this entity as their subject."""

    def naming(self, entity: str | None, predicate: str) -> Sequence[Assertion]:
        """Those with it as their object, for a predicate that the check has listed under `backwards`."""


Test = Callable[[Assertion, Known], Iterable[Objection]]


@dataclass(frozen=True)
class Check:
    test: Test
    predicates: frozenset[str]
    backwards: frozenset[str]


def check(*predicates: str, backwards: Iterable[str] = ()) -> Callable[[Test], Check]:
    """Makes a check of a function, which is called for each position with one of the predicates that it reads."""
    return lambda test: Check(test, frozenset({*predicates, *backwards}), frozenset(backwards))
