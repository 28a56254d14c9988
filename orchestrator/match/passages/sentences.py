"""Reads a passage for a sentence."""

import re
from collections.abc import Iterator

from orchestrator.match.passages.mentions import figures, find_name, find_value, forms, gives, in_figures, is_month
from orchestrator.match.passages.stance import stance_at
from orchestrator.match.passages.verdicts import LIKELY, NEEDS_A_MODEL, SURE, Method, best, judged, lacking
from orchestrator.match.passages.windows import (
    Window,
    as_prose,
    is_about_another,
    is_of_kin,
    likeliest_windows,
    split,
    with_names_of,
)
from orchestrator.match.reader import Inference, SentenceReader
from orchestrator.match.sentences.alignment import Alignment
from orchestrator.match.sentences.by_words import dates_conflict, relate_sentences
from orchestrator.match.sentences.lexicon import are_opposites, stem
from orchestrator.match.sentences.names import Name
from orchestrator.match.sentences.parts import Parts, Value, affirm, take_apart, values_in
from orchestrator.match.sentences.wording import read_sentence
from orchestrator.schema.links import Bearing, Relation
from orchestrator.text import words
from orchestrator.values.kinds import relate_values

_CHANGES_TRIED = 4
_NO_OBJECTION = 0.1
_AT_ODDS = 0.95  # the chance of contradiction that it takes where no difference can be named
# Two claims with different names here may both be true. A passage that is cited for one, and gives the other, is amiss.
_ATTRIBUTION = re.compile(
    r"(?:\b(?:written|[a-z]+ed) by(?: \w+){0,2}|\b(?:is|was) (?:an?|in|from)"
    r"|\bis an? [a-z ]+ (?:in|from|by))(?: the)? $"
)
_LIFESPAN = re.compile(r"\d{3} ?-+ ?[^()]*\d{3}\)")


def read_for_sentence(text: str, subject: str | None, passage: str, method: Method) -> Bearing:
    if method.models is None:
        return _by_words(text, subject, passage, method)
    claim, found = take_apart(as_prose(text), method.style, method.models), []
    for window in likeliest_windows(claim, passage, method.models):
        found.append(_read_window(claim, window, method, method.models))
        if found[-1].extent == "states":
            others = (s.quote for s in split(passage) if s.quote not in window.quote and _has_all(text, s.text, method))
            return found[-1].model_copy(update={"echoes": tuple(others)[:2]})
    reading = best(found)
    return reading if reading.bears_out else _with_lack(reading, claim, passage, method)


def _by_words(text: str, subject: str | None, passage: str, method: Method) -> Bearing:
    """A sentence can be put in other words, so only a passage that shares none with it is called silent."""
    years, found = method.style.approximate_years, []
    claimed = read_sentence(text, subject, years).reading
    for sentence in split(passage):
        said = read_sentence(sentence.text, subject, years).reading
        stance = stance_at(sentence.text, *_place(text, sentence.text), sentence.following, _hedges(text, method))
        is_alike = (affirm(text) == text) == (affirm(stance.bare) == stance.bare)
        if said.key == claimed.key or (is_alike and _has_all(text, sentence.text, method)):
            found.append(judged(stance, sentence.quote))
        elif stance.kind == "asserts" and relate_sentences(claimed, said) is Relation.CONFLICT:
            found.append(Bearing(extent="denies", sentence=sentence.quote))
        elif not set(forms(text)).isdisjoint(forms(sentence.text)):
            found.append(NEEDS_A_MODEL)
    return best(found)


def _has_all(text: str, sentence: str, method: Method) -> bool:
    claim = Parts(text, values_in(text, method.style), ())
    has_values = all(find_value(claim.at(value), value.reading, sentence, method.style) for value in claim.values)
    return has_values and set(forms(" ".join(claim.words))) <= set(forms(sentence))


def _hedges(text: str, method: Method) -> tuple[str, ...]:
    """A claim that is hedged itself is stated by a passage that hedges."""
    return () if Parts(text, (), ()).is_hedged else method.hedges


