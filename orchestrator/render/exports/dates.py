"""Spans of days as ISO 8601 dates, which go no further than the span does."""

from calendar import isleap, monthrange
from typing import NamedTuple

from orchestrator.match.dates import year_of, years
from orchestrator.schema.reading import Span

_MONTH_DAYS = (years(0, 0).last + 1) // 12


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
    whole_years = span == years(year_of(span.first), year_of(span.last))
    whole_months = span.first % _MONTH_DAYS == (span.last + 1) % _MONTH_DAYS == 0
    depth = 0 if whole_years else 1 if whole_months else 2
    return _date(span.first, depth), _date(span.last, depth)


def _date(number: int, depth: int) -> Date:
    year = year_of(number)
    month, day = (part + 1 for part in divmod(number - years(year, year).first, _MONTH_DAYS))
    if day == _MONTH_DAYS:  # the end of any month
        day = monthrange(year, month)[1]
    return Date(year, (month, day)[:depth])
