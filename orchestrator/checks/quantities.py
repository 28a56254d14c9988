"""Whether a figure can be squared with the whole that it is part of, and with what its unit measures."""

from collections.abc import Iterator
from decimal import Decimal

from orchestrator.checks.check import Assertion, Known, Objection, check
from orchestrator.values.periods import periods_overlap

_SIZES = ("population", "area", "mass", "number of employees", "number of members", "number of students")
_UPWARDS, _DOWNWARDS = ("located in", "part of", "country"), ("contains", "has part", "capital")
_BIRTH = "date of birth"
_OF_A_PERSON = {"height": ("meter", Decimal("0.2"), Decimal(3))}  # the dimension, the least and the most


@check(*_SIZES, *_OF_A_PERSON, _BIRTH, backwards=(*_UPWARDS, *_DOWNWARDS))
def quantities(tested: Assertion, known: Known) -> Iterator[Objection]:
    if not (amount := tested.amount):
        return
    if tested.predicate in _SIZES:
        for link, entity, is_part in _parts_and_wholes(tested.entity, known):
            for other in known.about(entity, tested.predicate):
                part, whole = (other, tested) if is_part else (tested, other)
                if _exceeds(part, whole) and _is_the_only_whole(link, known):
                    why = f"the {tested.predicate} of {part.subject} would exceed that of all {whole.subject}"
                    yield Objection(why, [link, other])
    elif tested.predicate in _OF_A_PERSON:
        dimension, least, most = _OF_A_PERSON[tested.predicate]
        if amount.dimension == dimension and (amount.most < least or amount.least > most):
            for born in known.about(tested.entity, _BIRTH)[:1]:
                yield Objection(f"no person has such a {tested.predicate}, so its unit is probably a slip", [born])


def _parts_and_wholes(entity: str, known: Known) -> Iterator[tuple[Assertion, str | None, bool]]:
    """Each link, the entity at its other end, and whether that is the part."""
    for predicate in (*_UPWARDS, *_DOWNWARDS):
        yield from ((link, link.object_entity, predicate in _DOWNWARDS) for link in known.about(entity, predicate))
        yield from ((link, link.entity, predicate in _UPWARDS) for link in known.naming(entity, predicate))


def _is_the_only_whole(link: Assertion, known: Known) -> bool:
    """A lake that lies in two counties may be larger than either."""
    return link.predicate in _DOWNWARDS or len(known.about(link.entity, link.predicate)) == 1


def _exceeds(part: Assertion, whole: Assertion) -> bool:
    a, b = part.amount, whole.amount
    is_of_one_time = bool(part.period) == bool(whole.period) and periods_overlap(part.period, whole.period)
    return bool(a and b and is_of_one_time and a.dimension == b.dimension and a.least > b.most)
