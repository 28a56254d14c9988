"""Works out a ledger's entities from its dossiers, and what each home has to know of them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from orchestrator.identify.clusters import Clusters, Decision
from orchestrator.identify.containment import Containment
from orchestrator.identify.guessing import Candidate, Guessing
from orchestrator.identify.names import identifier_in, mention_key
from orchestrator.identify.namesakes import find_namesakes
from orchestrator.identify.profiles import Profile, joint_profile, profiles_of
from orchestrator.schema.identity import Dossier, Entity, Filed, Identity, NamePair, Referent
from orchestrator.values.style import Style

_NAMES_CARRIED = 20  # by each position


class Identification:
    """The same dossiers and decisions give the same entities, in any order."""

    def __init__(self, dossiers: Mapping[str, Dossier], decisions: Sequence[Decision], style: Style) -> None:
        self._style, self._profiles = style, profiles_of(dossiers)
        self._containment = Containment(dossiers.values())
        self._clusters = Clusters(self._profiles, decisions)
        certain, members = self._clusters.ids(), dict(self._clusters.members)
        linked, suggested = Guessing(self._clusters, self._profiles, style).link()
        self._referents = {
            key: Referent.unchecked({"entity": entity, "certain": certain[key]})
            for key, entity in self._clusters.ids().items()
        }
        self._guesses: dict[str, list[NamePair]] = defaultdict(list)
        self._suggestions: dict[str, list[NamePair]] = defaultdict(list)
        for pairs, candidates in ((self._guesses, linked), (self._suggestions, suggested)):
            for candidate in candidates:
                pair = self._pair(candidate, members)
                for entity in set(pair.entities):
                    pairs[entity].append(pair)
        self._namesakes: dict[str, str] = {}
        self.identities: dict[str, Identity] = {}
        for keys in self._clusters.members.values():
            self._describe(keys)

    def entities(self) -> Iterator[Entity]:
        """Made as they are read, since they would be a large part of its memory."""
        return (self._entity(keys, joint_profile(self._profiles, keys)) for keys in self._clusters.members.values())

    def mentions(self) -> Iterator[Filed]:
        return (Filed(key, profile.forms, self._referents[key]) for key, profile in self._profiles.items())

    def _pair(self, candidate: Candidate, members: Mapping[str, list[str]]) -> NamePair:
        a, b = (joint_profile(self._profiles, members[first]).names[0] for first in candidate[:2])
        if a == b:  # a person can tell them apart only by an identifier
            a, b = identifier_in(candidate.a) or a, identifier_in(candidate.b) or b
        entities = self._referents[candidate.a].entity, self._referents[candidate.b].entity
        return NamePair(names=(a, b), reason=candidate.reason, entities=entities)

    def _entity(self, keys: Sequence[str], profile: Profile) -> Entity:
        key = self._referents[keys[0]].entity
        return Entity.unchecked(
            {
                "id": key,
                "names": tuple(profile.names),
                "identifiers": tuple(filter(None, map(identifier_in, keys))),
                "guesses": tuple(self._guesses.get(key, ())),
                "suggestions": tuple(self._suggestions.get(key, ())),
                "namesakes": self._namesakes.get(key),
            }
        )

    def _describe(self, keys: Sequence[str]) -> None:
        profile = joint_profile(self._profiles, keys)
        if namesakes := find_namesakes(profile, self._style):
            self._namesakes[self._referents[keys[0]].entity] = namesakes.reason
        entity = self._entity(keys, profile)
        questions, first_home = defaultdict(list), min(profile.homes, default=None)
        for home, dossier in sorted(profile.homes.items()):
            questions[dossier.predicate or home].append(home)
        for predicate, homes in questions.items():
            dossiers = [profile.homes[home] for home in homes]
            values = {given.value for dossier in dossiers for given in dossier.values}
            has_rivals = len(values) > 1 and dossiers[0].is_one_valued and dossiers[0].kind in (None, "place")
            shared = {
                "names": entity.names[:_NAMES_CARRIED] if len(entity.names) > 1 else (),
                "identifiers": entity.identifiers,
                "question": homes[0] if len(homes) > 1 else None,
                "guess": " ".join(map(_guess_in_words, entity.guesses)) or None,
                "namesakes": namesakes.reason if namesakes and predicate in namesakes.predicates else None,
                "around": self._containment.around(values) if has_rivals else {},
            }
            for home, dossier in zip(homes, dossiers, strict=True):
                fields = shared | self._of_home(dossier, entity, is_first=home == first_home)
                if any(fields.values()):
                    self.identities[home] = Identity.unchecked(fields)

    def _of_home(self, dossier: Dossier, entity: Entity, *, is_first: bool) -> dict[str, object]:
        """A suggestion is queued once, with the first topic of the first of its two entities."""
        objects = sorted({mention_key(given.entity) for given in dossier.values if given.entity})
        asked = (pair for pair in entity.suggestions if is_first and pair.entities[0] == entity.id)
        return {
            "subject": self._unusual(mention_key(dossier.subjects[0])),
            "objects": {key: referent for key in objects if (referent := self._unusual(key))},
            "lookalikes": tuple(f"{pair.quoted} may be one entity: {pair.reason}." for pair in asked),
        }

    def _unusual(self, key: str) -> Referent | None:
        referent = self._referents[key]
        return None if referent.entity == referent.certain == self._clusters.own_ids[key] else referent


def _guess_in_words(pair: NamePair) -> str:
    return f"{pair.quoted} are taken for one entity on a guess ({pair.reason})."
