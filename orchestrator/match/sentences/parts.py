"""Takes a sentence apart: the values and names, which code compares, and the rest, which a model does."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from orchestrator.match.reader import SentenceReader
from orchestrator.match.sentences.lexicon import (
    BEFORE_QUANTITY,
    BOUNDS,
    GRAMMAR,
    HEDGES,
    NUMBER_WORDS,
    ONE_OF_A_KIND,
    OPENERS,
    VAGUE,
    life_events,
    stem,
)
from orchestrator.match.sentences.names import Name, name_of, names_in
from orchestrator.match.sentences.statements import Statement
from orchestrator.match.sentences.wording import read_sentence
from orchestrator.schema.reading import Reading
from orchestrator.schema.wording import Wording
from orchestrator.text import words
from orchestrator.values.dates.spans import dates_in
from orchestrator.values.kinds import read_value
from orchestrator.values.numbers.in_prose import quantities_in
from orchestrator.values.style import Style
from orchestrator.values.times.reading import times_in

_DENIALS = {
    r"\b(?:cannot|can't)\b": "can",
    r"\bwon't\b": "will",
    r"n't\b| (?:not(?! only)|never|no longer)\b": "",
    r"^it is (?:false|untrue|a myth) that ": "",
    r"\bwithout\b": "with",
    r"\b(?:nobody|no one)\b": "someone",
    r"\bnothing\b": "something",
    r"\bnone\b|\bno(?= [^\W\d]+s\b)": "some",
    r"\bno(?= [^\W\d])(?! more| less| fewer)": "a",
}
_DENIAL = re.compile("|".join(f"({pattern})" for pattern in _DENIALS), re.IGNORECASE)
_NUMBER_WORD = re.compile(rf"(?<!-)\b(?:{'|'.join(NUMBER_WORDS)})\b(?!-| hundred| thousand| million)")
_ONE_PLACE = re.compile(r"\b(?:born|died|buried|killed|murdered|assassinated|signed|was fought) (?:in|at) (?:the )?$")
_DATE_LEAD = re.compile(r"\b(?:in|on|during)(?: the year)? $", re.IGNORECASE)


class Value(NamedTuple):
    start: int
    end: int
    reading: Reading
    is_bound: bool = False  # "before 44 BCE", "about 10"


@dataclass(frozen=True)
class Parts:
    text: str
    values: tuple[Value, ...]
    names: tuple[Name, ...]

    def at(self, place: Value | Name) -> str:
        return self.text[place.start : place.end]

    def rewritten(self, changes: Iterable[tuple[Value | Name, str]]) -> str:
        text = self.text
        for place, new in sorted(changes, key=lambda change: -change[0].start):
            text = text[: place.start] + new + text[place.end :]
        return text

    @cached_property
    def words(self) -> list[str]:
        return words(self.rewritten((value, " ") for value in self.values))

    @cached_property
    def _ordinary_words(self) -> set[str]:
        return set(self.words).difference(*(name.words for name in self.names))

    @cached_property
    def _handles(self) -> set[str]:
        return {handle for name in self.names for handle in name.handles}

    def lacks(self, name: Name) -> bool:
        """It may have a name as ordinary words, as `siege` for `Siege`."""
        has_it = not self._handles.isdisjoint(name.handles) and any(map(name.is_one_with, self.names))
        return not has_it and not self._ordinary_words.issuperset(name.words)

    @cached_property
    def stems(self) -> list[str]:
        """Of the words that carry meaning."""
        plain = words(affirm(self.rewritten((value, " ") for value in self.values)))
        return [stem(word) for word in plain if word not in GRAMMAR]

    @cached_property
    def is_denial(self) -> bool:
        return len(_DENIAL.findall(self.text)) % 2 == 1

    @cached_property
    def gist(self) -> str:
        """What it is about: without its dates and denials, on which the sentences that matter most will differ."""
        dates = (value for value in self.values if value.reading.kind == "date" and not value.is_bound)
        spans = (
            date._replace(start=lead.start()) if (lead := _DATE_LEAD.search(self.text, 0, date.start)) else date
            for date in dates
        )
        return " ".join(affirm(self.rewritten((span, "") for span in spans)).split()).strip(" ,")

    @cached_property
    def life_events(self) -> set[str]:
        return life_events(self.text)

    @property
    def bare_subject(self) -> str | None:
        """An ordinary word that serves as a name does, as in "Penicillin was discovered"."""
        opening = words(self.text[:40])[:1]
        return stem(opening[0]) if opening and opening[0] not in OPENERS and opening == self.words[:1] else None

    @property
    def is_hedged(self) -> bool:
        return not HEDGES.isdisjoint(self.words) or (self.text.endswith("?") and not self.text[-2:-1].isdigit())

    def has_room_for_one(self, name: Name) -> bool:
        """Whether no other name could stand in its place and be true as well. A father may have many children."""
        before, after = self.text[: name.start], self.text[name.end :]
        is_owner = before.endswith((" of ", " of the ")) or after.startswith("'s")
        may_have_moved = "capital" in self.words and "is" not in self.words
        return bool(_ONE_PLACE.search(before)) or not (
            is_owner or may_have_moved or ONE_OF_A_KIND.isdisjoint(self.stems)
        )

    def word_before(self, place: Value | Name) -> str:
        return ["", *(word for word in words(self.text[: place.start]) if word != "the")][-1]

    @cached_property
    def event(self) -> Wording:
        """Tells whether it could have two dates."""
        wording = read_sentence(f"{self.gist} in 1900", None, 0).reading.wording
        assert wording
        return wording


def affirm(text: str) -> str:
    replacements = list(_DENIALS.values())
    return _DENIAL.sub(lambda found: replacements[(found.lastindex or 1) - 1], text)


@lru_cache(maxsize=16384)
def take_apart(text: str, style: Style, reader: SentenceReader) -> Parts:
    values = values_in(text, style)
    blanked = Parts(text, values, ()).rewritten((value, "#" * (value.end - value.start)) for value in values)
    return Parts(text, values, tuple(names_in(blanked, reader.is_common)))


def parts_of(statement: Statement, style: Style, reader: SentenceReader) -> Parts:
    """A triple's subject and value are known, and need no finding."""
    text, start = statement.text, statement.object_at
    if start is None:
        return take_apart(text, style, reader)
    subject = name_of(statement.subject or "")
    if statement.reading.kind in ("date", "time", "number"):
        return Parts(text, (Value(start, len(text), statement.reading),), (subject,))
    found = take_apart(text, style, reader)
    names = [name for name in found.names if name.start >= start]
    return Parts(text, tuple(value for value in found.values if value.start >= start), (subject, *names))


