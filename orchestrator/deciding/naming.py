"""What a topic's records say of its entities."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from orchestrator.match.alignment import Identities, object_of, subject_of
from orchestrator.match.understood import Understood
from orchestrator.schema.identity import NO_IDENTITY
from orchestrator.schema.outcome import Concern, Standing
from orchestrator.schema.topic import Position, Topic


class Naming(NamedTuple):
    names: tuple[str, ...]
    identifiers: tuple[str, ...]
    entity: str | None
    object_entity: str | None
    guess: str | None


def naming_of(position: Position, claims: Mapping[str, Understood], identities: Identities) -> Naming:
    """That of a claim in the position's own wording."""
    entries = [claims[claim] for claim in position.claims]
    entry = next((e for e in entries if (e.subject, e.claim.object) == (position.subject, position.object)), entries[0])
    identity, subject, named = (
        identities.get(entry.home, NO_IDENTITY),
        subject_of(entry, identities),
        object_of(entry, identities),
    )
    own = entry.subject_mention and entry.subject_mention.identifier
    identifiers = identity.identifiers or ((own,) if own else ())
    entities = subject.entity if subject else None, named.entity if named else None
    return Naming(identity.names, identifiers, *entities, identity.guess)


def concerns_of_identity(topic: Topic, outcome: Mapping[str, Standing], identities: Identities) -> Iterator[Concern]:
    """A doubt that saves a position is named with that. These are the ones that would otherwise go unsaid."""
    contested = [position for position in topic.positions if outcome[position.id].status == "contested"]
    if not any(outcome[position.id].doubt for position in contested):
        for reason in sorted({position.namesakes for position in contested if position.namesakes}):
            yield Concern(kind="namesakes", text=f"The sources may be speaking of namesakes: {reason}.")
        if len({name for position in contested for name in position.guessed}) > 1:
            guesses = {identity.guess for identity in identities.values() if identity.guess}
            yield from (Concern(kind="guess", text=guess) for guess in sorted(guesses))
    for _, identity in sorted(identities.items()):
        yield from (Concern(kind="lookalike", text=text) for text in identity.lookalikes)
