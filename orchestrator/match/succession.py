"""Ends each period that has a start and no end, where a later value takes over."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

from orchestrator.schema.reading import Span
from orchestrator.schema.rubric import SPECULATION
from orchestrator.schema.topic import Period, Position
from orchestrator.values.dates.spans import describe


def with_successors(positions: Sequence[Position]) -> list[Position]:
    """Only where one value holds at a time. A guess, or a claim that its passage does not bear out, ends nothing."""
    starts: dict[str | None, list[Span]] = defaultdict(list)
    for position in positions:
        if position.exclusive and position.period and position.period.start and _is_backed(position):
            starts[position.home].append(position.period.start.known)
    for spans in starts.values():
        spans.sort()
    return [_ended(position, starts[position.home]) if starts else position for position in positions]


def _is_backed(position: Position) -> bool:
    return any(c.source.tier != SPECULATION and position.is_backed_by(c.source) for c in position.citations)


def _ended(position: Position, starts: Sequence[Span]) -> Position:
    period = position.period
    if not (position.exclusive and period and period.start) or period.end or position.reading.wording:
        return position
    if (place := bisect_right(starts, period.start.known.last, key=lambda span: span.first)) == len(starts):
        return position
    eve = starts[place].first - 1
    ended = Period(start=period.start, end=Span(eve, eve))
    return position.model_copy(update={"period": ended, "until": describe(starts[place])})
