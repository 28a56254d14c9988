"""A statement as a few numbers, which are enough to rule out most pairs that differ in a date, a number or a name."""

from typing import NamedTuple

from orchestrator.identify.names import name_form
from orchestrator.match.intervals import finite
from orchestrator.match.sentences.lexicon import EXPLANATIONS, stem
from orchestrator.match.sentences.parts import Parts
from orchestrator.match.sentences.statements import Statement
from orchestrator.text import words
from orchestrator.values.dates.spans import year_of
from orchestrator.values.periods import period_bounds

_EVER_SINCE, _FOREVER = finite(period_bounds(None))


class Traits(NamedTuple):
    """All are whole numbers. The defaults rule nothing out."""

    valid_from: int = _EVER_SINCE
    valid_to: int = _FOREVER
    # As its words alone have it:
    pattern: int = 0  # a hash of its home and frame, unless it is vague
    amounts: int = 0  # a hash
    first: int = _EVER_SINCE
    last: int = _FOREVER
    is_loose: int = False  # other amounts on the same date may be no conflict
    is_decided: int = False  # another date is a conflict or another occasion, and never a perspective
    # As it is taken apart for the models, if it has one date and does not claim to be the only one:
    day_from: int = _EVER_SINCE
    day_to: int = _FOREVER
    year: int = 0
    recurs: int = False
    may_recur: int = False
    # If its last name is just one more party, of whom there could be many. All are hashes:
    form: int = 0  # all of it but that name and its values
    party_head: int = 0
    party_first: int = 0
    values: int = 0
    values_as_spelled: int = 0
    statement: int = 0  # a hash of its id, which its spellings share
    # These only rank the pairs that are left:
    is_dated: int = False
    first_year: int = 0
    ends: int = 0  # of an edge: a hash of both, whichever way it points


def traits_of(statement: Statement, parts: Parts) -> Traits:
    found = _of_words(statement) | {"statement": hash(statement.id)}
    if dated := next(filter(None, [*(value.reading.span for value in parts.values), statement.dates]), None):
        found |= {"is_dated": True, "first_year": year_of(finite(dated)[0])}
    if statement.ends:
        found["ends"] = hash(frozenset(map(name_form, statement.ends)))
    if not (statement.is_triple or statement.exclusive):
        found |= _of_date(parts) | _of_party(parts)
    return Traits(*finite(period_bounds(statement.period)), **found)


def _of_words(statement: Statement) -> dict[str, int]:
    if not (wording := statement.reading.wording) or wording.vague:
        return {}
    first, last = finite(statement.reading.span or period_bounds(None))
    return {
        "pattern": hash((statement.home, wording.frame)),
        "amounts": hash(wording.quantities),
        "first": first,
        "last": last,
        "is_loose": wording.denied or wording.rounded,
        "is_decided": wording.repeatable or wording.once_only,
    }


def _of_date(parts: Parts) -> dict[str, int]:
    dates = [value.reading for value in parts.values if value.reading.kind == "date"]
    if len(dates) != 1 or not dates[0].span or dates[0].clock:
        return {}
    first, last = finite(dates[0].span)
    recurrence = {"recurs": parts.event.repeatable, "may_recur": not parts.event.once_only}
    return {"day_from": first, "day_to": last, "year": year_of(first), **recurrence}


def _of_party(parts: Parts) -> dict[str, int]:
    if len(parts.names) < 2:
        return {}
    *others, party = parts.names
    before, after = words(parts.text[: party.start]), words(parts.text[party.end :])
    stands_apart = (
        words(parts.text) == [*before, *party.words, *after]
        and set(party.words).isdisjoint(before + after)
        and not any(map(party.is_one_with, others))
    )
    explains = not EXPLANATIONS.isdisjoint(map(stem, words(parts.text)))
    if not stands_apart or explains or parts.has_room_for_one(party):
        return {}
    blanked = parts.rewritten([(party, "\0"), *((value, f"\0{value.reading.kind}\0") for value in parts.values)])
    return {
        "form": hash((blanked, *((name.words, name.ends_plainly) for name in others))),
        "party_head": hash(party.head),
        "party_first": hash(party.handles[0]),
        "values": hash(frozenset((value.reading.kind, value.reading.key) for value in parts.values)),
        "values_as_spelled": hash(tuple(map(parts.at, parts.values))),
    }
