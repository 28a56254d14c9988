"""Spans of days as ISO 8601 dates, which go no further than the span does."""

from calendar import isleap, monthrange
from typing import NamedTuple

from orchestrator.schema.reading import Span
from orchestrator.values.dates.spans import calendar_day


class Date(NamedTuple):
    """A year, a month or a day. Years are astronomical: 44 BCE is -43."""

    year: int
    rest: tuple[int, ...] = ()

    def __str__(self) -> str:
        return f"{'-' * (self.year < 0)}{abs(self.year):04}" + "".join(f"-{part:02}" for part in self.rest)

    @property
    def is_gregorian(self) -> bool:
        """False for a leap day that only an older calendar had."""
        return self.rest != (2, 29) or isleap(self.year)

    @property
    def without_year_zero(self) -> "Date":
        return self._replace(year=self.year - (self.year < 1))


def bounds(span: Span) -> tuple[Date, Date]:
    """The first and the last year, month or day of a span. They are equal for a plain date."""
    first, last, after = map(calendar_day, (span.first, span.last, span.last + 1))
    depth = 0 if first[1:] == after[1:] == (1, 1) else 1 if first[2] == after[2] == 1 else 2
    if after[2] == 1:  # every month has the same day numbers, but not as many days
        last = (*last[:2], monthrange(*last[:2])[1])
    return Date(first[0], first[1:][:depth]), Date(last[0], last[1:][:depth])
