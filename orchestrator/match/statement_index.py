"""Files statements by period, wording and date, so that those which may bear on one can be looked up.

The index only rules out what `relate` would, so a change to that, or to `relate_sentences`, may need one here.
"""

from collections import defaultdict
from math import inf

from orchestrator.match.intervals import Intervals, ListSlice, size_of, whole
from orchestrator.match.sentences.statements import Statement
from orchestrator.schema.topic import Position
from orchestrator.values.dates.spans import year_of
from orchestrator.values.periods import period_bounds

_ALWAYS = (-inf, inf)
_MANY_FRAMES = 64  # among so many, a perspective is never far to seek


class StatementIndex:
    """Each statement is known by the place that it was added with. Links are no concern of it."""

    def __init__(self) -> None:
        self._periods: dict[str | None, Intervals] = defaultdict(Intervals)  # by home
        self._frames: dict[str | None, dict[str | None, list[int]]] = defaultdict(lambda: defaultdict(list))
        self._dates: dict[object, Intervals] = defaultdict(Intervals)  # by home, frame and amounts
        self._lists: dict[object, list[int]] = defaultdict(list)

    def add(self, said: Position | Statement, place: int) -> None:
        home, frame, span = said.home, _frame(said), said.reading.span
        self._periods[home].add(period_bounds(said.period), place)
        self._frames[home][frame].append(place)
        if frame is None or not (wording := said.reading.wording):
            return
        alike = home, frame, wording.quantities
        self._dates[alike].add(span or _ALWAYS, place)
        self._lists["date", home, frame, span].append(place)
        if span and not wording.denied:
            self._lists["exclusive" if said.exclusive else "other", alike].append(place)
            self._lists["year", alike, year_of(span.first)].append(place)

    def near(self, said: Position | Statement, *, conflicts_only: bool = False) -> list[ListSlice]:
        """Those that its period or else its words leave open, whichever are fewer. Some may come twice."""
        frame, frames = _frame(said), self._frames[said.home]
        if frame is None and said.reading.wording and conflicts_only:  # what is vague conflicts with nothing
            return []
        coeval = self._periods[said.home].near(period_bounds(said.period))
        if frame is None or (len(frames) > _MANY_FRAMES and not conflicts_only):
            return coeval
        perspectives = [] if conflicts_only else [whole(own) for other, own in frames.items() if other != frame]
        return min(coeval, perspectives + self._of_its_frame(said, conflicts_only), key=size_of)

    def _of_its_frame(self, said: Position | Statement, conflicts_only: bool) -> list[ListSlice]:
        """Those with the same date, and those with the same amounts whose date meets or may rival its own."""
        home, span, wording = said.home, said.reading.span, said.reading.wording
        assert wording
        alike = home, wording.frame, wording.quantities
        keys: list[object] = [("date", home, wording.frame, span)]
        if span and not wording.denied:
            keys.append(("exclusive", alike))
            if said.exclusive or (not wording.repeatable and (wording.once_only or not conflicts_only)):
                keys.append(("other", alike))
            elif wording.definite and not wording.repeatable:
                year = year_of(span.first)
                keys += [("year", alike, near) for near in (year - 1, year, year + 1, 1 - year)]
        lists = [whole(self._lists[key]) for key in keys if key in self._lists]
        return lists + self._dates[alike].near(span or _ALWAYS)


def _frame(said: Position | Statement) -> str | None:
    """None unless it is a sentence whose words can tell a conflict."""
    wording = said.reading.wording
    return wording.frame if wording and not wording.vague else None
