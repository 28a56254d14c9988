"""Whether a place can lie where it is said to, by the gazetteer and by what else is undisputed."""

from collections.abc import Iterator, Sequence

from orchestrator.checks.check import Assertion, Known, Objection, check
from orchestrator.values.places.comparing import are_apart
from orchestrator.values.places.gazetteer import is_region, places_named, regions_around

_WITHIN = ("located in", "location", "country", "continent")
_CAPITAL = "capital"
# The gazetteer gives each country one continent, but these have land on another.
_ON_TWO_CONTINENTS = (
    "Armenia", "Azerbaijan", "Chile", "Colombia", "Cyprus", "Denmark", "Egypt", "France", "Georgia", "Indonesia",
    "Kazakhstan", "Netherlands", "Panama", "Portugal", "Russia", "Spain", "Turkey", "United Kingdom", "United States",
)  # fmt: skip


@check(*_WITHIN, _CAPITAL)
def geography(tested: Assertion, known: Known) -> Iterator[Objection]:
    if tested.period:  # borders move, and the gazetteer has only today's
        return
    if tested.predicate == _CAPITAL:
        if is_region(tested.subject) and (grounds := _outside(tested, tested.subject, known)) is not None:
            yield Objection(f"{tested.value} does not lie in {tested.subject}", grounds)
        return
    for inner in _lying_in(tested.object_entity, "located in", known) if tested.predicate == "located in" else ():
        if inner.object_entity == tested.entity:
            yield Objection(f"{tested.subject} and {tested.value} would each lie in the other", [inner])
    around = [_lying_in(tested.entity, predicate, known) for predicate in _WITHIN if predicate != tested.predicate]
    if tested.has_company or any(len(places) > 1 for places in around):  # as a river has several countries
        return
    for other in (other for places in around for other in places):
        if (proof := _apart(tested, other, known)) is not None:
            yield Objection(f"{tested.subject} cannot be both in {tested.value} and in {other.value}", [other, *proof])


def _lying_in(entity: str | None, predicate: str, known: Known) -> Sequence[Assertion]:
    return [each for each in known.about(entity, predicate) if not each.period]


def _apart(a: Assertion, b: Assertion, known: Known) -> Sequence[Assertion] | None:
    found = _outside(a, b.value, known)
    return _outside(b, a.value, known) if found is None else found


def _outside(naming: Assertion, region: str, known: Known) -> Sequence[Assertion] | None:
    """What shows that the place which it names is not in the region; nothing, if the gazetteer does. None if it may be.

    What is undisputed goes before the gazetteer, which may know only a namesake of the place.
    """
    if around := [each for predicate in _WITHIN for each in _lying_in(naming.object_entity, predicate, known)]:
        apart = [each for each in around if _are_apart(each.value, region)]
        ways = {each.predicate for each in apart} - {each.predicate for each in around if each not in apart}
        return [each for each in apart if each.predicate in ways][:1] or None
    return () if _are_apart(naming.value, region) else None


def _are_apart(a: str, b: str) -> bool:
    continent, other = (a, b) if _is_continent(a) else (b, a)
    if _is_continent(continent) and (places := places_named(other)):
        countries = {place for name in _ON_TWO_CONTINENTS for place in places_named(name) if not place.is_town}
        if not countries.isdisjoint((places[0], *regions_around(places[0]))):
            return False
    return are_apart(a, b)


def _is_continent(name: str) -> bool:
    return is_region(name) and not places_named(name)[0].parent
