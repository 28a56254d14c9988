"""Reads the object of a triple as a value of its kind, and compares two values."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import lru_cache

from orchestrator.schema.config import Kind
from orchestrator.schema.links import Relation
from orchestrator.schema.reading import Reading
from orchestrator.text import clip, fold
from orchestrator.values.axes import nearby
from orchestrator.values.clutter import CODE_LABEL, LONGEST_VALUE, unmarked
from orchestrator.values.dates.reading import (
    could_be_count,
    date_trouble,
    detect_date,
    has_open_order,
    is_ambiguous,
    read_date,
)
from orchestrator.values.identifiers import detect_identifier, read_identifier
from orchestrator.values.names.reading import read_name, read_names, relate_names
from orchestrator.values.names.undeclared import detect_names, finer_persons, relate_to_words
from orchestrator.values.numbers.amounts import amount_of, amount_refines, amounts_conflict, are_amounts
from orchestrator.values.numbers.reading import read_number
from orchestrator.values.numbers.words import in_figures
from orchestrator.values.style import Style
from orchestrator.values.texts import detect_text, may_be_one_text, read_text
from orchestrator.values.times.clocks import clock_refines, clocks_conflict
from orchestrator.values.times.reading import read_moment, read_time

_MORE_THAN_WORDS = re.compile(r"\d|noon|midday|midnight", re.IGNORECASE)
_GATE_OR_FLIGHT = re.compile(r"(?i:ca?)[ -]?\d\d?|C[ -]?\d{3}|CA[ -]?\d{3,4}")  # and not `circa`
_CAPITALISED = re.compile(r"(?!Hundred|Thousand|[MB]illion)[A-Z][a-z]")
_SPOKEN_DATE = re.compile(r"[年년]|\b(?:century|bce?|ad|ce)\b", re.IGNORECASE)
_LEADING_ZERO = re.compile(r"0\d+")


def _detect(text: str, style: Style) -> Reading | None:
    """None for a date that could be two."""
    text = CODE_LABEL.sub("", text)
    if identifier := detect_identifier(text):
        return identifier
    if len(text) > LONGEST_VALUE or _LEADING_ZERO.fullmatch(text):
        return detect_names(text) or read_text(text)
    if not _MORE_THAN_WORDS.search(text):
        return _in_words(text, style) or detect_names(text) or read_text(text)
    if _GATE_OR_FLIGHT.fullmatch(text):
        return detect_text(text)
    if moment := read_moment(text, style):
        return moment
    date = detect_date(text, style)
    if date and not could_be_count(text):
        return date
    if not date and is_ambiguous(text, style):
        return None
    return read_number(text, style, declared=False) or date or detect_text(text)


def _in_words(text: str, style: Style) -> Reading | None:
    """A number or a date with no digit in it. `Three Kings` and `one way` are neither."""
    figures = in_figures(text)
    if figures == text or _CAPITALISED.search(figures, 1):
        return None
    if _SPOKEN_DATE.search(figures) and (date := detect_date(figures, style)):
        return date
    number = read_number(figures, style, declared=False)
    return None if number and number.key.startswith("text ") and not number.key.endswith("s") else number


# None is a predicate that declares no kind.
_READERS: dict[Kind | None, Callable[[str, Style], Reading | None]] = {
    None: _detect,
    "date": read_date,
    "time": read_time,
    "number": read_number,
    "name": lambda text, _: read_name(text),
    "names": lambda text, _: read_names(text),
    "id": lambda text, _: read_identifier(text),
    "text": lambda text, _: read_text(text),
    "place": lambda text, _: read_text(text),
}


@lru_cache(maxsize=16384)
def read_value(text: str, kind: Kind | None, style: Style) -> Reading:
    too_long = kind in ("time", "number") and len(text) > LONGEST_VALUE
    if kind == "names":
        text = "; ".join(text.splitlines())
    reading = None if too_long else _READERS[kind](unmarked(text), style)
    return reading or Reading(kind="unreadable", key="text " + fold(text))


def relate_values(a: Reading, b: Reading) -> Relation:
    """How two values bear on each other where only one can hold."""
    if a.key == b.key:
        return Relation.DUPLICATE
    if a.kind == b.kind == "names":
        return relate_names(a, b)
    if {a.kind, b.kind} == {"names", "text"}:
        return relate_to_words(a, b) if a.kind == "names" else relate_to_words(b, a)
    if _refines(a, b) or _refines(b, a):
        return Relation.REFINES
    return Relation.CONFLICT if _conflict(a, b) else Relation.PERSPECTIVE


def _refines(fine: Reading, coarse: Reading) -> bool:
    if are_amounts(fine, coarse):
        return amount_refines(amount_of(fine), amount_of(coarse))
    if coarse.clock:
        return fine.clock is not None and clock_refines(fine.clock, coarse.clock)
    if fine.span and coarse.span:
        return coarse.span.contains(fine.span)
    return fine.core == coarse.key or coarse.key in fine.inside


def _conflict(a: Reading, b: Reading) -> bool:
    """Of values where neither refines the other. Those that cannot be compared may both be true."""
    if are_amounts(a, b):
        return amounts_conflict(amount_of(a), amount_of(b))
    if a.clock and b.clock:
        return clocks_conflict(a.clock, b.clock)
    if a.span and b.span:
        return not a.span.meets(b.span)
    one, other = a.core or a.key, b.core or b.key
    if a.kind == b.kind == "text":
        return not may_be_one_text(one, other)
    return one != other and a.kind == b.kind != "unreadable"


def finer_values(readings: Collection[Reading]) -> dict[str, list[str]]:
    """For the key of each reading, the keys of those that say the same more exactly. Not every pair is compared."""
    finer = defaultdict(list, finer_persons(readings))
    for fine, coarse in nearby([reading for reading in readings if reading.kind != "names"]):
        if _refines(fine, coarse):
            finer[coarse.key].append(fine.key)
    return dict(finer)


def is_finer(fine: Reading, coarse: Reading) -> bool:
    return fine.key in finer_values([fine, coarse]).get(coarse.key, ())


def value_warning(text: str, reading: Reading, kind: Kind | None, style: Style) -> str | None:
    if kind is None and reading.clock and has_open_order(unmarked(text), style):
        return f"{date_trouble(unmarked(text), style)}: only the time beside it is compared"
    if reading.calendar == "year_zero_in_doubt":
        return (
            "a timestamp with a negative year is read as ISO 8601, in which -0043 is 44 BCE; "
            "if it is from Wikidata's JSON, in which -0044 is, add its precision, such as /11"
        )
    if reading.kind != "unreadable":
        return None
    cause = date_trouble(unmarked(text), style) if kind in (None, "date") else None
    noun = {"id": "an identifier", "names": "a list of names"}.get(kind or "", f"a {kind}")
    cause = cause or f'"{clip(text, 60)}" cannot be read as {noun}'
    return f"{cause}: it is kept, and pushes nothing out"
