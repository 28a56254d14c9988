"""What a value or a sentence was understood to say."""

from decimal import Decimal
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from orchestrator.schema.base import SPARSE, Frozen
from orchestrator.schema.wording import Wording

# An end that is not known, as in `before 1527`, lies this many days away: a thousand million years.
OPEN_END = 372 * 10**9

# What a date says of its calendar. The days of a Julian date have been moved to the Gregorian calendar.
Calendar = Literal["julian", "gregorian", "year_zero_in_doubt"]


class Span(NamedTuple):
    """The first and last day that a date may mean, numbered as in `values.dates.spans`."""

    first: int
    last: int

    @property
    def is_open(self) -> bool:
        return self.first <= -OPEN_END or self.last >= OPEN_END

    @property
    def known(self) -> "Span":
        """Itself; or, if it is open, the one day at its known end."""
        if self.first <= -OPEN_END:
            return Span(self.last, self.last)
        return Span(self.first, self.first) if self.last >= OPEN_END else self

    def contains(self, other: "Span") -> bool:
        return self.first <= other.first and other.last <= self.last

    def meets(self, other: "Span") -> bool:
        return self.first <= other.last and other.first <= self.last


End = Annotated[Decimal, Field(allow_inf_nan=True)]


class Amount(Frozen):
    """A figure or a range, in base units. Rounding may hide anything from `least` to `most`."""

    low: End
    high: End
    least: End
    most: End
    dimension: str = ""  # such as `meter^2`
    label: str = ""  # a currency, `%` or what is counted: no other converts to it


class Clock(Frozen):
    """The first and last second after local midnight that a time may mean."""

    first: int
    last: int
    zone: int | str | None = None  # seconds ahead of UTC, or a name that does not fix them
    day: int | str | None = None  # a Gregorian ordinal, or words that do not fix one
    may_be_pm: bool = False


class Reading(Frozen):
    """Equal keys say the same."""

    kind: Literal["date", "time", "number", "names", "id", "text", "sentence", "unreadable"]
    key: str
    span: Span | None = None
    wording: Wording | None = None
    names: tuple[str, ...] = ()  # the people that it names, each in canonical form
    amount: Annotated[Amount | None, SPARSE] = None  # a plain whole number has none: its key says it all
    clock: Annotated[Clock | None, SPARSE] = None
    core: Annotated[str, SPARSE] = ""  # the key that it would have without a detail, such as a remark in brackets
    # Of a place, by the keys of the other values on its question:
    inside: Annotated[tuple[str, ...], SPARSE] = ()
    unsure_of: Annotated[tuple[str, ...], SPARSE] = ()  # it may lie in or around these; `*` stands for all
    calendar: Annotated[Calendar | None, SPARSE] = None

    def __hash__(self) -> int:
        return hash(self.key)
