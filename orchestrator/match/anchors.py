"""Ties an act to claims, which never change, and finds its positions again from them."""

from collections.abc import Iterable, Sequence

from orchestrator.match.corrections import Anchored
from orchestrator.match.matcher import statement_id
from orchestrator.match.understood import Understood
from orchestrator.schema.interventions import SignedAct
from orchestrator.schema.topic import Position


def side_of(position: Position, entries: Iterable[Understood]) -> tuple[str, ...]:
    """A claim for each statement that the position is made of, with the one that it is named after first."""
    members = sorted((entry for entry in entries if entry.id in position.claims), key=lambda entry: entry.id)
    claims = {statement_id(entry): entry.id for entry in reversed(members)}
    return tuple(claims[key] for key in sorted(claims, key=lambda key: (key != position.id, key)))


def anchor(acts: Sequence[SignedAct], entries: Sequence[Understood], counted: Sequence[Understood]) -> list[Anchored]:
    """An act outlives the claims that it was made on, as long as another that counts says the same."""
    if not any(signed.sides for signed in acts):
        return []
    said = {entry.id: statement_id(entry) for entry in entries}
    saying = {said[entry.id]: entry.id for entry in counted}

    def find(side: tuple[str, ...]) -> str | None:
        statements = (said[claim] for claim in side if claim in said) if side[0] in said else ()
        return next((saying[statement] for statement in statements if statement in saying), None)

    here = (signed for signed in acts if any(side[0] in said for side in signed.sides))
    return [Anchored(signed, tuple(map(find, signed.sides))) for signed in here]
