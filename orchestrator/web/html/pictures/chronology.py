"""What held when: a bar for each position, on one scale of years. Places are percentages of the width."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from orchestrator.schema.reading import OPEN_END
from orchestrator.values.dates.spans import year_name, year_of, years
from orchestrator.web.html.pictures.neighbourhood import Link
from orchestrator.web.html.pictures.scatter import Tick

_MOST_TICKS = 4  # which fit a phone
_MARGIN = 0.06  # of the time shown, on each side


class Dated(NamedTuple):
    """From its first day to its last. An open end is `OPEN_END` away, or more."""

    link: Link
    first: float
    last: float


class Bar(NamedTuple):
    link: Link
    left: float
    width: float
    is_open: bool


class Chronology(NamedTuple):
    bars: list[Bar]
    ticks: list[Tick]


def chronology(dated: Sequence[Dated]) -> Chronology | None:
    """None if nothing has a date."""
    if not (known := [int(day) for each in dated for day in (each.first, each.last) if abs(day) < OPEN_END]):
        return None
    whole = years(year_of(min(known)), year_of(max(known)))
    margin = (whole.last - whole.first) * _MARGIN + 1
    start, end = whole.first - margin, whole.last + margin

    def across(day: float) -> float:
        return round(100 * (min(end, max(start, day)) - start) / (end - start), 2)

    bars = [
        Bar(link, across(first), round(across(last) - across(first), 2), max(-first, last) >= OPEN_END)
        for link, first, last in sorted(dated, key=lambda each: (each.first, each.last, each.link.position.id))
    ]
    marked = _round_years(year_of(int(start)) + 1, year_of(int(end)))
    return Chronology(bars, [Tick(across(years(year, year).first), year_name(year)) for year in marked])


def _round_years(first: int, last: int) -> list[int]:
    """Round as they are written: the year numbered -49 is 50 BCE."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if (last - first) // step < _MOST_TICKS)
    before = range(1 - (1 - first) // step * step, min(last, 0) + 1, step)
    after = range(-(-max(first, 1) // step) * step, last + 1, step)
    return [*before, *after] or [first]