@lru_cache(maxsize=4096)
def values_in(text: str, style: Style) -> tuple[Value, ...]:
    values: list[Value] = []
    for start, end, reading in _candidates(text, style, values):
        if all(end <= value.start or value.end <= start for value in values):
            before = set(words(text[max(0, start - 30) : start])[-2:])
            is_bound = bool(before & (BOUNDS | VAGUE)) or text.startswith(("?", " (?)"), end)
            values.append(Value(start, end, reading, is_bound))
    return tuple(sorted(values, key=lambda value: value.start))


def _candidates(text: str, style: Style, taken: Sequence[Value]) -> Iterator[tuple[int, int, Reading]]:
    """The likelier reading of a place comes first. `taken` grows as the caller accepts them."""
    lower = "".join(small if len(small := letter.lower()) == 1 else letter for letter in text)
    for found, _ in dates_in(lower, style.approximate_years):
        if (reading := read_value(found[0].replace(" ,", ","), "date", style)).kind == "date":
            # The full stop after "44 BC" ends the sentence; that of "44 B.C." belongs to the date.
            yield found.start(), found.end() - (found[0].endswith(("bc.", "ce.", "ad."))), reading
    for (start, end), reading in times_in(text, style):
        yield start, end, reading
    digits = (digit.start() for digit in re.finditer(r"\d", text))
    has_spare_digits = any(not any(value.start <= at < value.end for value in taken) for at in digits)
    for (start, end), reading in quantities_in(text, style) if has_spare_digits else ():  # which are slow to read
        if _is_amount(text, start, end):
            yield start, end, reading
    for found in _NUMBER_WORD.finditer(lower):
        if found.start() == 0 or text[found.start()].islower():
            yield *found.span(), read_value(str(NUMBER_WORDS[found[0]]), "number", style)


def _is_amount(text: str, start: int, end: int) -> bool:
    """As against a label, such as `lemma 3`."""
    before = re.search(r"([^\W_]+)[ -]$", text[max(0, start - 40) : start])
    if before is None or not re.fullmatch(r"\d+(?:\.\d+)*", text[start:end]):
        return True
    word = before[1].lower()
    return word in BEFORE_QUANTITY or word in GRAMMAR or word in BOUNDS or (word.endswith("ed") and before[1].islower())
