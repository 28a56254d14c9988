"""The Julian and Gregorian calendars, in the years when both were in use."""

from calendar import monthrange
from datetime import date, timedelta

from orchestrator.schema.reading import OPEN_END, Reading, Span
from orchestrator.values.dates.spans import calendar_day, days_of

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


def from_julian(span: Span) -> Span:
    """Whole years are left as they are: whoever gives only the year does not mean it to the day."""
    ends = (span.first, 0), (span.last, 1)
    if all(abs(day) == OPEN_END or calendar_day(day + past)[1:] == (1, 1) for day, past in ends):
        return span
    return Span(_moved(span.first), _moved(span.last))


def _moved(number: int) -> int:
    year, month, day = calendar_day(number)
    if not _FIRST_DAY_OF_BOTH[0] <= year < date.max.year:
        return number
    longest = 29 if month == 2 and year % 4 == 0 else monthrange(year, month)[1]
    moved = days_of(*gregorian((year, month, min(day, longest))))
    return moved.first if moved else number


def is_one_day_twice(span: Span) -> bool:
    """Whether its ends are one day in both calendars, as in `26 October/7 November 1887`."""
    first, last = map(calendar_day, span)
    return first != last and first[0] <= _LAST_YEAR_OF_BOTH and gregorian(first) == last


def may_be_one_day(a: Reading, b: Reading) -> bool:
    """Whether two exact days differ just as they would if the earlier were reckoned in another way."""
    if not (a.kind == b.kind == "date" and a.span and b.span):
        return False
    if a.span.first != a.span.last or b.span.first != b.span.last or a.span == b.span:
        return False
    earlier, later = map(calendar_day, sorted((a.span.first, b.span.first)))
    calendar = (a if a.span < b.span else b).calendar
    year, month, day = earlier
    renumbered = (year + 1, month, day)
    if calendar == "gregorian":
        return False
    if calendar == "year_zero_in_doubt":
        return later == renumbered
    is_renumbered = year in _YEARS_FROM_25_MARCH
    if calendar == "julian":  # its day has been moved already, but not its year
        return is_renumbered and earlier < gregorian((year, 3, 25)) and later == renumbered
    if is_renumbered and (month, day) < (3, 25) and later in (renumbered, gregorian(renumbered)):
        return True
    return year <= _LAST_YEAR_OF_BOTH and later == gregorian(earlier)
