"""How two positions of one topic bear on each other.

What values and words show is worked out when asked for and never listed: a topic can hold thousands of positions.
What a model found comes with the position, as its links.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import inf

from orchestrator.match.crowds import CROWDED
from orchestrator.match.sentences.by_words import compare_wordings, relate_sentences
from orchestrator.partition import Partition
from orchestrator.schema.links import BY_A_PERSON, Comparison, Relation
from orchestrator.schema.topic import Position
from orchestrator.values.kinds import finer_values, relate_values
from orchestrator.values.periods import period_bounds, period_key, periods_overlap


def relate(a: Position, b: Position) -> Relation:
    if a.id == b.id:
        return Relation.DUPLICATE
    if b.id in a.links:
        return a.links[b.id].relation
    is_timeless = a.period is None and b.period is None
    if a.home != b.home or not (is_timeless or periods_overlap(a.period, b.period)):
        return Relation.UNRELATED
    if a.reading.wording:
        relation = relate_sentences(a.reading, b.reading, exclusive=a.exclusive or b.exclusive)
    elif a.exclusive or b.exclusive:
        relation = relate_values(a.reading, b.reading)
    else:
        return Relation.UNRELATED
    if relation is Relation.DUPLICATE:  # the same thing, said of another period
        return Relation.UNRELATED
    if is_timeless:
        return relation
    if relation is Relation.REFINES and period_key(a.period) != period_key(b.period):
        return Relation.UNRELATED
    if relation is Relation.CONFLICT and any(side.period and side.period.unreadable for side in (a, b)):
        return Relation.PERSPECTIVE
    return relation


def explain(a: Position, b: Position) -> Comparison | None:
    """Why two positions relate as they do, if they do and one of them is a sentence."""
    if b.id in a.links:
        return a.links[b.id]
    if not a.reading.wording or a.id == b.id or (relation := relate(a, b)) is Relation.UNRELATED:
        return None
    found = compare_wordings(a.reading, b.reading, exclusive=a.exclusive or b.exclusive)
    return found.model_copy(update={"relation": relation})


def name_difference(a: Position, b: Position) -> str:
    """What two conflicting positions differ on."""
    return found.reason if (found := explain(a, b)) else "only one value can hold"


def can_relate(positions: Iterable[Position]) -> bool:
    """False for the values of a many-valued predicate, which spares comparing them."""
    return any(position.exclusive or position.reading.wording or position.links for position in positions)


def conflicting(position: Position, among: Iterable[Position]) -> Iterator[Position]:
    if position.reading.kind == "unreadable":  # it conflicts with nothing, however long the search
        return iter(())
    return (other for other in among if relate(position, other) is Relation.CONFLICT)


def overlapping(position: Position, among: Iterable[Position]) -> Iterator[Position]:
    return (other for other in among if relate(position, other).overlaps)


def related_groups(positions: Sequence[Position]) -> list[list[Position]]:
    """Split positions, keeping their order, into groups between which all are unrelated."""
    return [list(positions)] if _are_of_a_piece(positions) else _linked(positions, _eras(positions), lambda *_: True)


def rival_groups(positions: Sequence[Position]) -> list[list[Position]]:
    """Split further, into groups between which nothing conflicts or refines."""
    return [list(positions)] if _are_of_a_piece(positions) else _linked(positions, _frames(positions), _may_be_rivals)


def _are_of_a_piece(positions: Sequence[Position]) -> bool:
    """Whether they are values, of no period, for one question that has one answer. Most topics are."""
    return bool(positions) and all(p.exclusive and not (p.period or p.home or p.reading.wording) for p in positions)


def _may_be_rivals(position: Position, link: Comparison) -> bool:
    """Where a person has joined two questions that have one answer, perspectives too compete to be it."""
    return link.relation in (Relation.CONFLICT, Relation.REFINES) or (
        position.exclusive and link.found_by == BY_A_PERSON
    )


def _eras(positions: Sequence[Position]) -> list[list[Position]]:
    """The circles that there would be without links."""
    found: list[list[Position]] = []
    for housemates in _grouped(positions, lambda position: position.home):
        if not any(position.exclusive or position.reading.wording for position in housemates):
            found += ([position] for position in housemates)
            continue
        era, reach, eras = 0, -inf, {}
        for first, last, position_id in sorted((*period_bounds(p.period), p.id) for p in housemates):
            era += first > reach
            reach, eras[position_id] = max(reach, last), era
        found += _grouped(housemates, lambda position: eras[position.id])  # noqa: B023 - used at once
    return found


def _frames(positions: Sequence[Position]) -> list[list[Position]]:
    """The arenas that there would be without links."""
    return [
        rivals_group
        for group in _eras(positions)
        for rivals_group in _grouped(
            group, lambda position: position.reading.wording and position.reading.wording.frame
        )
    ]


def _linked(
    positions: Sequence[Position], groups: list[list[Position]], by: Callable[[Position, Comparison], bool]
) -> list[list[Position]]:
    if not any(position.links for position in positions):
        return groups
    joined = Partition()
    for members in groups:
        joined.join(position.id for position in members)
    for position in positions:
        joined.join([position.id, *(other for other, found in position.links.items() if by(position, found))])
    return _grouped(positions, lambda position: joined.first(position.id))


def _grouped(positions: Iterable[Position], key: Callable[[Position], object]) -> list[list[Position]]:
    groups = defaultdict(list)
    for position in positions:
        groups[key(position)].append(position)
    return list(groups.values())


def refinements(positions: Sequence[Position]) -> dict[str, tuple[str, ...]]:
    """For each position, the ids of those that say the same more exactly. In a crowd of values, only of a few."""
    finer = {}
    for rivals_group in _frames(positions):
        if len(rivals_group) > CROWDED and not rivals_group[0].reading.wording:
            from orchestrator.match.crowds.lenders import lenders_in

            found = lenders_in(rivals_group, _is_refined_by)
        else:
            found = _all_finer(rivals_group)
        for coarse in rivals_group:
            linked = [other for other, link in coarse.links.items() if link.finer == "b"]
            finer[coarse.id] = tuple(sorted(found.get(coarse.id, []) + linked))
    return finer


def _all_finer(rivals_group: Sequence[Position]) -> dict[str, list[str]]:
    saying, dated = defaultdict(list), defaultdict(list)
    for position in rivals_group:
        saying[position.reading.key].append(position)
        if position.reading.wording and position.reading.span:
            dated[position.reading.wording.quantities].append(position)
    keys = finer_values([alike[0].reading for alike in saying.values()]) if len(saying) > 1 else {}
    finer = {}
    for coarse in rivals_group:
        if coarse.reading.wording and not coarse.reading.span:
            inside = dated[coarse.reading.wording.quantities]
        else:
            inside = [position for key in keys.get(coarse.reading.key, ()) for position in saying[key]]
        finer[coarse.id] = [position.id for position in inside if _is_refined_by(coarse, position)]
    return finer


def _is_refined_by(coarse: Position, inside: Position) -> bool:
    return inside.id not in coarse.links and relate(coarse, inside) is Relation.REFINES
