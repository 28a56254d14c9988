"""Ties an act to claims, which never change, and finds its positions again from them."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from orchestrator.match.corrections import Anchored
from orchestrator.match.matcher import statement_id
from orchestrator.match.understood import Understood
from orchestrator.schema.acts import SignedAct
from orchestrator.schema.topic import Position, Topic


def side_of(position: Position, entries: Iterable[Understood]) -> str:
    """A claim in the wording that the position is named after."""
    return min((statement_id(e) != position.id, e.id) for e in entries if e.id in position.claims)[1]


def anchor(
    acts: Sequence[SignedAct],
    entries: Sequence[Understood],
    counted: Sequence[Understood],
    build: Callable[[Sequence[Understood], Sequence[Anchored]], Topic],
) -> list[Anchored]:
    """An act outlives the claim that it was made on, as long as another that counts says the same."""
    if not (naming := [signed for signed in acts if signed.sides]):
        return []
    said = {entry.id: statement_id(entry) for entry in entries}
    saying = {said[entry.id]: entry.id for entry in counted}

    @cache
    def with_nothing_withdrawn() -> Topic:
        return build(entries, [Anchored(signed, signed.sides) for signed in naming])

    def find(claim: str) -> str | None:
        if claim not in said:  # it is in another topic
            return None
        if said[claim] in saying:
            return saying[said[claim]]
        alike = next(position.claims for position in with_nothing_withdrawn().positions if claim in position.claims)
        return saying.get(min(saying.keys() & {said[other] for other in alike}, default=""))

    return [Anchored(signed, tuple(map(find, signed.sides))) for signed in naming]
