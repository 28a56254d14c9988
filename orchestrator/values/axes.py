"""Sets values out along lines, so that those within a value are found without comparing every pair."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator
from decimal import Decimal
from itertools import product
from operator import itemgetter
from typing import NamedTuple

from orchestrator.schema.reading import Clock, Reading
from orchestrator.values.numbers.amounts import amount_of
from orchestrator.values.times.clocks import DAY


class _Place(NamedTuple):
    """A value lies at `point`. What refines it lies, on the same axis, in `window`."""

    axis: tuple[object, ...]
    point: Decimal | int
    window: tuple[Decimal | int, Decimal | int] | None = None


def nearby(readings: Collection[Reading]) -> Iterator[tuple[Reading, Reading]]:
    """Pairs of which the first may refine the second."""
    placed = [(reading, list(_places(reading))) for reading in readings]
    lines = defaultdict(list)
    for reading, places in placed:
        for place in places:
            lines[place.axis].append((place.point, reading))
    point = itemgetter(0)
    for line in lines.values():
        line.sort(key=point)
    for coarse, places in placed:
        within: dict[str, Reading] = {}
        for axis, _, window in places:
            if window:
                line = lines[axis]
                start, end = bisect_left(line, window[0], key=point), bisect_right(line, window[1], key=point)
                within.update((fine.key, fine) for _, fine in line[start:end])
        yield from ((fine, coarse) for key, fine in within.items() if key != coarse.key)


def _places(reading: Reading) -> Iterator[_Place]:
    if reading.span:
        yield _Place(("days",), reading.span.first, None if reading.clock else reading.span)
    if reading.clock:
        yield from _clock_places(reading.clock)
    if reading.kind == "number":
        amount = amount_of(reading)
        yield _Place(("amount", amount.dimension, amount.label), amount.low, (amount.least, amount.most))
        if amount.label:
            yield _Place(("amount", amount.dimension, ""), amount.low)
    if reading.kind in ("text", "id"):
        yield _Place(("core", reading.core or reading.key), 0, None if reading.core else (0, 0))
        yield _Place(("place", reading.key), 0, (0, 0))
        yield from (_Place(("place", key), 0) for key in reading.inside)


def _clock_places(clock: Clock) -> Iterator[_Place]:
    """A time lies on its own axis, and on those of times that leave out its zone or its day."""
    for zone, day in product(dict.fromkeys((clock.zone, None)), dict.fromkeys((clock.day, None))):
        axis = ("clock", *(int if isinstance(part, int) else part for part in (zone, day)))
        start = clock.first - (zone if isinstance(zone, int) else 0)
        start = start + day * DAY if isinstance(day, int) else start % DAY
        is_own = (zone, day) == (clock.zone, clock.day)
        yield _Place(axis, start, (start, start + clock.last - clock.first) if is_own else None)
        if not isinstance(day, int):  # for a range that runs past midnight
            yield _Place(axis, start + DAY)
