"""What a value or a sentence was understood to say."""

from typing import Literal, NamedTuple

from orchestrator.schema.base import Frozen
from orchestrator.schema.wording import Wording


class Span(NamedTuple):
    """The first and last day that a date may mean, numbered as in `match.dates`."""

    first: int
    last: int

    def contains(self, other: "Span") -> bool:
        return self.first <= other.first and other.last <= self.last

    def meets(self, other: "Span") -> bool:
        return self.first <= other.last and other.first <= self.last


class Reading(Frozen):
    """Equal keys say the same."""

    kind: Literal["date", "number", "names", "text", "sentence", "unreadable"]
    key: str
    span: Span | None = None
    wording: Wording | None = None
    names: tuple[str, ...] = ()  # the people that it names, each in canonical form
