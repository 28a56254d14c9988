"""Says, for a debate's synthesis, how one position departs from a rival.

The facts of `differences` are part of a case's id, so rewording them would have every stored debate held again.
"""

import re
from calendar import monthrange
from datetime import date

from rapidfuzz import fuzz

from orchestrator.debate.differences import difference
from orchestrator.match.relations import name_difference
from orchestrator.schema.reading import Span
from orchestrator.schema.topic import Position
from orchestrator.text import count, fold, listing
from orchestrator.values.dates.spans import calendar_day, year_of
from orchestrator.values.names.person import full_words, is_initial, may_be, name_words, person_of

_MOST_PERSONS = 30
_MISSPELT_FROM = 80  # likeness of two names, out of 100


def contrast(position: Position, rival: Position, *, rival_leads: bool) -> str:
    """A sentence on `position`, which conflicts with `rival`."""
    mine, theirs = position.reading, rival.reading
    other = "the leader" if rival_leads else f'"{rival.label}"'
    if mine.wording or theirs.wording:
        return f"It conflicts with {other}: {name_difference(position, rival)}."
    if mine.names and theirs.names and (changes := _of_names(position, rival)):
        return f"Against {other}, it {listing(changes)}."
    if "date" in (mine.kind, theirs.kind) and mine.span and theirs.span and not mine.span.meets(theirs.span):
        side = "earlier" if mine.span < theirs.span else "later"
        return f'It is {_interval(*sorted((mine.span, theirs.span)))} {side} than "{rival.label}".'
    return difference(position, rival)


def _interval(earlier: Span, later: Span) -> str:
    """Between their nearest ends. Two whole years are counted in years, since their ends may touch."""
    start, end = calendar_day(earlier.last), calendar_day(later.first)
    months = 12 * (end[0] - start[0]) + end[1] - start[1]
    is_year = [calendar_day(s.first)[1:] == (1, 1) and calendar_day(s.last)[1:] == (12, 31) for s in (earlier, later)]
    is_day = [span.first == span.last for span in (earlier, later)]
    if all(is_year) or months > 18 or (all(is_day) and start[1:] == end[1:]):
        is_range = any(year_of(span.first) != year_of(span.last) for span in (earlier, later))
        return "at least " * is_range + count(end[0] - start[0], "year")
    days = (_date(end, start[0]) - _date(start, start[0])).days
    if all(is_day):
        return count(days, "day")
    return f"as little as {count(days, 'day')}" if days < 62 else f"at least {count(days // 31, 'month')}"


def _date(day: tuple[int, int, int], base: int) -> date:
    """In a year that Python can hold, with the same leap days."""
    year = 2000 + base % 4 + day[0] - base
    return date(year, day[1], min(day[2], monthrange(year, day[1])[1]))


def _of_names(position: Position, rival: Position) -> list[str]:
    if max(len(position.reading.names), len(rival.reading.names)) > _MOST_PERSONS:
        return []
    added, lacked = _unmatched(position, rival), _unmatched(rival, position)
    if added is None or lacked is None:
        return []
    respelled = []
    for name in list(added):
        if meant := next((other for other in lacked if fuzz.ratio(fold(other), fold(name)) >= _MISSPELT_FROM), None):
            respelled.append(f"has {name} for {meant}")
            added.remove(name)
            lacked.remove(meant)
    return [
        *[f"leaves out {listing(lacked)}"] * bool(lacked),
        *[f"adds {listing(added)}"] * bool(added),
        *respelled,
    ]


def _unmatched(position: Position, other: Position) -> list[str] | None:
    """The persons whom the other lacks, as this one spells them. None if that cannot be told."""
    others = list(map(person_of, other.reading.names))
    letters = "".join(name_words(other.object or ""))  # a name is there even if it has run into the next
    spelled = {"".join(name_words(word)): word for word in re.findall(r"[\w'’]+", position.object or "")}
    names = []
    for person in map(person_of, position.reading.names):
        is_there = not person.marks and all(word in letters for word in full_words(person))
        if not is_there and not any(may_be(person, candidate) for candidate in others):
            parts = [*person.words, *" ".join(person.marks).split()]
            if not spelled.keys() >= set(parts):
                return None
            names.append(" ".join(spelled[word] + "." * is_initial(word) for word in person.words))
            names[-1] += "".join(f" {spelled[word]}" for word in parts[len(person.words) :])
    return names
