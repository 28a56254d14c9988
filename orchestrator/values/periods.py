"""Periods of validity."""

import re
from collections.abc import Collection
from functools import lru_cache
from math import inf

from orchestrator.schema.reading import Span
from orchestrator.schema.topic import Period
from orchestrator.text import clip, fold
from orchestrator.values.blanks import is_no_value
from orchestrator.values.clutter import unmarked
from orchestrator.values.dates.reading import date_trouble, read_date
from orchestrator.values.dates.relative import UNCOUNTED, counted_from, is_relative
from orchestrator.values.style import Style

_OPEN_ENDS = frozenset({"now", "present", "ongoing", "today", "current", "incumbent", "9999", ".."})
_FROM, _UNTIL = re.compile("^(?:from|since) ", re.IGNORECASE), re.compile("^(?:to|till|until) ", re.IGNORECASE)


def read_period(
    valid_from: str | None, valid_to: str | None, style: Style, source_dates: Collection[str] = (), claim: str = ""
) -> Period | None:
    """None for a claim that holds at all times. A relative end with nothing to count from is the claim's alone."""
    period, is_counted = _period(valid_from, valid_to, style, frozenset(source_dates))
    return (
        Period(unreadable=f"{period.unreadable} in {claim}") if period and period.unreadable and is_counted else period
    )


@lru_cache(maxsize=4096)
def _period(
    valid_from: str | None, valid_to: str | None, style: Style, source_dates: frozenset[str]
) -> tuple[Period | None, bool]:
    """With whether one of its ends is relative."""
    ends = [_end(valid_from, _FROM, source_dates), _end(valid_to, _UNTIL, ())]
    if not any(ends):
        return None, False
    dated = [counted_from(text, source_dates, style) if is_relative(text) else text for text in ends]
    start, end = spans = [(reading := read_date(text or "", style)) and reading.span for text in dated]
    has_no_date = any(text and span is None for text, span in zip(ends, spans, strict=True))
    is_unreadable = has_no_date or (start and end and start.first > end.last)
    period = Period(unreadable=fold(" to ".join(ends))) if is_unreadable else Period(start=start, end=end)
    return period, any(map(is_relative, ends))


def _end(text: str | None, opening: re.Pattern[str], source_dates: Collection[str]) -> str:
    """Empty if it is open. A start of `today` is not, where that can be counted."""
    if not text or is_no_value(text) or (fold(text) in _OPEN_ENDS and not (source_dates and fold(text) == "today")):
        return ""
    return opening.sub("", unmarked(text))


def period_warning(valid_from: str | None, valid_to: str | None, period: Period | None, style: Style) -> str | None:
    if period is None or not period.unreadable:
        return None
    ends = [unmarked(end) for end in (valid_from, valid_to) if end and fold(end) not in _OPEN_ENDS]
    troubles = (UNCOUNTED if is_relative(end) else date_trouble(end, style) for end in ends)
    if trouble := next(filter(None, troubles), None):
        return f"in a period, {trouble}: it is kept, and pushes nothing out"
    written = clip(f"{valid_from or '?'} to {valid_to or '?'}", 60)
    return f'the period "{written}" is unreadable or runs backwards: it is kept, and pushes nothing out'


def period_key(period: Period | None) -> tuple[object, ...]:
    if period is None:
        return ()
    return (period.start and period.start.first, period.end and period.end.last, period.unreadable)


def period_bounds(period: Period | None) -> tuple[float, float]:
    start, end = (period.start, period.end) if period else (None, None)
    return (start.first if start else -inf, end.last if end else inf)


def periods_overlap(a: Period | None, b: Period | None) -> bool:
    if a is None or b is None:
        return True
    a, b = _attested(a), _attested(b)
    return not (_precedes(a, b) or _precedes(b, a))


def _attested(period: Period) -> Period:
    """What began `before 1527` is not thereby said to hold in 1400, so an open range counts from its known end."""
    start, end = period.start, period.end
    if not ((start and start.is_open) or (end and end.is_open)):
        return period
    start, end = start and start.known, end and end.known
    if start and end and start.first > end.last:
        start, end = (end, end) if period.start and period.start.is_open else (start, start)
    return Period(start=start, end=end)


def _precedes(earlier: Period, later: Period) -> bool:
    if earlier.end is None or later.start is None:
        return False
    if earlier.end.last < later.start.first:
        return True
    # A handover: 57-55 BCE and 55-53 BCE share a year, but need not share a day.
    return earlier.end.meets(later.start) and _before(earlier.start, later.start) and _before(earlier.end, later.end)


def _before(a: Span | None, b: Span | None) -> bool:
    return a is None or b is None or a.last < b.first
