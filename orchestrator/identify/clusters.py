"""Mentions as they are joined into entities, and what may keep two of them apart."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from orchestrator.identify.names import (
    identifier_form,
    identifier_in,
    identifiers_clash,
    mention_key,
    name_form,
    own_entity,
)
from orchestrator.identify.profiles import Profile
from orchestrator.schema.identity import Mention
from orchestrator.text import content_id, fold


class Decision(NamedTuple):
    """A person's word that some names are of one entity, or of different ones."""

    names: tuple[str, ...]
    are_one: bool


class Clusters:
    """It begins with all that is certain. Each cluster is known by its first key, an identifier's if it has one."""

    def __init__(self, profiles: Mapping[str, Profile], decisions: Sequence[Decision]) -> None:
        """Of the `decisions`, which come oldest first, a later one goes before an earlier."""
        self._profiles, self._first = profiles, {key: key for key in profiles}
        self.members = {key: [key] for key in profiles}
        self.own_ids = {key: own_entity(key) for key in profiles}
        self._parted: dict[str, set[str]] = defaultdict(set)
        self._by_form: dict[str, list[str]] = defaultdict(list)
        for key, profile in profiles.items():
            for form in profile.forms:
                self._by_form[form].append(key)
        for names, are_one in reversed(decisions):
            self._follow(list(filter(None, map(self.key_named, names))), are_one=are_one)
        for _, keys in sorted(self._by_form.items()):
            if len(keys) == 1:
                continue
            # A name that two things of one scheme bear says nothing of which is meant.
            self._follow(
                [key for key in keys if not identifier_in(key)] if identifiers_clash(keys) else keys, are_one=True
            )

    def first(self, key: str) -> str:
        return self._first[key]

    def key_named(self, name: str) -> str | None:
        """The mention that a person means by a name or an identifier."""
        spelled = (key for key in self._by_form.get(name_form(name), ()) if name in self._profiles[key].spellings)
        wanted = (fold(name), mention_key(Mention("", "", identifier_form(name))), *spelled)
        return next((key for key in (*wanted, *self._by_form.get(name_form(name), ())) if key in self._first), None)

    def may_join(self, a: str, b: str) -> bool:
        one, other = self.members[self._first[a]], self.members[self._first[b]]
        if one is other:
            return False
        are_parted = any(self._first[key] == other[0] for member in one for key in self._parted.get(member, ()))
        return not are_parted and not identifiers_clash([*one, *other])

    def join(self, a: str, b: str) -> None:
        if self.may_join(a, b):
            members = sorted(self.members.pop(self._first[a]) + self.members.pop(self._first[b]), key=_precedence)
            self.members[members[0]] = members
            self._first |= dict.fromkeys(members, members[0])

    def ids(self) -> dict[str, str]:
        """For each key, that of its entity. Names of one form that a person has parted cannot both keep theirs."""
        taken: dict[str, str] = {}
        for first in sorted(self.members):
            own = self.own_ids[first]
            taken[content_id("e", [first]) if own in taken else own] = first
        return {key: entity for entity, first in taken.items() for key in self.members[first]}

    def _follow(self, keys: Sequence[str], *, are_one: bool) -> None:
        for place, key in enumerate(keys):
            for other in keys[:place]:
                if are_one:
                    self.join(key, other)
                elif self._first[key] != self._first[other]:
                    self._parted[key].add(other)
                    self._parted[other].add(key)


def _precedence(key: str) -> tuple[bool, str]:
    return not identifier_in(key), key
