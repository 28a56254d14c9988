"""How two positions of one topic bear on each other.

Relations are worked out when asked for and never listed: a topic can hold thousands of positions.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import inf

from orchestrator.match.dates import describe
from orchestrator.match.periods import period_bounds, period_key, periods_overlap
from orchestrator.match.sentences import relate_sentences
from orchestrator.match.values import finer_values, relate_values
from orchestrator.schema.topic import Position, Relation


def relate(a: Position, b: Position) -> Relation:
    if a.id == b.id:
        return Relation.DUPLICATE
    if not periods_overlap(a.period, b.period):
        return Relation.UNRELATED
    if a.reading.wording:
        relation = relate_sentences(a.reading, b.reading, exclusive=a.exclusive or b.exclusive)
    elif a.exclusive or b.exclusive:
        relation = relate_values(a.reading, b.reading)
    else:
        return Relation.UNRELATED
    if relation is Relation.DUPLICATE:  # the same thing, said of another period
        return Relation.UNRELATED
    if relation is Relation.REFINES and period_key(a.period) != period_key(b.period):
        return Relation.UNRELATED
    if relation is Relation.CONFLICT and any(side.period and side.period.unreadable for side in (a, b)):
        return Relation.PERSPECTIVE
    return relation


def can_relate(positions: Iterable[Position]) -> bool:
    """False for the values of a many-valued predicate, which spares comparing them."""
    return any(position.exclusive or position.reading.wording for position in positions)


def conflicting(position: Position, among: Iterable[Position]) -> Iterator[Position]:
    return (other for other in among if relate(position, other) is Relation.CONFLICT)


def overlapping(position: Position, among: Iterable[Position]) -> Iterator[Position]:
    return (other for other in among if relate(position, other).overlaps)


def circles(positions: Sequence[Position]) -> list[list[Position]]:
    """Split positions, keeping their order, into groups between which all are unrelated."""
    if not can_relate(positions):
        return [[position] for position in positions]
    era, reach, eras = 0, -inf, {}
    for first, last, position_id in sorted((*period_bounds(p.period), p.id) for p in positions):
        era += first > reach
        reach, eras[position_id] = max(reach, last), era
    return _grouped(positions, lambda position: eras[position.id])


def arenas(positions: Sequence[Position]) -> list[list[Position]]:
    """Split further, into groups between which nothing conflicts or refines."""
    return [
        arena
        for circle in circles(positions)
        for arena in _grouped(circle, lambda position: position.reading.wording and position.reading.wording.frame)
    ]


def _grouped(positions: Iterable[Position], key: Callable[[Position], object]) -> list[list[Position]]:
    groups = defaultdict(list)
    for position in positions:
        groups[key(position)].append(position)
    return list(groups.values())


def refinements(positions: Sequence[Position]) -> dict[str, tuple[str, ...]]:
    """For each position, the ids of those that say the same more exactly."""
    finer = {}
    for arena in arenas(positions):
        saying = defaultdict(list)
        for position in arena:
            saying[position.reading.key].append(position)
        keys = finer_values([alike[0].reading for alike in saying.values()]) if len(saying) > 1 else {}
        for coarse in arena:
            if coarse.reading.wording and not coarse.reading.span:
                inside = [position for position in arena if position.reading.span]
            else:
                inside = [position for key in keys.get(coarse.reading.key, ()) for position in saying[key]]
            finer[coarse.id] = tuple(sorted(p.id for p in inside if relate(coarse, p) is Relation.REFINES))
    return finer


def name_difference(a: Position, b: Position) -> str:
    """What two conflicting positions differ on."""
    one, other = a.reading, b.reading
    if one.wording and other.wording:
        if one.wording.denied != other.wording.denied:
            return "one denies what the other states"
        if one.wording.quantities != other.wording.quantities:
            amounts = (", ".join(wording.quantities) for wording in (one.wording, other.wording))
            return "the number differs ({} or {})".format(*amounts)
        if one.span and other.span:
            return f"the date differs ({describe(one.span)} or {describe(other.span)})"
    return "only one value can hold"
