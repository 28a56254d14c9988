"""Notices when the sources on one name seem to speak of two entities."""

from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

from orchestrator.identify.profiles import Profile, are_far_apart
from orchestrator.schema.links import Relation
from orchestrator.schema.reading import Reading
from orchestrator.text import bare, clip, listing
from orchestrator.values.kinds import read_value, relate_values
from orchestrator.values.places.comparing import are_apart
from orchestrator.values.style import Style

_MOST_CAMPS = 30


class Namesakes(NamedTuple):
    predicates: frozenset[str]  # on which the camps differ
    reason: str


class _Said(NamedTuple):
    value: str
    reading: Reading
    is_place: bool


def find_namesakes(profile: Profile, style: Style) -> Namesakes | None:
    """Two sources have to differ on two one-valued predicates, by more than a slip explains."""
    if sum(dossier.is_one_valued for dossier in profile.homes.values()) < 2:
        return None
    disputed = {p: values for p, values in profile.facts.items() if values[0][0].is_one_valued and len(values) > 1}
    if len(disputed) < 2:
        return None
    says: dict[str, dict[str, _Said]] = defaultdict(dict)
    for predicate, values in sorted(disputed.items()):
        for dossier, given in values:
            said = _Said(given.value, read_value(given.value, dossier.kind, style), dossier.kind == "place")
            for source in given.sources:
                says[source].setdefault(predicate, said)
    camps = {tuple(said.items()): source for source, said in sorted(says.items(), reverse=True) if len(said) > 1}
    found = []
    for a, b in combinations(sorted(camps.values())[:_MOST_CAMPS], 2):
        apart = [p for p in says[a] if p in says[b] and _is_no_slip(says[a][p], says[b][p])]
        if len(apart) > 1:
            sides = (
                f"{clip(source, 60)} gives {listing(clip(says[source][p].value, 40) for p in apart)}"
                for source in (a, b)
            )
            found.append(Namesakes(frozenset(apart), f"for {listing(apart)}, {', and '.join(sides)}"))
    if not found:
        return None
    return Namesakes(frozenset().union(*(each.predicates for each in found)), found[0].reason)


def _is_no_slip(a: _Said, b: _Said) -> bool:
    if a.reading.kind not in ("text", "names"):
        return are_far_apart(a.reading, b.reading)
    differ = relate_values(a.reading, b.reading) is Relation.CONFLICT
    return differ and (are_apart(a.value, b.value) if a.is_place else _has_no_word_of(a.value, b.value))


def _has_no_word_of(a: str, b: str) -> bool:
    return set(bare(a).split()).isdisjoint(bare(b).split())
