"""Brings together the claims of a topic that ask one question, or give one value, under different names."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from orchestrator.identify.names import mention_key, own_referent, scheme_of
from orchestrator.match.understood import Understood
from orchestrator.partition import Partition
from orchestrator.schema.identity import NO_IDENTITY, Identity, Referent
from orchestrator.schema.reading import Reading
from orchestrator.schema.topic import Position
from orchestrator.values.places.comparing import may_be_places, whereabouts

Identities = Mapping[str, Identity]  # by home


def subject_of(entry: Understood, identities: Identities) -> Referent | None:
    known = identities.get(entry.home, NO_IDENTITY).subject
    return entry.subject_mention and (known or own_referent(mention_key(entry.subject_mention)))


def object_of(entry: Understood, identities: Identities) -> Referent | None:
    if not (mention := entry.object_mention):
        return None
    return identities.get(entry.home, NO_IDENTITY).objects.get(key := mention_key(mention)) or own_referent(key)


def align(claims: Sequence[Understood], identities: Identities) -> list[Understood]:
    """Each with the home of its question, and with one reading for each entity or place that is given as a value."""
    if not identities and not any(entry.object_mention or entry.reading.kind == "text" for entry in claims):
        return list(claims)
    questions = defaultdict(list)
    for entry in claims:
        questions[identities.get(entry.home, NO_IDENTITY).question or entry.home].append(entry)
    aligned = {}
    for home, entries in questions.items():
        readings = _of_entities(entries, identities)
        around = {key: outer for e in entries for key, outer in identities.get(e.home, NO_IDENTITY).around.items()}
        readings |= _of_places(entries, readings, around)
        for entry in entries:
            if entry.home != home or entry.id in readings:
                aligned[entry.id] = entry._replace(home=home, reading=readings.get(entry.id, entry.reading))
    return [aligned.get(entry.id, entry) for entry in claims]


def _of_entities(entries: Sequence[Understood], identities: Identities) -> dict[str, Reading]:
    """By claim. Names of one entity are one value, and one name under two identifiers of a scheme is two."""
    named = [(entry, entry.object_mention) for entry in entries if entry.object_mention and entry.claim.is_triple]
    if len({mention for _, mention in named}) < 2:
        return {}
    bearers = defaultdict(set)
    for entry, mention in (pair for pair in named if pair[1].identifier):
        bearers[entry.reading.key, scheme_of(mention.identifier)].add(mention.identifier)
    readings, same = {}, Partition()
    for entry, mention in named:
        reading = entry.reading
        if mention.identifier and len(bearers[reading.key, scheme_of(mention.identifier)]) > 1:
            reading = Reading(kind="id", key=f"id {mention.identifier}")
        readings[entry.id] = reading
        if referent := object_of(entry, identities):
            same.join([reading.key, f"~{referent.certain}"])  # which sorts after the key of any reading
    by_key = {reading.key: reading for reading in readings.values()}
    return {claim: by_key[same.first(reading.key)] for claim, reading in readings.items()}


def _of_places(
    entries: Sequence[Understood], aligned: Mapping[str, Reading], around: Mapping[str, Sequence[str]]
) -> Iterator[tuple[str, Reading]]:
    """The gazetteer is read only for rival answers. Where no kind is declared, it can only make them agree."""
    kind = entries[0].predicate.kind
    if kind not in (None, "place") or not any(entry.is_exclusive for entry in entries):
        return
    worded = [(entry, aligned.get(entry.id, entry.reading)) for entry in entries if entry.value]
    readings = {reading.key: reading for _, reading in worded if reading.kind == "text"}
    values = dict(sorted(((r.key, entry.value) for entry, r in worded if r.key in readings), reverse=True))
    if len(values) < 2 or not (kind or may_be_places(values.values(), around)):
        return
    found = whereabouts(values, around)
    for entry, reading in worded:
        if place := found.get(reading.key):
            update = {"inside": place.inside, "unsure_of": place.unsure_of if kind else ()}
            yield entry.id, readings[place.same_as].model_copy(update=update)


def with_doubts_of_identity(
    positions: Sequence[Position], claims: Sequence[Understood], identities: Identities
) -> Sequence[Position]:
    """`claims` are as they were before they were aligned."""
    if not any(identity.subject or identity.namesakes for identity in identities.values()):
        return positions
    by_id, names = {entry.id: entry for entry in claims}, defaultdict[str, dict[str, str]](dict)
    subjects = {entry.id: subject for entry in claims if (subject := subject_of(entry, identities))}
    for claim, subject in subjects.items():
        known = names[subject.entity]
        known[subject.certain] = min(filter(None, [known.get(subject.certain), by_id[claim].subject]))

    def noted(position: Position) -> Position:
        about = (subjects[claim] for claim in position.claims if claim in subjects)
        guessed = {names[subject.entity][subject.certain] for subject in about if len(names[subject.entity]) > 1}
        doubts = (identities.get(by_id[claim].home, NO_IDENTITY).namesakes for claim in position.claims)
        return position.model_copy(
            update={"guessed": tuple(sorted(guessed)), "namesakes": max(filter(None, doubts), default=None)}
        )

    return list(map(noted, positions))
