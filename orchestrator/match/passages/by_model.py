"""Whether a passage bears out the statement that it is cited for.

As between two statements, a contradiction has to be nameable: the passage must support the statement once a value,
a name or a denial in it is changed.
"""

import re
from collections.abc import Iterator

from orchestrator.match.passages.windows import is_about_another, likeliest_windows, with_names_of
from orchestrator.match.reader import Inference, SentenceReader
from orchestrator.match.sentences.alignment import Alignment
from orchestrator.match.sentences.by_words import dates_conflict
from orchestrator.match.sentences.lexicon import are_opposites, stem
from orchestrator.match.sentences.names import Name
from orchestrator.match.sentences.parts import Parts, Value, affirm, take_apart
from orchestrator.schema.links import Bearing, Relation
from orchestrator.text import words
from orchestrator.values.kinds import is_finer, relate_values
from orchestrator.values.style import Style

_CHANGES_TRIED = 4
_SUPPORTS = 0.25
_NO_OBJECTION = 0.1
_SURE = 0.9
# Two claims with different names here may both be true. A passage that is cited for one, and gives the other, is amiss.
_ATTRIBUTION = re.compile(r"(?:\b(?:written|[a-z]+ed) by|\b(?:is|was) (?:an?|in|from))(?: the)? $")
_REPORT = re.compile(r"(?i)\bwhether\b|[^\W\d]\?|\b(?:alleged|claim|claimed|claims|myth|rumou?r) that\b")


def read_passage(text: str, passage: str, style: Style, reader: SentenceReader) -> Bearing:
    claim = take_apart(text, style, reader)
    against = None
    for window in likeliest_windows(claim, passage, reader):
        evidence, quote = with_names_of(claim, window, style, reader), window.quote
        found = reader.infer(evidence.text, f"{_in_terms_of(evidence, claim)}.")
        if _bears_out(found, evidence, claim) and not _falls_short(evidence, claim):
            return Bearing(extent="states", sentence=quote, found_by=reader.name)
        if not against and found.contradicts >= _SURE and (difference := _difference(evidence, claim, reader)):
            against = Bearing(extent="contradicts", sentence=quote, difference=difference, found_by=reader.name)
    return against or Bearing(extent="silent", found_by=reader.name)


def _bears_out(found: Inference, evidence: Parts, claim: Parts) -> bool:
    """The model stays neutral when unsure what a passage refers to. Then the claim's own words have to be there."""
    if found.entails >= max(_SUPPORTS, found.contradicts):
        return True
    lacking = Alignment(claim, evidence).own_words
    said = [word for word in claim.stems if all(word not in map(stem, name.words) for name in claim.names)]
    lacks_its_verb = any(word.endswith(("ed", "s")) for word in lacking)
    return (
        found.contradicts < _NO_OBJECTION
        and 2 * len(lacking) <= len(said)
        and not lacks_its_verb
        and claim.is_denial == evidence.is_denial
        and not evidence.is_hedged
        and not Alignment(evidence, claim).new_names
        and all(any(_gives(given, value) for given in evidence.values) for value in claim.values)
    )


def _gives(given: Value, claimed: Value) -> bool:
    return given.reading.key == claimed.reading.key or is_finer(given.reading, claimed.reading)


def _in_terms_of(evidence: Parts, claim: Parts) -> str:
    """A model does not know that 183 cm is 1.83 m, so the claim takes the passage's spelling."""
    twins = ((value, next((v for v in evidence.values if _gives(v, value)), None)) for value in claim.values)
    return claim.rewritten(
        (value, evidence.at(twin))
        for value, twin in twins
        if twin and not value.is_bound and (twin.reading.key == value.reading.key or value.reading.kind != "date")
    )


def _falls_short(evidence: Parts, claim: Parts) -> bool:
    """What a model tends to overlook: an open question, another person, or a value that is only nearly the same."""
    pair = Alignment(evidence, claim)
    if _takes_no_side(evidence, claim) or pair.roles_swapped:
        return True
    if evidence.life_events and claim.life_events and evidence.life_events.isdisjoint(claim.life_events):
        return True
    for name in pair.new_names:
        if name.marks and any(other.marks and set(other.words) & set(name.words) for other in evidence.names):
            return True
    return any(
        value.reading.kind != "number" or rival.reading.amount or _counts(rival, evidence) == _counts(value, claim)
        for value in claim.values
        for rival in _rivals(value, evidence)
    )


def _takes_no_side(evidence: Parts, claim: Parts) -> bool:
    only_reports = _REPORT.search(evidence.text) and not _REPORT.search(claim.text)
    return bool(only_reports) or is_about_another(evidence, claim)


def _counts(number: Value, sentence: Parts) -> list[str]:
    return words(sentence.text[number.end : number.end + 30])[:1]


def _rivals(claimed: Value, evidence: Parts) -> list[Value]:
    """The passage's values that are at odds with the claim's, unless it gives that too."""
    if claimed.is_bound or any(_gives(value, claimed) for value in evidence.values):
        return []
    alike = (value for value in evidence.values if value.reading.kind == claimed.reading.kind and not value.is_bound)
    return [value for value in alike if relate_values(value.reading, claimed.reading) is Relation.CONFLICT]


def _difference(evidence: Parts, claim: Parts, reader: SentenceReader) -> str | None:
    if _takes_no_side(evidence, claim) or claim.is_hedged:
        return None
    if Alignment(evidence, claim).roles_swapped:
        return "it gives the parties the opposite roles"
    for difference, premise, changed in list(_changes(evidence, claim))[:_CHANGES_TRIED]:
        if reader.infer(premise, f"{changed}.").entails >= _SURE:
            return difference
    return None


def _changes(evidence: Parts, claim: Parts) -> Iterator[tuple[str, str, str]]:
    """Each is a difference, with the premise and hypothesis that would show it."""

    def swap(own: Value | Name, other: Value | Name) -> tuple[str, str, str]:
        theirs = evidence.at(other)
        return f"it has {theirs} for {claim.at(own)}", evidence.text, claim.rewritten([(own, theirs)])

    if claim.is_denial:
        yield "it states what the claim denies", evidence.text, affirm(claim.text)
        return
    if (affirmed := affirm(evidence.text)) != evidence.text:
        yield "it denies what the claim states", affirmed, _in_terms_of(evidence, claim)
    for value in claim.values if _tell_one_event(evidence, claim) else ():
        yield from (swap(value, other) for other in _rivals(value, evidence) if _excludes(other, value, claim))
    for word in claim.words:
        if opposite := next((w for w in evidence.words if are_opposites(stem(w), stem(word))), None):
            yield f'it has "{opposite}" for "{word}"', evidence.text, claim.text.replace(word, opposite)
    pair = Alignment(evidence, claim)
    for name in pair.new_names:
        if claim.has_room_for_one(name) or _ATTRIBUTION.search(claim.text, 0, name.start):
            yield from (swap(name, other) for other in pair.reversed.new_names)


def _tell_one_event(evidence: Parts, claim: Parts) -> bool:
    if claim.life_events or not evidence.life_events:
        return claim.life_events <= evidence.life_events
    return not Alignment(claim, evidence).own_words


def _excludes(given: Value, claimed: Value, claim: Parts) -> bool:
    """Another year of office, say, is no contradiction."""
    one, other = given.reading.span, claimed.reading.span
    if claimed.reading.kind != "date" or not (one and other):
        return True
    return dates_conflict(claim.event, one, other) is not Relation.UNRELATED
