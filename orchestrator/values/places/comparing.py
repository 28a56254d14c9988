"""Works out how the places that were given for one question lie to each other."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

from orchestrator.partition import Partition
from orchestrator.values.places.gazetteer import Place, is_region, place_key, places_named, regions_around

_MOST_PLACES = 60  # on one question; more are not compared
# In thousands of people. A small town's name is often also that of a village that no gazetteer lists, and the more so
# if it has namesakes already.
_KNOWN_IF_UNIQUE, _KNOWN = 15, 100
_LIKELY = 0.02  # of the people of its largest namesake, for a place to be the one that a name may be taken to mean
_PARTS = re.compile(r"[,()]")

Around = Mapping[str, Collection[str]]  # for the key of a place, those of all that a ledger's claims put it in


class Whereabouts(NamedTuple):
    same_as: str  # the first of the values that name its place
    inside: tuple[str, ...]
    unsure_of: tuple[str, ...]  # those that it may lie in or around, for all that is known


class _Located(NamedTuple):
    key: str
    places: Sequence[Place]  # that it may be
    is_within: bool  # it is not one of them, but lies somewhere in one
    around: frozenset[str]  # the keys of the places that it is said to lie in

    @property
    def size(self) -> int:
        return self.places[0].thousands if self.places and not self.is_within else 0

    @property
    def is_known(self) -> bool:
        least = 0 if self.around else _KNOWN if len(self.places) > 1 else _KNOWN_IF_UNIQUE
        return any(not place.is_town or place.thousands >= least for place in self.places)


def may_be_places(values: Collection[str], around: Around) -> bool:
    """For values of no declared kind. They have to be written as names, and one has to be a region."""
    are_names = all(not value[0].islower() and not any(map(str.isdigit, value)) for value in values)
    return are_names and any(place_key(value) in around or is_region(value) for value in values)


def whereabouts(values: Mapping[str, str], around: Around) -> dict[str, Whereabouts]:
    """`values` has the spelling of each by its key, and the answer names them by their keys."""
    if len(values) > _MOST_PLACES:
        return {key: Whereabouts(key, (), ("*",)) for key in values}
    located, same = {key: _locate(values[key], around) for key in sorted(values)}, Partition()
    for a, b in permutations(located, 2):
        if _are_one(located[a], located[b]):
            same.join([a, b])
    firsts = [key for key in located if same.first(key) == key]
    inside = {a: {b for b in firsts if a != b and _lies_in(located[a], located[b])} for a in firsts}
    for middle in firsts:
        for outer in (outer for outer in inside.values() if middle in outer):
            outer |= inside[middle]
    found, apart = {}, {(a, b) for a, b in combinations(firsts, 2) if _are_apart(located[a], located[b])}
    for a in firsts:
        unsure = (b for b in firsts if a != b and (a, b) not in apart and (b, a) not in apart)
        found[a] = Whereabouts(a, tuple(sorted(b for b in inside[a] if a not in inside[b])), tuple(unsure))
    return {key: found[same.first(key)] for key in values}


def are_apart(a: str, b: str) -> bool:
    """Whether they are two places for certain."""
    return _are_apart(_locate(a, {}), _locate(b, {}))


def _locate(value: str, around: Around) -> _Located:
    """`Dayton, Ohio` is the Dayton in Ohio, or else some place in Ohio."""
    head, *rest = [value] if places_named(value) else [part for part in _PARTS.split(value) if part.strip()] or [value]
    key = place_key(value)
    outer = frozenset({*map(place_key, rest), *around.get(key, ())})
    places, containers = places_named(head), [named for name in sorted(outer) if (named := places_named(name))]
    for named in containers:
        places = [place for place in places if any(_is_in(place, other) for other in named)]
    if places or not containers:
        return _Located(key, places, False, outer)
    return _Located(key, min(containers, key=lambda named: named[0].thousands), True, outer)


def _are_one(a: _Located, b: _Located) -> bool:
    are_exact = bool(a.places and b.places) and not (a.is_within or b.is_within)
    return a.key == b.key or (are_exact and a.places[0] == b.places[0])


def _is_in(inner: Place, outer: Place) -> bool:
    return inner.city == outer.number or outer in regions_around(inner)


def _lies_in(fine: _Located, coarse: _Located) -> bool:
    if coarse.key in fine.around:
        return True
    if coarse.is_within or fine.size >= coarse.size:
        return False
    return any(_is_in(a, b) or (fine.is_within and a == b) for a in _likely(fine) for b in _likely(coarse))


def _likely(located: _Located) -> list[Place]:
    return [place for place in located.places if place.thousands >= _LIKELY * located.places[0].thousands]


def _are_apart(a: _Located, b: _Located) -> bool:
    """Whether both are known, and neither can lie in the other."""
    pairs = ((one, other) for one in a.places for other in b.places)
    return a.is_known and b.is_known and not any(_may_hold(x, y) or _may_hold(y, x) for x, y in pairs)


def _may_hold(outer: Place, inner: Place) -> bool:
    # A county's towns are listed in part, or by other borders than people mean, so it may hold any around it.
    if not outer.is_town and (not outer.thousands or len(regions_around(outer)) > 2):
        return any(region.number == outer.parent for region in regions_around(inner))
    return inner == outer or _is_in(inner, outer)
