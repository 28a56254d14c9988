"""Whether a passage bears out the statement that it is cited for.

As between two statements, a contradiction has to be nameable: the passage must support the statement once a value,
a name or a denial in it is changed.
"""

from collections.abc import Iterator
from textwrap import wrap

from orchestrator.match.passages import sentences_of
from orchestrator.match.prose.alignment import Alignment
from orchestrator.match.prose.by_words import dates_conflict
from orchestrator.match.prose.lexicon import GRAMMAR, HEDGES, are_opposites, stem
from orchestrator.match.prose.parts import Parts, Value, affirm, take_apart
from orchestrator.match.reader import Reader
from orchestrator.match.style import Style
from orchestrator.match.values import finer_values, relate_values
from orchestrator.schema.links import Bearing, Relation
from orchestrator.text import tidy, words

_WINDOW = 500  # characters that the model reads at a time
_WINDOWS_EMBEDDED = 24
_WINDOWS_READ = 4
_CHANGES_TRIED = 4
_SUPPORTS = 0.5
_SURE = 0.9


def read_passage(text: str, passage: str, style: Style, reader: Reader) -> Bearing:
    claim = take_apart(text, style, reader)
    against = None
    for window in _likeliest(claim, passage, reader):
        evidence = take_apart(tidy(window), style, reader)
        found = reader.infer(evidence.text, f"{_in_terms_of(evidence, claim)}.")
        if found.entails >= _SUPPORTS and not _falls_short(evidence, claim):
            return Bearing(extent="states", sentence=window, found_by=reader.name)
        if not against and found.contradicts >= _SURE and (difference := _difference(evidence, claim, reader)):
            against = Bearing(extent="contradicts", sentence=window, difference=difference, found_by=reader.name)
    return against or Bearing(extent="silent", found_by=reader.name)


def _likeliest(claim: Parts, passage: str, reader: Reader) -> list[str]:
    """The few stretches of a passage that are worth reading: first by shared words, then by meaning."""
    wanted = {stem(word) for word in words(claim.text) if word not in GRAMMAR}
    windows = list(dict.fromkeys(_windows(passage)))
    shared = {window: len(wanted.intersection(map(stem, words(window)))) / max(1, len(wanted)) for window in windows}
    windows = sorted(windows, key=lambda window: -shared[window])[:_WINDOWS_EMBEDDED]
    if len(windows) > 1:
        windows.sort(key=lambda window: -shared[window] - reader.similarity(claim.text, window))
    return windows[:_WINDOWS_READ]


def _windows(passage: str) -> Iterator[str]:
    """Each sentence, and each with the one before, which may name whom it means by "he"."""
    previous = ""
    for sentence in sentences_of(passage):
        for piece in wrap(sentence, _WINDOW) if len(sentence) > _WINDOW else [sentence]:
            yield piece
            if previous and len(previous) + len(piece) <= _WINDOW:
                yield f"{previous} {piece}"
            previous = piece


def _gives(given: Value, claimed: Value) -> bool:
    key = claimed.reading.key
    return given.reading.key in (key, *finer_values([given.reading, claimed.reading]).get(key, ()))


def _in_terms_of(evidence: Parts, claim: Parts) -> str:
    """A model does not know that 183 cm is 1.83 m, so the claim takes the passage's spelling."""
    twins = ((value, next((v for v in evidence.values if _gives(v, value)), None)) for value in claim.values)
    return claim.rewritten((value, evidence.at(twin)) for value, twin in twins if twin and not value.is_bound)


def _falls_short(evidence: Parts, claim: Parts) -> bool:
    """What a model tends to overlook: an open question, a namesake, or a value that is only nearly the same."""
    if "whether" in evidence.words or Alignment(evidence, claim).roles_swapped:
        return True
    for name in Alignment(evidence, claim).new_names:
        if name.marks and any(other.marks and set(other.words) & set(name.words) for other in evidence.names):
            return True
    return any(_rivals(value, evidence) for value in claim.values)


def _rivals(claimed: Value, evidence: Parts) -> list[Value]:
    """The passage's values of that kind, if every one of them is at odds with the claim's."""
    alike = [value for value in evidence.values if value.reading.kind == claimed.reading.kind]
    at_odds = all(not v.is_bound and relate_values(v.reading, claimed.reading) is Relation.CONFLICT for v in alike)
    return alike if at_odds and not claimed.is_bound else []


def _difference(evidence: Parts, claim: Parts, reader: Reader) -> str | None:
    if "whether" in evidence.words or not HEDGES.isdisjoint(claim.words):
        return None
    if Alignment(evidence, claim).roles_swapped:
        return "it gives the parties the opposite roles"
    for difference, premise, changed in list(_changes(evidence, claim))[:_CHANGES_TRIED]:
        if reader.infer(premise, f"{changed}.").entails >= _SURE:
            return difference
    return None


def _changes(evidence: Parts, claim: Parts) -> Iterator[tuple[str, str, str]]:
    """Each is a difference, with the premise and hypothesis that would show it."""
    if claim.is_denial:
        yield "it states what the claim denies", evidence.text, affirm(claim.text)
        return
    if (affirmed := affirm(evidence.text)) != evidence.text:
        yield "it denies what the claim states", affirmed, _in_terms_of(evidence, claim)
    for value in claim.values:
        for other in evidence.values if not value.is_bound else ():
            if other.reading.kind == value.reading.kind and _excludes(other, value, claim):
                yield (
                    f"it has {evidence.at(other)} for {claim.at(value)}",
                    evidence.text,
                    claim.rewritten([(value, evidence.at(other))]),
                )
    for word in claim.words:
        if opposite := next((w for w in evidence.words if are_opposites(stem(w), stem(word))), None):
            yield f'it has "{opposite}" for "{word}"', evidence.text, claim.text.replace(word, opposite)
    pair = Alignment(evidence, claim)
    for name in pair.new_names if len(pair.new_names) == 1 and len(claim.names) > 1 else ():
        for rival in pair.reversed.new_names if name != claim.names[0] else ():
            yield (
                f"it has {evidence.at(rival)} for {claim.at(name)}",
                evidence.text,
                claim.rewritten([(name, evidence.at(rival))]),
            )


def _excludes(given: Value, claimed: Value, claim: Parts) -> bool:
    """Another year of office, say, is no contradiction."""
    if given.is_bound or relate_values(given.reading, claimed.reading) is not Relation.CONFLICT:
        return False
    one, other = given.reading.span, claimed.reading.span
    if claimed.reading.kind != "date" or not (one and other):
        return True
    return dates_conflict(claim.event, one, other) is not Relation.UNRELATED
