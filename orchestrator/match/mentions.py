"""The last word on what a passage says of a position. For a triple, values and words are enough."""

import re
from collections.abc import Iterable

from orchestrator.match.passages import bearing, denies, sentences_of
from orchestrator.match.prose.lexicon import BIRTH, DEATH, GRAMMAR, HEDGES, SYNONYMS, stem
from orchestrator.match.prose.parts import values_in
from orchestrator.match.style import Style
from orchestrator.match.values import finer_values, relate_values
from orchestrator.schema.links import Bearing, Relation
from orchestrator.schema.topic import Position
from orchestrator.text import has_phrase, tidy, words

_DECISIVE = ("states", "contradicts", "silent")
_TOO_GENERAL = frozenset(map(stem, ("date", "day", "number", "place", "time", "value", "year")))
_CLAUSE_END = re.compile(r"[;:]|,? (?:and|but|after|before|while|whereas|although|who|whose)\b(?! \d)")
_PLACE = re.compile(r"\b(?:born|died) (?:in|at) ([A-Z][\w'-]+(?: [A-Z][\w'-]+)*)")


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
    return plain.model_copy(update={"extent": "states_part"}) if plain.extent == "states" else plain


def _on_triple(passage: str, position: Position, plain: Bearing, style: Style) -> Bearing:
    asked = {stem(word) for word in words(position.predicate or "") if word not in GRAMMAR} - _TOO_GENERAL
    cues = frozenset().union(*(event for event in SYNONYMS if event & asked)) or asked
    found: dict[str, Bearing] = {}
    for sentence in sentences_of(passage):
        for clause in _CLAUSE_END.split(tidy(sentence)):
            if not cues.isdisjoint(map(stem, words(clause))) and (said := _of_clause(clause, position, style)):
                found.setdefault(said.extent, said.model_copy(update={"sentence": sentence}))
    if "states" in found:
        return plain if plain.extent == "states" else found["states"]
    if plain.extent == "states" and not _is_of_another_event(plain.sentence or "", cues):
        return plain
    return found.get("contradicts") or (plain.model_copy(update={"extent": "states_part"}) if plain.sentence else plain)


def _is_of_another_event(sentence: str, cues: frozenset[str] | set[str]) -> bool:
    """ "Born in 44 BCE" gives the value of a death, but does not support it."""
    other = DEATH if cues >= BIRTH else BIRTH if cues >= DEATH else frozenset()
    return not other.isdisjoint(map(stem, words(sentence)))


def _of_clause(clause: str, position: Position, style: Style) -> Bearing | None:
    """Of a clause that speaks of what the predicate names."""
    claimed = position.reading
    kinds = ("date", "number") if claimed.span else (claimed.kind,)
    values = [value for value in values_in(clause, style) if value.reading.kind in kinds and not value.is_bound]
    values = [value for value in values if value.reading.kind == claimed.kind] or values
    same = {claimed.key, *finer_values([claimed, *(value.reading for value in values)]).get(claimed.key, ())}
    gives_it = any(value.reading.key in same for value in values) or has_phrase(clause, position.object or "")
    if gives_it and not denies(clause) and not has_phrase(clause, "whether"):
        return Bearing(extent="states")
    if not HEDGES.isdisjoint(word for word in words(clause) if word != "may") or not _is_about(clause, position):
        return None
    if gives_it:
        is_flat_denial = re.search(r"\b(?:did|was|is|were) ?(?:not|n't|never) (?!only|until|before)", clause)
        return Bearing(extent="contradicts", difference="it denies what the claim states") if is_flat_denial else None
    others = [clause[v.start : v.end] for v in values if relate_values(v.reading, claimed) is Relation.CONFLICT]
    if not values and "place" in (position.predicate or "").lower():
        others = [
            place for place in _PLACE.findall(clause) if set(words(place)).isdisjoint(words(position.object or ""))
        ]
    if others and len(others) >= len(values) and position.exclusive and not position.period and not denies(clause):
        return Bearing(extent="contradicts", difference=f"it has {others[0]} for {position.label}")
    return None


def _is_about(clause: str, position: Position) -> bool:
    """It opens with the subject, a pronoun or the verb, and not with someone else: "His father died in 85 BCE"."""
    if re.search(r"(?i)(?:'s|\bhis|\bher) (?:father|mother|son|daughter|wife|husband|brother|sister|heir)", clause):
        return False
    spoken = words(clause)
    is_named = not set(spoken).isdisjoint(set(words(position.subject or "")) - GRAMMAR)
    return is_named or not {"he", "she", "it", "his", "her", "its"}.isdisjoint(spoken) or clause.strip()[:1].islower()
