"""Positions in some order, searched for those that bear on one without trying them all.

A topic can hold thousands of ranges, periods or dated sentences, of which each may have to do with only a few.
"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Literal

from orchestrator.match.crowds import CROWDED
from orchestrator.match.intervals import ListSlice, places_in, size_of, whole
from orchestrator.match.relations import conflicting, overlapping
from orchestrator.match.statement_index import StatementIndex
from orchestrator.schema.topic import Position

if TYPE_CHECKING:
    from orchestrator.match.crowds.sieve import Sieve

_Search = Literal["may_conflict", "may_overlap", "may_relate"]

_TRIED_UNSIFTED = 4
_FEW = 24  # these are tried sooner than indexed
_SORTED_FOR_A_TRY = 64  # sorting this many numbers costs about as much as relating two positions


class PositionIndex:
    """Each search keeps the order. `within` limits it to a range of places, which may run backwards."""

    def __init__(self, positions: Iterable[Position] = ()) -> None:
        self.positions = list(positions)
        self._index: StatementIndex | None = None
        self._sieve: Sieve | None = None
        self._luck = _FEW  # up by one for each search that ends unsifted, and down for each that does not
        self._indexed = 0
        self._places: dict[str, int] = {}
        self._exclusive: list[int] = []

    @property
    def is_crowded(self) -> bool:
        return len(self.positions) > CROWDED

    def append(self, position: Position) -> None:
        self.positions.append(position)

    def conflicting(self, position: Position, within: range | None = None) -> Iterator[Position]:
        return conflicting(position, self.may_conflict(position, within))

    def overlapping(self, position: Position, within: range | None = None) -> Iterator[Position]:
        return overlapping(position, self.may_overlap(position, within))

    def may_conflict(self, position: Position, within: range | None = None) -> Iterable[Position]:
        return self._search("may_conflict", position, within)

    def may_overlap(self, position: Position, within: range | None = None) -> Iterable[Position]:
        return self._search("may_overlap", position, within)

    def may_relate(self, position: Position, within: range | None = None) -> Iterable[Position]:
        return self._search("may_relate", position, within)

    def may_compete(self, position: Position) -> Iterable[Position]:
        """Itself, and those that may relate to it where one of the two has to be the only answer."""
        if len(self.positions) <= _FEW or position.exclusive:
            return self.may_relate(position)
        near = self._near(position)
        exclusive = [whole(self._exclusive), whole(self._places_of([position.id]))]
        return self._in_order(min(near, exclusive, key=size_of), None)

    def named(self, ids: Iterable[str]) -> list[Position]:
        """Those of them that have these ids."""
        if len(self.positions) <= _FEW:
            wanted = set(ids)
            return [position for position in self.positions if position.id in wanted]
        return [self.positions[place] for place in sorted(self._places_of(ids))]

    def _search(self, search: _Search, position: Position, within: range | None) -> Iterable[Position]:
        if len(self.positions) <= _FEW:
            return self._at(within)
        if self.is_crowded and not position.reading.wording:
            return self._sifted(search, position, range(len(self.positions)) if within is None else within)
        return self._in_order(self._near(position, conflicts_only=search == "may_conflict"), within)

    def _sifted(self, search: _Search, position: Position, places: range) -> Iterator[Position]:
        """The first few are tried before any sifting, unless that has mostly been in vain."""
        tried = _TRIED_UNSIFTED if self._luck >= 0 else 0
        self._luck += bool(tried)
        yield from self._at(places[:tried])
        if rest := places[tried:]:
            self._luck -= 2 * bool(tried)
            from orchestrator.match.crowds.sieve import Sieve

            sieve = self._sieve = self._sieve or Sieve()
            if added := self.positions[len(sieve) :]:
                sieve.extend(added)
            left = getattr(sieve, search)(position)
            left[self._places_of([*position.links, *[position.id] * (search == "may_relate")])] = True
            first, last = sorted((rest[0], rest[-1]))
            yield from self._at((left[first : last + 1].nonzero()[0] + first)[:: rest.step])

    def _at(self, places: Iterable[int] | None) -> Iterable[Position]:
        return self.positions if places is None else map(self.positions.__getitem__, places)

    def _in_order(self, found: list[ListSlice], within: range | None) -> Iterator[Position]:
        """Where many were found, a search mostly ends among the first few of all, before any sorting."""
        places = range(len(self.positions)) if within is None else within
        tried = size_of(found) // _SORTED_FOR_A_TRY
        yield from self._at(places[:tried])
        rest = places[tried:]
        yield from self._at(sorted(filter(rest.__contains__, places_in(found)), reverse=places.step < 0))

    def _near(self, position: Position, *, conflicts_only: bool = False) -> list[ListSlice]:
        found = self._add_to_index().near(position, conflicts_only=conflicts_only)
        return [*found, whole(self._places_of(position.links))] if position.links else found

    def _places_of(self, ids: Iterable[str]) -> list[int]:
        for place in range(len(self._places), len(self.positions)):
            self._places[self.positions[place].id] = place
        return [self._places[key] for key in ids if key in self._places]

    def _add_to_index(self) -> StatementIndex:
        """Not before a search needs it, since most topics have few positions."""
        index = self._index = self._index or StatementIndex()
        for place in range(self._indexed, len(self.positions)):
            position = self.positions[place]
            index.add(position, place)
            if position.exclusive:
                self._exclusive.append(place)
        self._indexed = len(self.positions)
        return index
