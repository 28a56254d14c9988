"""Finds where a passage has the subject and the value of a triple, and whom it speaks of there."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from orchestrator.match.passages import mentions
from orchestrator.match.passages.mentions import Mention, find_name, forms, names_of, unqualified
from orchestrator.match.passages.query import Query, predicate_words
from orchestrator.match.passages.verdicts import Method
from orchestrator.match.passages.windows import Sentence, has_unnamed_object, points_back, speaks_of, split
from orchestrator.match.sentences.lexicon import BIRTH, DEATH, PREPOSITIONS, RELATIVE, SYNONYMS, life_events, stem
from orchestrator.match.sentences.names import name_of
from orchestrator.text import words

KINDS = frozenset(map(stem, ("date", "day", "number", "time", "value", "year")))

_MOST_READ = 3  # places, however long the passage
_ROOT = 6  # letters, as in `governor` and `governed`
# What a prompt writes where a value should go.
_STAND_INS = KINDS | frozenset(map(stem, ("entity", "integer", "name", "object", "string", "subject", "text", "type")))
_BRACKETED = re.compile(r"<[^\d<>]*>|\{[^\d{}]*\}|\[[a-z _]*\]|[-\s.,:;?*_\"'()]*")
_GOVERNS = re.compile(rf"(?i)\b(?:{'|'.join(sorted(PREPOSITIONS))}) (?:the )?$")
_REFERS_BACK = re.compile(r"(?i:\b(?:he|she|it|they|his|her|its|their)\b)|\b[Tt]he [a-z]|^(?:[A-Z][a-z]+ed|Born) ")
_CLAUSE_END = re.compile(r"[;:]|,? (?:and|but|after|before|when|while|whereas|although|who|whose|having)\b(?! \d)")

_LIFE_SPAN = re.compile(r"\(([^()-]{0,80}\d{3}[^()-]{0,60})-([^()-]{0,60}\d{3}[^()-]{0,60})\)")
_NO_LIFE = re.compile(r"(?i)\b(?:r\.|fl\.|reign|rule|active|office|floruit|flourished|served|married|m\.)")
_SUPPOSED = re.compile(r"(?i)^(?:did|had|was|were|suppose) \w|\b(?:if|unless)\b[^,;]*$|\b(?:nearly|almost) \w+ed\b")
_ONLY_A_BOUND = re.compile(r"(?i)\b(?:after|before|by|since|until)(?: the year)?(?: AD)? $")
_OWNED_BY, _OWNS = re.compile(r"(\b[a-z]+) of $"), re.compile(r"'s ([a-z]+(?: [a-z]+)?)")
_TELLS_OF_ANOTHER = re.compile(r"\bthat (?:[A-Z]\w+ )+")
_LONGER_NAME = 20  # characters


class Place(NamedTuple):
    sentence: Sentence
    text: str  # the sentence in the form in which `at` was found
    at: Mention

    @property
    def words(self) -> str:
        return self.text[self.at.start : self.at.end]


class Clause(NamedTuple):
    text: str
    is_anothers: bool  # as far as word order tells
    is_of_kin: bool  # it opens with a relative, as "his father died" does


class Search:
    def __init__(self, query: Query, passage: str, method: Method) -> None:
        self._style, self._models = method.style, method.models
        self._subjects, self._values = (list(map(mentions.plain, names)) for names in (query.subjects, query.values))
        self.subject, self.predicate, self.value = self._subjects[0], query.predicate or "", self._values[0]
        self.sentences, self.typed = split(passage), mentions.typed(self.value, method.style)
        self.asked = set(forms(" ".join(predicate_words(self.predicate))))
        self.event = {name for name, told in (("birth", BIRTH), ("death", DEATH)) if told & self.asked}

    def stand_in(self) -> str | None:
        """The subject or the value, if it only repeats the rest of the triple, or names a kind of value."""
        subject, value = self.subject, self.value
        if _BRACKETED.fullmatch(subject) or (set() < set(forms(subject)) <= _STAND_INS and not self.naming):
            return subject
        if _BRACKETED.fullmatch(value) or (value.casefold() == subject.casefold() and stem("name") not in self.asked):
            return value
        is_echo = set() < set(forms(value)) <= self.asked | _STAND_INS
        # The passage may have it as a name in itself, as with the magazine `Time`.
        names = (s.text[name.start : name.end] for s in self.sentences for name in names_of(s.text) if name.start)
        return value if is_echo and value not in names else None

    @cached_property
    def naming(self) -> dict[int, str]:
        """For each sentence that names the subject, the name, as short as it is there."""
        whole, partly = {}, {}
        for sentence in self.sentences:
            for name in map(unqualified, reversed(self._subjects)):
                at = find_name(name, sentence.text)
                if at and mentions.is_month(found := sentence.text[at.start : at.end]) and found != name:
                    continue  # August is no spelling of Augustus
                if at and at.is_whole:
                    whole[sentence.number] = mentions.as_spelled(name, sentence.text[at.start : at.end])
                elif at:
                    partly[sentence.number] = name
        return whole or partly

    def places(self) -> Iterator[Place]:
        """In each sentence that has the value."""
        for sentence in self.sentences:
            if self.typed:
                for text in dict.fromkeys((sentence.text, mentions.in_figures(sentence.text))):
                    if at := mentions.find_value(self.value, self.typed, text, self._style):
                        yield Place(sentence, text, at)
                        break
            elif found := [at for value in self._values if (at := find_name(value, sentence.text))]:
                yield Place(sentence, sentence.text, max(found, key=lambda at: at.is_whole))

    def rivals(self) -> Iterator[Place]:
        """Where it has another value of the same kind, or another name."""
        for sentence in self.sentences:
            text = sentence.text
            if self.typed:
                for value in mentions.rival_values(self.typed, text, self._style):
                    yield Place(sentence, text, Mention(value.start, value.end))
            elif not self.value.islower():
                for place in (Place(sentence, text, Mention(name.start, name.end)) for name in names_of(text)):
                    is_known = any(find_name(name, place.words) for name in (*self._subjects, *self._values))
                    if not (is_known or mentions.figures(place.words)):
                        yield place

    def likeliest(self, places: Iterable[Place]) -> list[Place]:
        """The few that are worth reading, of those that may speak of the subject."""

        def promise(place: Place) -> tuple[bool, bool, bool]:
            is_named = place.sentence.number in self.naming or speaks_of(place.sentence, self.sentences) is None
            return place.at.is_whole, self.is_on_point(place.text), is_named

        return sorted(filter(self._may_be_ours, places), key=promise, reverse=True)[:_MOST_READ]

    def is_in_life_span(self, place: Place) -> bool:
        """Whether it is the date of birth or death that is asked for, in "Ann Roe (1702-1760)"."""
        if not (self.typed and self.typed.span and len(self.event) == 1 and self.asked <= BIRTH | DEATH | KINDS):
            return False
        for span in _LIFE_SPAN.finditer(place.text):
            first, last = span.span(1 if "birth" in self.event else 2)
            before = place.text[: span.start()].rstrip()
            named = (find_name(unqualified(name), before[-len(name) - _LONGER_NAME :]) for name in self._subjects)
            ends = (len(before[-len(name) - _LONGER_NAME :]) for name in self._subjects)
            is_theirs = any(at and at.is_whole and at.end == end for at, end in zip(named, ends, strict=True))
            if is_theirs and first <= place.at.start and place.at.end <= last and not _NO_LIFE.search(span[0]):
                return True
        return False

    def is_said_outright(self, place: Place) -> bool:
        """False where the words of a statement are all there, but the sentence supposes it, or says it of another."""
        before = place.text[: place.at.start]
        if _SUPPOSED.search(before) or (self.typed and _ONLY_A_BOUND.search(before)):
            return False
        found = (find_name(unqualified(name), before) for name in self._subjects)
        if not (named := max((at for at in found if at and at.is_whole), key=lambda at: at.end, default=None)):
            return True
        owner, between = _OWNED_BY.search(before[: named.start]), before[named.end :]
        owned = owner or _OWNS.match(between)
        is_anothers = owned and self.event and not self.is_on_point(owned[1])  # "the wife of", but not "the death of"
        return not (is_anothers or _TELLS_OF_ANOTHER.search(between))

    def is_on_point(self, text: str) -> bool:
        """Whether it has a word for the predicate."""
        if self.event:
            return bool(self.event & life_events(text))
        asked = self.asked - KINDS
        cues = frozenset().union(asked, *(alike for alike in SYNONYMS if alike & asked))
        return not {cue[:_ROOT] for cue in cues}.isdisjoint(form[:_ROOT] for form in forms(text))

    def clause(self, place: Place) -> Clause:
        """One that opens with no name goes on about whoever the last was about."""
        text, start, topic = place.text, 0, speaks_of(place.sentence, self.sentences)
        for end, after in [*(found.span() for found in _CLAUSE_END.finditer(text)), (len(text), 0)]:
            clause = text[start:end].strip()
            if text[:start].endswith(("who", "whose")) and (earlier := names_of(text[:start])):
                topic = text[earlier[-1].start : earlier[-1].end]
            else:
                topic = mentions.opener(clause) or topic
            if end >= place.at.end:
                break
            start = after
        is_of_kin = RELATIVE.search(" ".join(clause.split()[:4])) and not RELATIVE.search(f"his {self.predicate}")
        return Clause(clause, topic is not None and not self._is_a_party(topic), bool(is_of_kin))

    def _is_a_party(self, name: str) -> bool:
        given, parties = name_of(name), (*self._subjects, *self._values)
        is_spelled_out = set(words(" ".join(parties))).issuperset(given.words)
        return is_spelled_out or any(given.is_one_with(name_of(party)) for party in parties)

    def _may_be_ours(self, place: Place) -> bool:
        """A passage is cited for its claim. So "he" is the subject, unless the passage has named someone else."""
        if self.naming:
            return True
        text, at, topic = place.text, place.at, speaks_of(place.sentence, self.sentences)
        is_a_kind = self._models and self.subject.istitle() and self._models.is_common(self.subject)  # `Company`
        if is_a_kind:
            return False
        if has_unnamed_object(text) and not points_back(text):
            return True
        if topic and not find_name(topic, place.words):
            return False
        others = [name for name in names_of(text) if name.end <= at.start or at.end <= name.start]
        has_a_subject = any(name.end <= at.start and not _GOVERNS.search(text, 0, name.start) for name in others)
        return points_back(text) or not others or (not has_a_subject and bool(_REFERS_BACK.search(text)))