def _place(text: str, sentence: str) -> tuple[int, int]:
    """Where the sentence has the claim's figure, or else the last of its words. That is what a hedge has to be on."""
    last_first = text.split()[::-1]
    wanted = [*filter(figures, last_first), *last_first]
    found = next(filter(None, (find_name(word, sentence) for word in wanted if len(word) > 3 or figures(word))), None)
    return (found.start, found.end) if found else (0, len(sentence))


def _read_window(claim: Parts, window: Window, method: Method, reader: SentenceReader) -> Bearing:
    text, quote = as_prose(window.quote), window.quote
    start, end = _place(claim.text, text)
    stance = stance_at(text, start, end, window.following, _hedges(claim.text, method))
    if stance_at(claim.text, len(claim.text) - 1, len(claim.text), "", ()).kind == stance.kind != "asserts":
        stance = stance._replace(kind="asserts", bare=text)  # the claim, too, only tells what is said
    evidence = with_names_of(claim, window._replace(quote=stance.bare), method.style, reader)
    if stance.kind == "asks" or is_of_kin(evidence, claim):
        return Bearing(extent="silent", found_by=reader.name)
    found = reader.infer(evidence.text, f"{_in_terms_of(evidence, claim)}.")
    is_anothers = is_about_another(evidence, claim)
    chance = max(found.entails, LIKELY * (_has_its_words(found, evidence, claim) and not is_anothers))
    if _falls_short(evidence, claim):
        chance = 0
    if chance < LIKELY and stance.kind == "asserts" and not (claim.is_hedged or is_anothers):
        is_denial, difference = _difference(evidence, claim, found.contradicts, reader)
        if is_denial:
            return Bearing(extent="denies", sentence=quote, difference=difference, found_by=reader.name)
    return judged(stance, quote, chance, reader.name)


def _with_lack(reading: Bearing, claim: Parts, passage: str, method: Method) -> Bearing:
    """Names the figure or the name of the claim that is nowhere in the passage."""
    texts = [sentence.text for sentence in split(passage)]
    found = Bearing(extent="silent")
    if name := next((n for n in map(claim.at, claim.names[1:]) if not any(find_name(n, text) for text in texts)), None):
        found = lacking("name", name)  # the first name is left aside, since the subject may be "he"
    for value in (value for value in claim.values if not value.is_bound):
        if not any(find_value(claim.at(value), value.reading, in_figures(text), method.style) for text in texts):
            found = lacking("figure", claim.at(value))
    return reading.model_copy(update={"lacks": found.lacks, "difference": reading.difference or found.difference})


def _has_its_words(found: Inference, evidence: Parts, claim: Parts) -> bool:
    """The model stays neutral when unsure what a passage refers to. Then the claim's own words have to be there."""
    absent = Alignment(claim, evidence).own_words
    said = [word for word in claim.stems if all(word not in map(stem, name.words) for name in claim.names)]
    lacks_its_verb = any(word.endswith(("ed", "s")) for word in absent)
    return (
        found.contradicts < _NO_OBJECTION
        and 2 * len(absent) <= len(said)
        and not lacks_its_verb
        and claim.is_denial == evidence.is_denial
        and not evidence.is_hedged
        and not Alignment(evidence, claim).new_names
        and all(any(gives(given.reading, value.reading) for given in evidence.values) for value in claim.values)
    )


def _in_terms_of(evidence: Parts, claim: Parts) -> str:
    """A model does not know that 183 cm is 1.83 m, so the claim takes the passage's spelling."""
    twins = (
        (value, next((v for v in evidence.values if gives(v.reading, value.reading)), None)) for value in claim.values
    )
    return claim.rewritten(
        (value, evidence.at(twin))
        for value, twin in twins
        if twin and not value.is_bound and (twin.reading.key == value.reading.key or value.reading.kind != "date")
    )


