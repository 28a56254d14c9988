"""Whether a figure can be squared with the whole that it is part of, and with what its unit measures."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import product

from orchestrator.checks.check import Assertion, Known, Objection, check
from orchestrator.values.periods import periods_overlap

_SIZES = ("population", "area", "mass", "number of employees", "number of members", "number of students")
_UPWARDS, _DOWNWARDS = ("located in", "part of", "country"), ("contains", "has part", "capital")
_OF_A_LIFE = ("date of birth", "date of death")
_OF_A_PERSON = {"height": ("meter", Decimal("0.2"), Decimal(3))}  # the dimension, the least and the most


@check(*_SIZES, *_OF_A_PERSON, *_OF_A_LIFE, backwards=(*_UPWARDS, *_DOWNWARDS))
def quantities(tested: Assertion, known: Known) -> Iterator[Objection]:
    if tested.predicate in _UPWARDS and not tested.has_company:
        for size in _SIZES:
            for part, whole in product(known.about(tested.entity, size), known.about(tested.object_entity, size)):
                if _exceeds(part, whole):
                    yield Objection(_too_large(part, whole), [part, whole])
    if not (amount := tested.amount):
        return
    if tested.predicate in _SIZES:
        for link, entity, is_part in _parts_and_wholes(tested.entity, known):
            for other in known.about(entity, tested.predicate):
                part, whole = (other, tested) if is_part else (tested, other)
                if _exceeds(part, whole) and _is_the_only_whole(link):
                    yield Objection(_too_large(part, whole), [link, other])
    elif tested.predicate in _OF_A_PERSON:
        dimension, least, most = _OF_A_PERSON[tested.predicate]
        if amount.dimension == dimension and (amount.most < least or amount.least > most):
            for dated in [each for event in _OF_A_LIFE for each in known.about(tested.entity, event)][:1]:
                yield Objection(f"no person has such a {tested.predicate}, so its unit is probably a slip", [dated])


def _parts_and_wholes(entity: str, known: Known) -> Iterator[tuple[Assertion, str | None, bool]]:
    """Each link, the entity at its other end, and whether that is the part."""
    for predicate in (*_UPWARDS, *_DOWNWARDS):
        yield from ((link, link.object_entity, predicate in _DOWNWARDS) for link in known.about(entity, predicate))
        yield from ((link, link.entity, predicate in _UPWARDS) for link in known.naming(entity, predicate))


def _is_the_only_whole(link: Assertion) -> bool:
    """A lake that lies in two counties may be larger than either."""
    return link.predicate in _DOWNWARDS or not link.has_company


def _too_large(part: Assertion, whole: Assertion) -> str:
    return f"the {part.predicate} of {part.subject} would exceed that of all {whole.subject}"


def _exceeds(part: Assertion, whole: Assertion) -> bool:
    a, b = part.amount, whole.amount
    is_of_one_time = bool(part.period) == bool(whole.period) and periods_overlap(part.period, whole.period)
    return bool(a and b and is_of_one_time and a.dimension == b.dimension and a.least > b.most)
