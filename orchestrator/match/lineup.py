"""Positions in some order, searched for those that bear on one without trying them all.

A topic can hold thousands of periods or dated sentences, of which each has to do with a few. The shelves only rule
out what `relate` would, so a change to that, or to `relate_sentences`, may need one here.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import inf

from orchestrator.match.dates import year_of
from orchestrator.match.intervals import Intervals, Stretch
from orchestrator.match.periods import period_bounds
from orchestrator.match.relations import conflicting, overlapping
from orchestrator.schema.topic import Position

_ALWAYS = (-inf, inf)
_FEW = 24  # these are tried sooner than shelved
_MANY_FRAMES = 64
_SORTED_FOR_A_TRY = 64  # sorting this many numbers costs about as much as relating two positions


class Lineup:
    """Each search keeps the order. `within` limits it to a range of places, which may run backwards."""

    def __init__(self, positions: Iterable[Position] = ()) -> None:
        self.positions = list(positions)
        self._shelves: _Shelves | None = None

    def append(self, position: Position) -> None:
        self.positions.append(position)

    def conflicting(self, position: Position, within: range | None = None) -> Iterator[Position]:
        return conflicting(position, self.may_conflict(position, within))

    def overlapping(self, position: Position, within: range | None = None) -> Iterator[Position]:
        return overlapping(position, self.may_relate(position, within))

    def may_conflict(self, position: Position, within: range | None = None) -> Iterable[Position]:
        if len(self.positions) <= _FEW:
            return self._at(within)
        return self._in_order(self._shelved().near(position, conflicts_only=True), within)

    def may_relate(self, position: Position, within: range | None = None) -> Iterable[Position]:
        if len(self.positions) <= _FEW:
            return self._at(within)
        return self._in_order(self._shelved().near(position, conflicts_only=False), within)

    def may_compete(self, position: Position) -> Iterable[Position]:
        """Itself, and those that may relate to it where one of the two has to be the only answer."""
        if len(self.positions) <= _FEW or position.exclusive:
            return self.may_relate(position)
        shelves = self._shelved()
        exclusive = [_whole(shelves.exclusive), shelves.places([position.id])]
        return self._in_order(min(exclusive, shelves.near(position, conflicts_only=False), key=_size), None)

    def named(self, ids: Iterable[str]) -> list[Position]:
        """Those of them that have these ids."""
        if len(self.positions) <= _FEW:
            wanted = set(ids)
            return [position for position in self.positions if position.id in wanted]
        return [self.positions[place] for place in sorted(self._shelved().places(ids).of)]

    def _at(self, places: Iterable[int] | None) -> Iterable[Position]:
        return self.positions if places is None else map(self.positions.__getitem__, places)

    def _in_order(self, found: list[Stretch], within: range | None) -> Iterator[Position]:
        """Where many were found, a search mostly ends among the first few of all, before any sorting."""
        places = range(len(self.positions)) if within is None else within
        tried = _size(found) // _SORTED_FOR_A_TRY
        yield from self._at(places[:tried])
        rest = places[tried:]
        distinct = {place for of, start, stop in found for place in of[start:stop] if place in rest}
        yield from self._at(sorted(distinct, reverse=places.step < 0))

    def _shelved(self) -> "_Shelves":
        shelves = self._shelves = self._shelves or _Shelves()
        while shelves.size < len(self.positions):
            shelves.add(self.positions[shelves.size])
        return shelves


class _Shelves:
    """Holds places in the lineup."""

    def __init__(self) -> None:
        self.size = 0
        self.exclusive: list[int] = []
        self._place: dict[str, int] = {}
        self._periods: dict[str | None, Intervals] = defaultdict(Intervals)  # by home
        self._frames: dict[str | None, dict[str | None, list[int]]] = defaultdict(lambda: defaultdict(list))
        self._dates: dict[object, Intervals] = defaultdict(Intervals)  # by home, frame and amounts
        self._lists: dict[object, list[int]] = defaultdict(list)

    def add(self, position: Position) -> None:
        place, home, frame, span = self.size, position.home, _frame(position), position.reading.span
        self.size += 1
        self._place[position.id] = place
        self._periods[home].add(period_bounds(position.period), place)
        self._frames[home][frame].append(place)
        if position.exclusive:
            self.exclusive.append(place)
        if frame is None or not (wording := position.reading.wording):
            return
        alike = home, frame, wording.quantities
        self._dates[alike].add(span or _ALWAYS, place)
        self._lists["date", home, frame, span].append(place)
        if span and not wording.denied:
            self._lists["exclusive" if position.exclusive else "other", alike].append(place)
            self._lists["year", alike, year_of(span.first)].append(place)

    def places(self, ids: Iterable[str]) -> Stretch:
        return _whole([self._place[key] for key in ids if key in self._place])

    def near(self, position: Position, *, conflicts_only: bool) -> list[Stretch]:
        """Those linked to it, and those that its period or else its words leave open, whichever are fewer."""
        found = self._periods[position.home].near(period_bounds(position.period))
        frame, frames = _frame(position), self._frames[position.home]
        if frame is not None and (conflicts_only or len(frames) <= _MANY_FRAMES):
            perspectives = [] if conflicts_only else [_whole(own) for other, own in frames.items() if other != frame]
            found = min(found, perspectives + self._of_its_frame(position, conflicts_only), key=_size)
        elif position.reading.wording and conflicts_only:  # it is vague
            found = []
        return [*found, self.places(position.links)] if position.links else found

    def _of_its_frame(self, position: Position, conflicts_only: bool) -> list[Stretch]:
        """Those with the same date, and those with the same amounts whose date meets or may rival its own."""
        home, span, wording = position.home, position.reading.span, position.reading.wording
        assert wording
        alike = home, wording.frame, wording.quantities
        keys: list[object] = [("date", home, wording.frame, span)]
        if span and not wording.denied:
            keys.append(("exclusive", alike))
            if position.exclusive or (not wording.repeatable and (wording.once_only or not conflicts_only)):
                keys.append(("other", alike))
            elif wording.definite and not wording.repeatable:
                year = year_of(span.first)
                keys += [("year", alike, near) for near in (year - 1, year, year + 1, 1 - year)]
        lists = [_whole(self._lists[key]) for key in keys if key in self._lists]
        return lists + self._dates[alike].near(span or _ALWAYS)


def _frame(position: Position) -> str | None:
    """None unless it is a sentence whose words can tell a conflict."""
    wording = position.reading.wording
    return wording.frame if wording and not wording.vague else None


def _whole(places: list[int]) -> Stretch:
    return Stretch(places, 0, len(places))


def _size(found: list[Stretch]) -> int:
    return sum(stop - start for _, start, stop in found)
