"""Reads a time of day, alone or with its date."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from orchestrator.schema.reading import Clock, Reading, Span
from orchestrator.text import fold
from orchestrator.values.clutter import ABOUT, WEEKDAY, without_remarks
from orchestrator.values.dates.reading import read_span
from orchestrator.values.dates.spans import MONTH, calendar_day
from orchestrator.values.style import Style
from orchestrator.values.times.clocks import DAY, HALF, find_clocks
from orchestrator.values.times.zones import ZONE, read_zone

_APPROXIMATE_SECONDS = 15 * 60

_BELONGS = re.compile(rf"{HALF}|(?![+-])(?:{ZONE})")  # `(+00:30)` is a delay
# These are times only where a time is declared: 1430, 0930 hrs, 14.30, 14h.
_TERSE = re.compile(
    rf"(?:(\d\d|[1-9](?=\.|\d\d ?{HALF}))\.?(\d\d)|(\d\d?) ?(?:h|uhr))( ?(?:h|hrs|hours|{HALF}|{ZONE}))?"
)
_OPENING_HOUR = re.compile(rf"^((?:from |between )?\d\d?(?::\d\d)?)(?=(?: ?- ?| to | and )\d\d?(?::\d\d)? ?({HALF}))")
_JOINT = re.compile(r" ?- ?| (?:to|and|until) ")
_ABOUT = re.compile(rf"(?<!\w){ABOUT}(?![a-z])|\?$")
_BOUND = re.compile(r"\b(?:before|after|by|until|till|since|not|or|past|to)\b|[<>]")
_FILLER = re.compile(rf"{WEEKDAY}|\b(?:at|on|from|between|local(?: time)?)\b|(?<=\d)t\b")
_SOME_DAY = re.compile(rf"\d\d?([/.-])\d\d?(?:\1\d{{2,4}})?|{MONTH} ?\d\d?|\d\d?[ -]?{MONTH}(?:-\d\d)?")


def read_time(text: str, _: Style) -> Reading | None:
    """Where a time is declared, a date or a word such as `delayed` beside it is clutter."""
    text = _bare(text)
    if terse := _TERSE.fullmatch(text):
        text = f"{terse[1] or terse[3]}:{terse[2] or '00'}{terse[4] or ''}"
    found = _take_clock(text)
    return _reading(found[0]) if found and not _BOUND.search(found[1]) else None


def read_moment(text: str, style: Style) -> Reading | None:
    """Where no kind is declared, a date beside the time is part of the value, and nothing else may be there."""
    found = _take_clock(_bare(text))
    if found is None:
        return None
    clock, beside = found[0], " ".join(_FILLER.sub(" ", found[1]).split()).strip(",;-@ ")
    if not beside:
        return _reading(clock)
    span = read_span(beside, style)
    if span and span.first == span.last:
        if clock.first == 0 and not clock.zone and re.search(r"\d[t ]00:00", fold(text)):
            return None  # how databases and spreadsheets write a plain date
        return _reading(clock.model_copy(update={"day": _ordinal(span)}), span)
    return _reading(clock.model_copy(update={"day": beside})) if _SOME_DAY.fullmatch(beside) else None


def times_in(text: str, _: Style) -> Iterator[tuple[tuple[int, int], Reading]]:
    """Each time of day in tidy prose, with its place."""
    lowered = "".join(letter.lower()[0] for letter in text)  # letter for letter, to keep the places
    return ((found.span(), _reading(clock)) for found, clock in find_clocks(lowered) if clock)


def _bare(text: str) -> str:
    return without_remarks(fold(text), _BELONGS.fullmatch)


def _take_clock(text: str) -> tuple[Clock, str] | None:
    """The one time or range of times in the text, and the rest of the text."""
    opened = _OPENING_HOUR.sub(r"\1 \2", text)
    found = list(find_clocks(opened))
    if not 1 <= len(found) <= 2:
        return None
    (opening, start), (closing, end) = found[0], found[-1]
    if start is None or end is None:
        return None
    first, last = start.first, end.last
    if len(found) == 2:
        if not _JOINT.fullmatch(opened[opening.end() : closing.start()]):
            return None
        if first > last:  # "11-1 pm" starts in the morning, and "23:00-01:00" ends the next day
            first, last = (first, last + DAY) if opened == text else (first - DAY // 2, last)
    rest, doubts = _ABOUT.subn(" ", f"{opened[: opening.start()]} {opened[closing.end() :]}")
    if doubts:
        first, last = first - _APPROXIMATE_SECONDS, last + _APPROXIMATE_SECONDS
    zone = start.zone if end.zone is None else end.zone
    if zone is None and (late := re.search(rf" (?=[a-z]{{3}})({ZONE})", rest)):  # Fri Dec 2 06:55:00 2011 EST
        zone, rest = read_zone(late[1]), rest.replace(late[0], " ")
    return start.model_copy(update={"first": first, "last": last, "zone": zone}), rest


def _ordinal(day: Span) -> int | str:
    with suppress(ValueError):  # a year BCE, or a Julian leap day
        return date(*calendar_day(day.first)).toordinal()
    return f"day {day.first}"


def _reading(clock: Clock, span: Span | None = None) -> Reading:
    """Times in known zones share a key if they are the same instant."""
    start = clock.first - (clock.zone if isinstance(clock.zone, int) else 0)
    day = clock.day + start // DAY if isinstance(clock.day, int) else clock.day
    zone = "utc" if isinstance(clock.zone, int) else clock.zone
    parts = ("seconds", start % DAY, start % DAY + clock.last - clock.first, zone, day and f"on {day}")
    return Reading(kind="time", key=" ".join(str(part) for part in parts if part is not None), span=span, clock=clock)
