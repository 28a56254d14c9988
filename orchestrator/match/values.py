"""Reads the object of a triple as a value of its kind, and compares two values."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection
from decimal import Decimal
from functools import lru_cache

from orchestrator.match.dates import parse_date, year_of, years
from orchestrator.match.people import finer_names, read_name, read_names, relate_names
from orchestrator.match.style import Style
from orchestrator.schema.config import Kind
from orchestrator.schema.reading import Reading
from orchestrator.schema.topic import Relation
from orchestrator.text import clip, fold, tidy

_NO_VALUE = frozenset({"", "-", "--", "n/a", "#n/a", "n.a.", "n.d.", "not available", "not known", "null", "unknown"})
_NUMBER = re.compile(r"[+-]?(?:[1-9]\d{0,2}(?:,\d{3}){1,10}|0|[1-9]\d{0,30})(?:\.\d{1,30})?")


def is_no_value(text: str) -> bool:
    return fold(text).strip("?()[] ") in _NO_VALUE


def _date(text: str, approximate_years: int) -> Reading | None:
    span = parse_date(text, approximate_years)
    if span is None:
        return None
    year = year_of(span.first)
    # A year shares its key with the bare number, so that `14` and `AD 14` meet with no kind declared.
    key = str(year) if year > 0 and span == years(year, year) else f"days {span.first} {span.last}"
    return Reading(kind="date", key=key, span=span)


def _number(text: str, _: int) -> Reading | None:
    if not _NUMBER.fullmatch(text := tidy(text)):
        return None
    key = f"{Decimal(text.replace(',', '')):f}"
    key = key.rstrip("0").rstrip(".") if "." in key else key
    could_be_year = key.isdecimal() and 1 <= int(key) <= 9999
    return Reading(kind="number", key=key, span=years(int(key), int(key)) if could_be_year else None)


def _text(text: str, _: int) -> Reading | None:
    return Reading(kind="text", key="text " + fold(text).removesuffix("."))


# What to try for each kind, in order. None is a predicate that declares no kind.
_READERS: dict[Kind | None, tuple[Callable[[str, int], Reading | None], ...]] = {
    None: (_number, _date, _text),
    "date": (_date,),
    "time": (_text,),
    "number": (_number,),
    "name": (lambda text, _: read_name(text),),
    "names": (lambda text, _: read_names(text),),
    "id": (_text,),
    "text": (_text,),
}


@lru_cache(maxsize=16384)
def read_value(text: str, kind: Kind | None, style: Style) -> Reading:
    for reader in _READERS[kind]:
        if reading := reader(text, style.approximate_years):
            return reading
    return Reading(kind="unreadable", key="text " + fold(text))


def relate_values(a: Reading, b: Reading) -> Relation:
    """How two values bear on each other where only one can hold."""
    if a.key == b.key:
        return Relation.DUPLICATE
    if a.kind == b.kind == "names":
        return relate_names(a, b)
    if a.span and b.span:
        if a.span.contains(b.span) or b.span.contains(a.span):
            return Relation.REFINES
        return Relation.PERSPECTIVE if a.span.meets(b.span) else Relation.CONFLICT
    if a.key.startswith(f"{b.key}, ") or b.key.startswith(f"{a.key}, "):  # "Rome" and "Rome, Italy"
        return Relation.PERSPECTIVE
    # Values that cannot be compared may both be true.
    return Relation.CONFLICT if a.kind == b.kind != "unreadable" else Relation.PERSPECTIVE


def finer_values(readings: Collection[Reading]) -> dict[str, list[str]]:
    """For the key of each reading, the keys of those that say the same more exactly. Not every pair is compared."""
    finer = finer_names([reading for reading in readings if reading.kind == "names"])
    dated = sorted((reading.span, reading.key) for reading in readings if reading.span)
    starts = [span.first for span, _ in dated]
    for span, key in dated:
        nearby = dated[bisect_left(starts, span.first) : bisect_right(starts, span.last)]
        finer[key] = [inner for other, inner in nearby if span.contains(other) and inner != key]
    return finer


def value_warning(text: str, kind: Kind | None, style: Style) -> str | None:
    if read_value(text, kind, style).kind != "unreadable":
        return None
    return f'"{clip(text, 60)}" cannot be read as a {kind}: it is kept, and pushes nothing out'
