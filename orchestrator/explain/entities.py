"""Entities as lines of text, and as offers for `[aliases]`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from orchestrator.schema.identity import AliasSuggestion, Entity, NamePair
from orchestrator.text import clip, count, fold, listing


def suggestions_among(entities: Iterable[Entity]) -> list[NamePair]:
    return list(dict.fromkeys(pair for entity in entities for pair in entity.suggestions))


def entity_lines(entity: Entity) -> Iterator[str]:
    identifiers = "".join(f", {identifier.removeprefix(':')}" for identifier in entity.identifiers)
    yield f"{clip(entity.names[0], 200)}  ({entity.id}{identifiers})"
    if others := entity.names[1:]:
        yield f"  Also called {listing((clip(name, 80) for name in others), 10)}"
    yield from (f"  A guess joins {pair.quoted}: {pair.reason}." for pair in entity.guesses)
    if entity.namesakes:
        yield f"  It may be two namesakes: {entity.namesakes}."


def directory_lines(entities: Sequence[Entity], limit: int | None) -> Iterator[str]:
    """With a `limit`, only the entities of which there is more to say than a name."""
    notable = [e for e in entities if e.is_more_than_a_name] if limit else entities
    guessed, pairs = sum(bool(entity.guesses) for entity in entities), suggestions_among(entities)
    several = sum(len(entity.names) > 1 for entity in entities)
    total = count(len(entities), "entity", "entities")
    yield f"{total}: {several:,} with several names, {guessed:,} of them on a guess."
    for entity in sorted(notable, key=lambda entity: not (entity.guesses or entity.namesakes))[:limit]:
        yield from entity_lines(entity)
    if pairs:
        yield from ("", f"May be one, and are kept apart: {count(len(pairs), 'pair')}")
        yield from (f"  {pair.quoted}: {pair.reason}" for pair in pairs[:limit])
    if limit:
        yield ""
        yield "`debate entities --all` lists every one. `debate join A B` and `debate part A B` correct them."


def alias_offers(pairs: Iterable[NamePair], aliases: Mapping[str, Sequence[str]]) -> list[AliasSuggestion]:
    """No name is in two offers, so that all of them can be pasted in together."""
    known, offered, offers = {fold(name): (name, *others) for name, others in aliases.items()}, set[str](), []
    for pair in pairs:
        if offered.isdisjoint(keys := [fold(name) for name in pair.names]):
            offered.update(keys)
            ordered = sorted(pair.names, key=lambda name: (fold(name) not in known, len(name), name))
            name, *others = (spelling for each in ordered for spelling in known.get(fold(each), [each]))
            offers.append(AliasSuggestion(name=name, aliases=tuple(others), why=pair.reason))
    return offers
