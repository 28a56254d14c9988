"""Whether a date can be squared with the other dates of a life, a reign or a family."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from orchestrator.checks.check import Assertion, Known, Objection, check
from orchestrator.schema.reading import Span
from orchestrator.values.dates.spans import years

BIRTH, DEATH, AGE = "date of birth", "date of death", "age at death"

_YEAR = years(1, 1).first
_SLACK = 14  # days, by which two calendars may differ
_LONGEST_LIFE = 125
_SECONDS_A_YEAR = 31_557_600


class _Order(NamedTuple):
    """From one date to the other there are at least and at most so many years. `why` names their subjects."""

    first: str
    then: str
    why: str
    least: float = 0
    most: float = inf


def _is_out_of_order(first: Span, then: Span, least: float = 0, most: float = inf) -> bool:
    return then.last - first.first < least * _YEAR - _SLACK or then.first - first.last > most * _YEAR + _SLACK


def _in_a_life(event: str, did: str) -> tuple[_Order, _Order]:
    too_old = f"{{0}} would have {did} at an age of over {_LONGEST_LIFE}"
    return _Order(BIRTH, event, f"{{0}} would have {did} before being born"), _Order(
        BIRTH, event, too_old, -inf, _LONGEST_LIFE
    )


_OF_ONE = (
    *_in_a_life(DEATH, "died"),
    *_in_a_life("date of baptism", "been baptised"),
    *_in_a_life("reign start", "begun to reign"),
    *_in_a_life("reign end", "ceased to reign"),
    *_in_a_life("date of marriage", "married"),
    _Order("date of marriage", DEATH, "{0} would have married after dying"),
    _Order(BIRTH, "date of burial", "{0} would have been buried before being born"),
    _Order(DEATH, "date of burial", "{0} would have been buried before dying"),
    _Order("date of baptism", DEATH, "{0} would have been baptised after dying"),
    _Order("reign start", DEATH, "{0} would have begun to reign after dying"),
    _Order("reign end", DEATH, "{0} would have reigned on after dying"),
    _Order("reign start", "reign end", "the reign of {0} would have ended before it began"),
    _Order("start time", "end time", "{0} would have ended before it began"),
    _Order("inception", "dissolved", "{0} would have been dissolved before it was founded"),
    _Order("date of opening", "date of closure", "{0} would have closed before it opened"),
)


def _as_parent(oldest: int, months_dead: int) -> tuple[_Order, ...]:
    return (
        _Order(BIRTH, BIRTH, "{0} would have been a child, or not yet born, at the birth of {1}", 10),
        _Order(BIRTH, BIRTH, f"{{0}} would have been over {oldest} at the birth of {{1}}", -inf, oldest),
        _Order(BIRTH, DEATH, "{0} would have been a child, or not yet born, at the death of {1}", 10),
        _Order(DEATH, BIRTH, "{0} would have died too long before the birth of {1}", -inf, months_dead / 12),
    )


_AS_MAKER = tuple(
    _Order(BIRTH, event, "{1} would be older than {0}, who is said to have made it")
    for event in ("publication date", "inception", "date of completion")
)
_AS_BUILDER = (*_AS_MAKER, _Order(DEATH, "inception", "{0} would have been long dead when {1} was begun", -inf, 50))
_MET = (
    _Order(BIRTH, DEATH, "{1} would have died before {0} was born"),
    _Order(DEATH, BIRTH, "{0} would have died before {1} was born", -inf, 0),
)
# The first date is that of the predicate's object, and the second that of its subject.
_OF_TWO: dict[str, Sequence[_Order]] = {
    "father": _as_parent(100, 10),
    "parent": _as_parent(100, 10),
    "child": _as_parent(100, 10),  # the other way round
    "mother": _as_parent(70, 0),
    "spouse": _MET,
    "student of": _MET,
    "killed by": (*_MET, _Order(DEATH, DEATH, "{0} would have been long dead at the killing of {1}", -inf, 1)),
    **dict.fromkeys(("author", "composer", "creator", "director"), _AS_MAKER),  # whose works may come out long after
    **dict.fromkeys(("architect", "founded by"), _AS_BUILDER),
}
_PARENTS = ("father", "mother", "parent")
_OF_THE_LIVING = ("position held", "spouse", "educated at", "employer", "member of", "military rank", "residence")
_EVENTS = {event for order in (*_OF_ONE, *_AS_MAKER) for event in order[:2]}


@check(*_EVENTS, *_OF_THE_LIVING, AGE, backwards=_OF_TWO)
def chronology(tested: Assertion, known: Known) -> Iterator[Objection]:
    if tested.predicate in _EVENTS and tested.date:
        for order in _OF_ONE:
            yield from _against(order, tested, tested.entity, tested.entity, known)
    for link, orders in _links(tested, known):
        elder, younger = (link.entity, link.object_entity)[:: 1 if link.predicate == "child" else -1]
        for order in orders if elder != younger else ():
            yield from _against(order, tested, elder, younger, known, link)
    for predicate in _PARENTS if tested.predicate in _PARENTS else ():
        for other in (
            each for each in known.about(tested.object_entity, predicate) if each.object_entity == tested.entity
        ):
            yield Objection(f"{tested.subject} and {tested.value} would each be the other's parent", [other])
    yield from _periods(tested, known)
    yield from _age(tested, known)


def _links(tested: Assertion, known: Known) -> Iterator[tuple[Assertion, Sequence[_Order]]]:
    for predicate, orders in _OF_TWO.items():
        if tested.predicate == predicate:
            yield tested, orders
        elif any(tested.predicate in order[:2] for order in orders):
            links = (*known.about(tested.entity, predicate), *known.naming(tested.entity, predicate))
            yield from ((link, orders) for link in links)


def _dates(entity: str | None, event: str, tested: Assertion, known: Known) -> Sequence[Assertion]:
    """One with a period is passed over, since it may be that of one reign among several."""
    dated = [tested] if (entity, event) == (tested.entity, tested.predicate) else known.about(entity, event)
    return sorted((each for each in dated if each.date and not each.period), key=_vagueness)[:1]


def _vagueness(dated: Assertion) -> int:
    return dated.date.last - dated.date.first if dated.date else 0


def _against(
    order: _Order, tested: Assertion, one: str | None, other: str | None, known: Known, link: Assertion | None = None
) -> Iterator[Objection]:
    if link is tested or (tested.entity, tested.predicate) in ((one, order.first), (other, order.then)):
        for first in _dates(one, order.first, tested, known):
            for then in _dates(other, order.then, tested, known):
                if first.date and then.date and _is_out_of_order(first.date, then.date, order.least, order.most):
                    grounds = [each for each in (link, first, then) if each and each is not tested]
                    yield Objection(order.why.format(first.subject, then.subject), grounds)


def _periods(tested: Assertion, known: Known) -> Iterator[Objection]:
    """Nobody takes up an office, or the like, outside their life. A term may be recorded as running past a death."""
    if tested.predicate in (BIRTH, DEATH):
        pairs = [(tested, term) for predicate in _OF_THE_LIVING for term in known.about(tested.entity, predicate)]
    elif tested.predicate in _OF_THE_LIVING and tested.period:
        pairs = [(dated, tested) for event in (BIRTH, DEATH) for dated in _dates(tested.entity, event, tested, known)]
    else:
        return
    for dated, term in pairs:
        start, end = (term.period.start, term.period.end) if term.period else (None, None)
        first, then = (dated.date, start or end) if dated.predicate == BIRTH else (start, dated.date)
        if first and then and _is_out_of_order(first, then):
            when = "before the birth" if dated.predicate == BIRTH else "after the death"
            yield Objection(f'"{term.label}" would begin {when} of {term.subject}', [dated if term is tested else term])


def _age(tested: Assertion, known: Known) -> Iterator[Objection]:
    """A year either way is allowed, since many count the year that has begun."""
    if tested.predicate not in (BIRTH, DEATH, AGE):
        return
    ages = [tested] if tested.predicate == AGE else known.about(tested.entity, AGE)[:1]
    for age in ages:
        for born in _dates(tested.entity, BIRTH, tested, known):
            for died in _dates(tested.entity, DEATH, tested, known):
                if born.date and died.date and age.amount and age.amount.dimension in ("", "second"):
                    unit = _SECONDS_A_YEAR if age.amount.dimension else 1
                    least, most = float(age.amount.low) / unit, float(age.amount.high) / unit
                    if _is_out_of_order(born.date, died.date, least - 1, most + 2):
                        lived = round((sum(died.date) - sum(born.date)) / 2 / _YEAR)
                        why = f"{age.subject} would have lived for about {lived} years, and not {age.value}"
                        yield Objection(why, [each for each in (age, born, died) if each is not tested])
