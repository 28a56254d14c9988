"""Applies a person's word on how two positions relate."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from orchestrator.match.positions import with_bearings
from orchestrator.match.relations import explain, refinements, relate
from orchestrator.schema.acts import BothStand, NoConflict, Rule, Same, SignedAct
from orchestrator.schema.links import BY_A_PERSON, Comparison, Relation
from orchestrator.schema.topic import Position

Positions = dict[str, Position]


class Anchored(NamedTuple):
    """An act, with a claim that still counts for each position that it names; None where there is none."""

    signed: SignedAct
    claims: tuple[str | None, ...]

    def among(self, positions: Iterable[Position]) -> list[Position | None]:
        homes = {claim: position for position in positions for claim in position.claims}
        return [homes.get(claim) if claim else None for claim in self.claims]


def correct(
    given: Sequence[Position],
    acts: Sequence[Anchored],
    remake: Callable[[str, Collection[str]], Position],
) -> list[Position]:
    """`remake` gives the position of this id, in its own wording, that these claims make."""
    positions = {position.id: position for position in given}
    for anchored in (anchored for anchored in acts if isinstance(anchored.signed.act, Same)):
        kept, joining = anchored.among(positions.values())
        if kept and joining and kept is not joining:
            if _choices_on(joining, acts) > _choices_on(kept, acts):  # a choice stays with the value that it was for
                kept, joining = joining, kept
            _carry_relations(positions, kept, joining)
            # A passage still speaks of the value that it was quoted for.
            one = with_bearings(remake(kept.id, kept.claims | joining.claims), joining.bearings | kept.bearings)
            positions[kept.id] = one.model_copy(update={"links": positions[kept.id].links})
    for anchored in (anchored for anchored in acts if isinstance(anchored.signed.act, NoConflict)):
        a, b = anchored.among(positions.values())
        if a and b and relate(a, b) is Relation.CONFLICT:
            reason = f"{anchored.signed.name} ruled that they do not conflict"
            _link(positions, a.id, b.id, Comparison(relation=Relation.PERSPECTIVE, reason=reason, found_by=BY_A_PERSON))
    return list(positions.values())


def _choices_on(position: Position, acts: Sequence[Anchored]) -> list[int]:
    """The number of the latest choice for it, and of the latest that it stands with others; 0 for none."""
    naming = [anchored.signed for anchored in acts if not position.claims.keys().isdisjoint(anchored.claims)]
    return [max((s.number for s in naming if isinstance(s.act, kind)), default=0) for kind in (Rule, BothStand)]


def _carry_relations(positions: Positions, kept: Position, joining: Position) -> None:
    """Remove `joining`. What bore on it now bears on `kept`, unless its own wording already says how."""
    is_finer = refinements(list(positions.values()))[joining.id]
    del positions[joining.id]
    for key in joining.links:
        links = {other: link for other, link in positions[key].links.items() if other != joining.id}
        positions[key] = positions[key].model_copy(update={"links": links})
    for other in [position for position in positions.values() if position.id != kept.id]:
        own, theirs = relate(kept, other), relate(joining, other)
        is_sharper = kept.reading.wording and (own, theirs) == (Relation.PERSPECTIVE, Relation.CONFLICT)
        if theirs is Relation.UNRELATED or not (own is Relation.UNRELATED or is_sharper):
            continue
        reason = "only one value can hold" if theirs is Relation.CONFLICT else "they answer one question"
        found = explain(joining, other) or Comparison(relation=theirs, reason=reason, found_by=BY_A_PERSON)
        if theirs is Relation.REFINES:
            finer, coarser = (other.id, kept.id) if other.id in is_finer else (kept.id, other.id)
            if finer in _coarser_than(coarser, refinements(list(positions.values()))):  # a circle
                continue
            found = found.model_copy(update={"finer": "a" if finer == kept.id else "b"})
        _link(positions, kept.id, other.id, found)


def _coarser_than(position: str, finer: Mapping[str, Collection[str]]) -> set[str]:
    reached = {position}
    while above := {coarse for coarse, inside in finer.items() if not reached.isdisjoint(inside)} - reached:
        reached |= above
    return reached


def _link(positions: Positions, a: str, b: str, comparison: Comparison) -> None:
    for one, other, link in ((a, b, comparison), (b, a, comparison.reversed())):
        links = dict(sorted((positions[one].links | {other: link}).items()))
        positions[one] = positions[one].model_copy(update={"links": links})
