"""Settles what a passage says of a position. For a triple, values and words are enough."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from orchestrator.match.passages.by_words import bearing, denies
from orchestrator.match.sentences.lexicon import (
    BIRTH,
    DEATH,
    GRAMMAR,
    HEDGES,
    OPENERS,
    RELATIVE,
    SYNONYMS,
    life_events,
    stem,
)
from orchestrator.match.sentences.names import name_of, names_in, opens
from orchestrator.match.sentences.parts import values_in
from orchestrator.schema.links import Bearing, Relation
from orchestrator.schema.topic import Position
from orchestrator.sentence_breaks import sentences_of
from orchestrator.text import has_phrase, tidy, words
from orchestrator.values.kinds import finer_values, relate_values
from orchestrator.values.style import Style

_DECISIVE = ("states", "contradicts", "silent")
_TOO_GENERAL = frozenset(map(stem, ("date", "day", "number", "place", "time", "value", "year")))
_CLAUSE_END = re.compile(r"[;:]|,? (?:and|but|after|before|when|while|whereas|although|who|whose)\b(?! \d)")
_FLAT_DENIAL = re.compile(r"\b(?:did|was|is|were) ?(?:not|n't|never) (?!only|until|before)")


class _Clause(NamedTuple):
    text: str
    sentence: str
    is_about_another: bool


def weigh_bearings(passage: str, position: Position, by_model: Iterable[Bearing], style: Style) -> Bearing:
    """What words and values show, together with what a model found for each wording of the position."""
    plain = bearing(passage, position, style.approximate_years)
    if not position.reading.wording:
        plain = _on_triple(passage, position, plain, style)
    found = min(by_model, key=lambda read: (_DECISIVE.index(read.extent), read.model_dump_json()), default=None)
    if found is None or (plain.extent in ("states", "contradicts") and not position.reading.wording):
        return plain
    if found.extent != "silent":
        return found
    return _in_part(plain) if plain.extent == "states" else plain


def _in_part(found: Bearing) -> Bearing:
    return found.model_copy(update={"extent": "states_part"}) if found.sentence else found


def _on_triple(passage: str, position: Position, plain: Bearing, style: Style) -> Bearing:
    """`plain` has only looked for the value, whatever the passage says of it."""
    asked = {stem(word) for word in words(position.predicate or "") if word not in GRAMMAR} - _TOO_GENERAL
    event = {name for name, told in (("birth", BIRTH), ("death", DEATH)) if told & asked}
    cues = frozenset().union(*(alike for alike in SYNONYMS if alike & asked)) or asked
    found: dict[str, Bearing] = {}
    for clause in _clauses(passage, position):
        told = life_events(clause.text)
        is_on_point = bool(event & told) if event else not cues.isdisjoint(map(stem, words(clause.text)))
        if is_on_point and not clause.is_about_another and (said := _of_clause(clause.text, position, style)):
            found.setdefault(said.extent, said.model_copy(update={"sentence": clause.sentence}))
        is_beside_it = clause.is_about_another or (event and told and not is_on_point)
        if is_beside_it and bearing(clause.text, position, style.approximate_years).extent == "states":
            plain = _in_part(plain)
    if plain.extent == "states":
        return plain
    return found.get("states") or found.get("contradicts") or plain


def _clauses(passage: str, position: Position) -> Iterator[_Clause]:
    """A clause that opens with no name goes on about whoever the last one was about."""
    parties = [name_of(position.subject or ""), name_of(position.object or "")]
    spoken = set(words(f"{position.subject} {position.object}"))
    is_about_another = False
    for sentence in sentences_of(passage):
        for text in map(str.strip, _CLAUSE_END.split(tidy(sentence))):
            first = next(names_in(text, lambda word: word.lower() in OPENERS), None) if not text.islower() else None
            if first and opens(first, text) and not re.match(" (?:in|of|from) ", text[first.end :]):  # "Roads in Gaul"
                is_about_another = not (any(map(first.is_one_with, parties)) or spoken.issuperset(first.words))
            yield _Clause(text, sentence, is_about_another or (bool(RELATIVE.search(text)) and not _is_kin(position)))


def _is_kin(position: Position) -> bool:
    return bool(RELATIVE.search(f"his {position.predicate}"))


def _of_clause(clause: str, position: Position, style: Style) -> Bearing | None:
    """Of a clause that speaks of the subject, and of what the predicate names."""
    claimed = position.reading
    values = [value for value in values_in(clause, style) if not value.is_bound]
    kind = "date" if claimed.span and any(value.reading.kind == "date" for value in values) else claimed.kind
    values = [value for value in values if value.reading.kind == kind]
    same = {claimed.key, *finer_values([claimed, *(value.reading for value in values)]).get(claimed.key, ())}
    gives_it = any(value.reading.key in same for value in values) or has_phrase(clause, position.object or "")
    if gives_it and not denies(clause) and not has_phrase(clause, "whether"):
        return Bearing(extent="states")
    if not HEDGES.isdisjoint(words(clause.replace("May ", ""))):
        return None
    if denies(clause):
        is_denied = gives_it and _FLAT_DENIAL.search(clause)
        return Bearing(extent="contradicts", difference="it denies what the claim states") if is_denied else None
    at_odds = values and all(relate_values(value.reading, claimed) is Relation.CONFLICT for value in values)
    if at_odds and not gives_it and position.exclusive and not position.period:
        return Bearing(
            extent="contradicts", difference=f"it has {clause[values[0].start : values[0].end]} for {position.label}"
        )
    return None