def _falls_short(evidence: Parts, claim: Parts) -> bool:
    """What a model tends to overlook: swapped roles, a namesake, or a value that is only nearly the same."""
    pair = Alignment(evidence, claim)
    if pair.roles_swapped:
        return True
    if evidence.life_events and claim.life_events and evidence.life_events.isdisjoint(claim.life_events):
        return True
    for name in pair.new_names:
        if name.marks and any(other.marks and set(other.words) & set(name.words) for other in evidence.names):
            return True
    return any(_is_one_measure(v, claim, rival, evidence) for v in claim.values for rival in _rivals(v, evidence))


def _is_one_measure(value: Value, claim: Parts, rival: Value, evidence: Parts) -> bool:
    """Two plain numbers are compared only if they count the same thing."""
    is_plain = value.reading.kind == "number" and not rival.reading.amount
    return not is_plain or _counts(rival, evidence) == _counts(value, claim)


def _counts(number: Value, sentence: Parts) -> list[str]:
    return words(sentence.text[number.end : number.end + 30])[:1]


def _rivals(claimed: Value, evidence: Parts) -> list[Value]:
    """The passage's values that are at odds with the claim's, unless it gives that too."""
    if claimed.is_bound or any(gives(value.reading, claimed.reading) for value in evidence.values):
        return []
    alike = (value for value in evidence.values if value.reading.kind == claimed.reading.kind and not value.is_bound)
    return [value for value in alike if relate_values(value.reading, claimed.reading) is Relation.CONFLICT]


def _difference(evidence: Parts, claim: Parts, against: float, reader: SentenceReader) -> tuple[bool, str | None]:
    """Whether the two are at odds, and how, if that can be named. `against` is the model's chance that they are.

    A model also finds another conquest or another year of office at odds with the first, though both may be true.
    """
    if against < LIKELY:
        return False, None
    if Alignment(evidence, claim).roles_swapped:
        return True, "it gives the parties the opposite roles"
    changes = sorted(_changes(evidence, claim), key=lambda change: not change[0])
    for excludes, difference, premise, changed in changes[:_CHANGES_TRIED]:
        if reader.infer(premise, f"{changed}.").entails >= SURE:
            return excludes, difference
    return against >= _AT_ODDS and not claim.is_denial and not _tell_of_others(evidence, claim), None


def _changes(evidence: Parts, claim: Parts) -> Iterator[tuple[bool, str, str, str]]:
    """Each is whether a difference rules the claim out, the difference, and a premise and hypothesis that show it."""

    def swap(excludes: bool, own: Value | Name, other: Value | Name) -> tuple[bool, str, str, str]:
        theirs = evidence.at(other)
        return excludes, f"it has {theirs} for {claim.at(own)}", evidence.text, claim.rewritten([(own, theirs)])

    if claim.is_denial:
        yield True, "it states what the claim denies", evidence.text, affirm(claim.text)
        return
    if (affirmed := affirm(evidence.text)) != evidence.text:
        yield True, "it denies what the claim states", affirmed, _in_terms_of(evidence, claim)
    for value in claim.values if _tell_one_event(evidence, claim) else ():
        rivals = (other for other in _rivals(value, evidence) if _is_one_measure(value, claim, other, evidence))
        yield from (swap(_excludes(other, value, claim), value, other) for other in rivals)
    for word in claim.words:
        if opposite := next((w for w in evidence.words if are_opposites(stem(w), stem(word))), None):
            yield True, f'it has "{opposite}" for "{word}"', evidence.text, claim.text.replace(word, opposite)
    pair = Alignment(evidence, claim)
    for name in (name for name in pair.new_names if not is_month(claim.at(name))):
        is_sole = (
            claim.has_room_for_one(name) or _ATTRIBUTION.search(claim.text, 0, name.start) or "only" in claim.words
        )
        yield from (swap(bool(is_sole), name, other) for other in pair.reversed.new_names)


def _tell_of_others(evidence: Parts, claim: Parts) -> bool:
    """Whether the passage leaves out the claim's subject, or tells of another event in its life."""
    is_absent = bool(claim.names) and claim.names[0].start == 0 and evidence.lacks(claim.names[0])
    is_untold = claim.life_events and claim.life_events.isdisjoint(evidence.life_events)
    return is_absent or bool(is_untold and claim.values and not _LIFESPAN.search(evidence.text))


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
