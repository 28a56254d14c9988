"""Which positions held on a date."""

from orchestrator.errors import InputError
from orchestrator.schema.outcome import PositionRecord
from orchestrator.text import clip
from orchestrator.values.dates.reading import date_trouble, read_date
from orchestrator.values.periods import period_bounds, read_period
from orchestrator.values.style import Style


class Holding:
    """A date may be as wide as a year, and then what held at any time in it counts."""

    def __init__(self, date: str, style: Style) -> None:
        reading = read_date(date, style)
        if not (reading and reading.span):
            raise InputError(date_trouble(date, style) or f'"{clip(date, 60)}" cannot be read as a date')
        self._span, self._style = reading.span, style

    def __call__(self, position: PositionRecord) -> bool:
        """One with no period, or with one that cannot be read, is taken to hold at all times."""
        bounds = held_between(position, self._style)
        return bounds is None or (bounds[0] <= self._span.last and self._span.first <= bounds[1])


def held_between(position: PositionRecord, style: Style) -> tuple[float, float] | None:
    """Its first and last day, where an open end is infinite. None if neither is known."""
    if not (position.valid_from or position.valid_to):
        return None
    dates = {date for work in position.sources for source in work.citations if (date := source.written_on)}
    first, last = period_bounds(read_period(position.valid_from, position.valid_to, style, dates))
    if position.until:
        last = period_bounds(read_period(position.until, None, style))[0] - 1
    return None if (first, last) == period_bounds(None) else (first, last)
