"""Periods of validity."""

from math import inf

from orchestrator.match.blanks import is_no_value
from orchestrator.match.kinds.clutter import unmarked
from orchestrator.match.kinds.days import date_trouble, read_span
from orchestrator.match.style import Style
from orchestrator.schema.reading import Span
from orchestrator.schema.topic import Period
from orchestrator.text import clip, fold

_OPEN_ENDS = frozenset({"now", "present", "ongoing", "today", "current", "incumbent", "9999"})


def read_period(valid_from: str | None, valid_to: str | None, style: Style) -> Period | None:
    """None for a claim that holds at all times."""
    if not (valid_from or valid_to):
        return None
    ends = ["" if not end or is_no_value(end) or fold(end) in _OPEN_ENDS else end for end in (valid_from, valid_to)]
    if not any(ends):
        return None
    start, end = spans = [read_span(unmarked(text), style) for text in ends]
    has_no_date = any(text and span is None for text, span in zip(ends, spans, strict=True))
    if has_no_date or (start and end and start.first > end.last):
        return Period(unreadable=fold(" to ".join(ends)))
    return Period(start=start, end=end)


def period_warning(valid_from: str | None, valid_to: str | None, style: Style) -> str | None:
    period = read_period(valid_from, valid_to, style)
    if period is None or not period.unreadable:
        return None
    troubles = (date_trouble(unmarked(end), style) for end in (valid_from, valid_to) if end)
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
    return a is None or b is None or not (_precedes(a, b) or _precedes(b, a))


def _precedes(earlier: Period, later: Period) -> bool:
    if earlier.end is None or later.start is None:
        return False
    if earlier.end.last < later.start.first:
        return True
    # A handover: 57-55 BCE and 55-53 BCE share a year, but need not share a day.
    return earlier.end.meets(later.start) and _before(earlier.start, later.start) and _before(earlier.end, later.end)


def _before(a: Span | None, b: Span | None) -> bool:
    return a is None or b is None or a.last < b.first
