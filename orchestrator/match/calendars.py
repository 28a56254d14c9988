"""The Julian and Gregorian calendars, in the years when both were in use."""

from datetime import date, timedelta

from orchestrator.match.dates import calendar_day
from orchestrator.schema.reading import Reading

Day = tuple[int, int, int]  # year, month, day of the month

_FIRST_DAY_OF_BOTH = (1582, 10, 5)  # by the Julian calendar
_LAST_YEAR_OF_BOTH = 1926  # Turkey gave up the Julian calendar
_YEARS_FROM_25_MARCH = range(1155, 1752)  # as England numbered them


def gregorian(julian: Day) -> Day:
    """Days before the reform are left as they are, as historians leave them."""
    if julian < _FIRST_DAY_OF_BOTH:
        return julian
    year, month, day = julian
    leap_year = year - (month <= 2)
    found = date(year, month, 1) + timedelta(day - 1 + leap_year // 100 - leap_year // 400 - 2)
    return found.year, found.month, found.day


def may_be_one_day(a: Reading, b: Reading) -> bool:
    """Whether two exact days differ just as they would if the earlier were written in Old Style."""
    if not (a.kind == b.kind == "date" and a.span and b.span):
        return False
    if a.span.first != a.span.last or b.span.first != b.span.last or a.span == b.span:
        return False
    earlier, later = sorted(calendar_day(span.first) for span in (a.span, b.span))
    year, month, day = earlier
    if year in _YEARS_FROM_25_MARCH and (month, day) < (3, 25):
        renumbered = (year + 1, month, day)
        if later in (renumbered, gregorian(renumbered)):
            return True
    return year <= _LAST_YEAR_OF_BOTH and later == gregorian(earlier)
