"""All that a ledger's claims say of each mention."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

from orchestrator.identify.names import mention_key, name_form
from orchestrator.schema.identity import Dossier, Given, Mention
from orchestrator.schema.links import Relation
from orchestrator.schema.reading import Reading
from orchestrator.values.kinds import read_value, relate_values
from orchestrator.values.style import Style

_VALUES_COMPARED = 10  # of one predicate
_FAR_APART = 15 * 372  # in days as they are numbered: more than sources differ by on one event


@dataclass
class Profile:
    spellings: dict[str, int] = field(default_factory=dict)  # how often each is used
    forms: tuple[str, ...] = ()
    sources: set[str] = field(default_factory=set)  # that name it, as a subject or as an object
    homes: dict[str, Dossier] = field(default_factory=dict)  # of which it is the subject
    is_described: bool = False  # it is an end of an edge that has a description and no predicate

    @classmethod
    def of_all(cls, parts: Iterable["Profile"]) -> "Profile":
        whole = cls()
        for part in parts:
            for name, times in part.spellings.items():
                whole.spellings[name] = whole.spellings.get(name, 0) + times
            whole.forms += tuple(form for form in part.forms if form not in whole.forms)
            whole.sources |= part.sources
            whole.homes |= part.homes
            whole.is_described |= part.is_described
        return whole

    @property
    def names(self) -> list[str]:
        """The most used first."""
        return sorted(self.spellings, key=lambda name: (-self.spellings[name], name))

    @cached_property
    def facts(self) -> dict[str, list[tuple[Dossier, Given]]]:
        """Its sound values, by predicate."""
        found: dict[str, list[tuple[Dossier, Given]]] = defaultdict(list)
        for _, dossier in sorted(self.homes.items()):
            found[dossier.predicate] += [(dossier, given) for given in dossier.values if given.is_sound]
        return {predicate: values[:_VALUES_COMPARED] for predicate, values in found.items() if predicate and values}

    def note(self, mention: Mention, sources: Iterable[str]) -> None:
        for name in {mention.name, mention.meant}:
            self.spellings[name] = self.spellings.get(name, 0) + 1
        if (form := name_form(mention.meant)) not in self.forms:
            self.forms += (form,)
        self.sources.update(sources)


def profiles_of(dossiers: Mapping[str, Dossier]) -> dict[str, Profile]:
    """By the key of each mention."""
    profiles: dict[str, Profile] = defaultdict(Profile)
    for home, dossier in dossiers.items():
        sources = {source for given in dossier.values for source in given.sources}
        for mention in dossier.subjects:
            profiles[mention_key(mention)].note(mention, sources)
        profiles[mention_key(dossier.subjects[0])].homes[home] = dossier
        for given in dossier.values:
            if given.entity:
                profiles[mention_key(given.entity)].note(given.entity, given.sources)
                for end in () if dossier.predicate else (dossier.subjects[0], given.entity):
                    profiles[mention_key(end)].is_described = True
    return dict(sorted(profiles.items()))


def joint_profile(profiles: Mapping[str, Profile], keys: Sequence[str]) -> Profile:
    """Of the mentions that make up one entity."""
    return Profile.of_all(map(profiles.__getitem__, keys)) if len(keys) > 1 else profiles[keys[0]]


def readings(values: Iterable[tuple[Dossier, Given]], style: Style) -> list[Reading]:
    return [read_value(given.value, dossier.kind, style) for dossier, given in values]


def agreeing(these: list[Reading], those: list[Reading]) -> Iterator[Reading]:
    return (a for a, b in product(these, those) if relate_values(a, b) in (Relation.DUPLICATE, Relation.REFINES))


def are_far_apart(a: Reading, b: Reading) -> bool:
    """Of two dates: whether no slip explains the gap. The same year in the other era is a slip."""
    if not (a.kind == b.kind == "date" and a.span and b.span):
        return False
    gap = max(a.span.first - b.span.last, b.span.first - a.span.last)
    return gap > _FAR_APART and abs(a.span.first + b.span.first) > 3 * 372
