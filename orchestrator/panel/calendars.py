"""Guesses at why two dates differ, from the ways in which dates are reckoned and recorded."""

from datetime import date

from orchestrator.schema.argument import Step
from orchestrator.schema.topic import Position
from orchestrator.values.dates.spans import calendar_day, year_of

_REFORM = 1582  # of the calendar, by Gregory XIII
_LAST_JULIAN = 1923  # Greece gave it up
_YEAR_STARTS = range(600, 1753)  # while chanceries began the year at Christmas or on Lady Day


def reckoning(a: Position, b: Position) -> Step | None:
    """A guess at why two exact days differ, if their difference is that between two reckonings."""
    spans = [side.reading.span for side in (a, b) if side.reading.kind == "date"]
    days = sorted(calendar_day(span.first) for span in spans if span and span.first == span.last)
    if len(days) < 2:
        return None
    (year, month, day), later = days
    if later == (year + 1, month, day) and year in _YEAR_STARTS and not (3, 24) < (month, day) < (12, 25):
        began = "at Christmas" if month == 12 else "on 25 March"
        return _guess(
            f"They may be one day: a source whose year began {began} would be one year off.", "starts its year"
        )
    if _REFORM <= year <= _LAST_JULIAN and (gap := _days_apart(*days)) == year // 100 - year // 400 - 2:
        return _guess(
            f"They may be one day: the Julian calendar was then {gap} days behind the Gregorian.", "reckons its days"
        )
    return None


def filled_in(suspect: Position, rival: Position) -> Step | None:
    """A guess that a date is less exact than it looks, where its rival gives only a year."""
    day, year = suspect.reading.span, rival.reading.span
    if not day or not year or year.is_open or suspect.reading.kind != "date" or day.first != day.last:
        return None
    if calendar_day(day.first)[1:] != (1, 1) or year_of(year.last + 1) == year_of(year.last) or year.first == year.last:
        return None
    return Step(
        marker="~",
        text=f'"{suspect.label}" may be only a year, or a guess at one: databases put 1 January for an unknown day.',
        doubt=f'"{suspect.label}" looks like a year with its day filled in, but its source has not been checked',
        to_verify=f"see whether {suspect.citations[0].name} itself gives the day",
    )


def _days_apart(earlier: tuple[int, int, int], later: tuple[int, int, int]) -> int | None:
    try:
        return (date(*later) - date(*earlier)).days
    except ValueError:  # such as 29 February 1700, which only the Julian calendar has
        return None


def _guess(text: str, habit: str) -> Step:
    doubt = "the dates differ as two reckonings would, but the sources' own have not been checked"
    return Step(marker="~", text=text, doubt=doubt, to_verify=f"find how each source {habit}")
