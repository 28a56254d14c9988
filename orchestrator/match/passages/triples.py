"""Reads a passage for a triple. Code finds the subject and the value, and a model says whether they are joined."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from orchestrator.match.passages.mentions import (
    Mention,
    figures,
    find_name,
    find_value,
    forms,
    in_figures,
    names_of,
    opener,
    plain,
    rival_values,
    typed,
    unqualified,
)
from orchestrator.match.passages.query import Query, predicate_words, wordings
from orchestrator.match.passages.stance import after_refutation, is_negated, stance_at
from orchestrator.match.passages.verdicts import LIKELY, NEEDS_A_MODEL, SURE, TOO_HARD, Method, best, judged
from orchestrator.match.passages.windows import Sentence, in_context, points_back, speaks_of, split
from orchestrator.match.sentences.lexicon import (
    BIRTH,
    DEATH,
    HEDGES,
    ONE_OF_A_KIND,
    PREPOSITIONS,
    RELATIVE,
    REPEATABLE,
    SYNONYMS,
    life_events,
    stem,
)
from orchestrator.match.sentences.names import name_of
from orchestrator.match.sentences.parts import values_in
from orchestrator.schema.links import Bearing, Lack
from orchestrator.text import clip, words

_MOST_READ = 3  # places, however long the passage
_LONGER_SPELLING = 20  # characters
_ONE_THING = 0.6  # the cosine of two names that may be one, such as `Dutch` and `Netherlands`
_KINDS = frozenset(map(stem, ("date", "day", "number", "time", "value", "year")))
# What a prompt writes where a value should go.
_STAND_INS = _KINDS | frozenset(map(stem, ("entity", "integer", "name", "object", "string", "subject", "text", "type")))
_BRACKETED = re.compile(r"<[^\d<>]*>|\{[^\d{}]*\}|\[[a-z _]*\]|\W*")
_GOVERNS = re.compile(rf"(?i)\b(?:{'|'.join(sorted(PREPOSITIONS))}) (?:the )?$")
_REFERS_BACK = re.compile(r"(?i:\b(?:he|she|it|they|his|her|its|their)\b)|\b[Tt]he [a-z]|^(?:[A-Z][a-z]+ed|Born) ")
_CLAUSE_END = re.compile(r"[;:]|,? (?:and|but|after|before|when|while|whereas|although|who|whose|having)\b(?! \d)")


class _Place(NamedTuple):
    sentence: Sentence
    text: str  # the sentence in the form in which `at` was found
    at: Mention

    @property
    def words(self) -> str:
        return self.text[self.at.start : self.at.end]


class TripleReading:
    def __init__(self, query: Query, passage: str, method: Method) -> None:
        self._query, self._method, self._models = query, method, method.models
        self._sentences = split(passage)
        self._subjects, self._values = [plain(s) for s in query.subjects], [plain(v) for v in query.values]
        self._value, self._predicate = self._values[0], query.predicate or ""
        self._typed = typed(self._value, method.style)
        self._asked = set(forms(" ".join(predicate_words(self._predicate))))
        self._event = {name for name, told in (("birth", BIRTH), ("death", DEATH)) if told & self._asked}

    def read(self) -> Bearing:
        if echo := self._template():
            return Bearing(extent="silent", lacks="template", difference=f'"{echo}" only stands in for a real value')
        places = list(self._places())
        ours = self._likeliest([place for place in places if self._may_be_ours(place)])
        if places and not ours and not self._naming:
            return self._lacking(self._subjects[0], "name")
        found = self._read_among(ours, places)
        if found.gives_no_support:
            return found
        echoes = (place.sentence.quote for place in ours if place.at.is_whole)
        return found.model_copy(update={"echoes": tuple(echo for echo in echoes if echo != found.sentence)})

    def _read_among(self, ours: list[_Place], places: list[_Place]) -> Bearing:
        found = []
        for place in ours:
            found.append(self._read_at(place))
            if found[-1].extent == "states":
                return found[-1]
        if not any(each.bears_out or each.extent == "denies" for each in found):
            found += self._denials()
        if any(place.at.is_whole for place in places) or any(each.bears_out for each in found):
            return best(found)
        return self._without_the_value(best(found))

    def _template(self) -> str | None:
        """A value that only repeats its subject or its predicate, or names a kind of value."""
        said = set(forms(self._value))
        if self._value.casefold() == self._subjects[0].casefold() and "name" not in self._predicate.lower():
            return self._value
        is_echo = said <= self._asked | _STAND_INS and not (self._value.isupper() and len(self._value) < 3)
        if (is_echo and not self._is_named(self._value)) or _BRACKETED.fullmatch(self._value):
            return self._value
        subject = self._subjects[0]
        return (
            subject
            if _BRACKETED.fullmatch(subject) or (set(forms(subject)) <= _STAND_INS and not self._naming)
            else None
        )

    def _is_named(self, name: str) -> bool:
        """Whether the passage has it as a name in itself, as with the magazine `Time`."""
        return any(s.text[n.start : n.end] == name and n.start for s in self._sentences for n in names_of(s.text))

    @cached_property
    def _naming(self) -> dict[int, str]:
        """For each sentence that names the subject, the name, as short as it is there."""
        whole, partly = {}, {}
        for sentence in self._sentences:
            for name in map(unqualified, reversed(self._subjects)):
                if (at := find_name(name, sentence.text)) and at.is_whole:
                    whole[sentence.number] = _as_spelled(name, sentence.text[at.start : at.end])
                elif at:
                    partly[sentence.number] = name
        return whole or partly

    def _may_be_ours(self, place: _Place) -> bool:
        """A passage is cited for its claim. So "he" is the subject, unless the passage has named someone else."""
        if self._naming:
            return True
        topic = speaks_of(place.sentence, self._sentences)
        is_a_kind = self._models and self._models.is_common(self._subjects[0])  # such as `Company`
        is_value = topic and find_name(topic, place.words) and place.words != place.text
        if is_a_kind or (topic and not is_value):
            return False
        text = place.text
        others = [name for name in names_of(text) if name.end <= place.at.start or place.at.end <= name.start]
        has_a_subject = any(name.end <= place.at.start and not _GOVERNS.search(text, 0, name.start) for name in others)
        return points_back(text) or not others or (not has_a_subject and bool(_REFERS_BACK.search(text)))

    def _places(self) -> Iterator[_Place]:
        for sentence in self._sentences:
            text = sentence.text
            if self._typed:
                for text in dict.fromkeys((sentence.text, in_figures(sentence.text))):
                    if at := find_value(self._value, self._typed, text, self._method.style):
                        yield _Place(sentence, text, at)
                        break
            elif found := [at for value in self._values if (at := find_name(value, text))]:
                yield _Place(sentence, text, max(found, key=lambda at: at.is_whole))

    def _likeliest(self, places: list[_Place]) -> list[_Place]:
        def promise(place: _Place) -> tuple[bool, int]:
            is_named = place.sentence.number in self._naming or speaks_of(place.sentence, self._sentences) is None
            return place.at.is_whole, is_named + 2 * self._is_on_point(place.text)

        return sorted(places, key=promise, reverse=True)[:_MOST_READ]

    def _is_on_point(self, text: str) -> bool:
        if self._event:
            return bool(self._event & life_events(text))
        asked = self._asked - _KINDS
        cues = frozenset().union(asked, *(alike for alike in SYNONYMS if alike & asked))
        return not {cue[:6] for cue in cues}.isdisjoint(form[:6] for form in forms(text))

    def _read_at(self, place: _Place) -> Bearing:
        sentence, text, at = place
        stance = stance_at(text, at.start, at.end, sentence.following, self._method.hedges)
        is_denied = is_negated(text, at.start, at.end) and not is_negated(f"{self._predicate} ", 99, 99)
        clause, is_anothers = self._clause(place)
        told = life_events(clause)
        if stance.kind == "asks" or (self._event and (self._is_kin(clause) or (told and not self._event & told))):
            return Bearing(extent="silent", sentence=sentence.quote)
        if self._models is None or (not is_anothers and self._is_plain(place, clause)):
            if is_anothers and self._event:
                return Bearing(extent="silent", sentence=sentence.quote)
            if not at.is_whole or is_anothers or not (self._typed or self._is_on_point(text)):
                return NEEDS_A_MODEL
            if is_denied:
                is_flat = self._is_on_point(clause) and not re.search(r"\b(?:until|before|after)\b", text)
                return self._denial(sentence) if is_flat else TOO_HARD
            return judged(stance, sentence.quote)
        bare = stance.bare if stance.bare != text else after_refutation(text, at.start)
        chance, against = self._ask(sentence, bare, self._spelled(place))
        if is_denied and against >= LIKELY:
            return self._denial(sentence).model_copy(update={"found_by": self._models.name})
        found = judged(stance, sentence.quote, chance, self._models.name)
        # Where no word stands for the predicate, a model is quick to supply the link itself.
        if found.bears_out and chance < SURE and not self._is_on_point(text):
            return found.model_copy(update={"extent": "unread", "difference": TOO_HARD.difference})
        return found

    def _spelled(self, place: _Place) -> str:
        """The value as a model should see it: as the passage has it, if that is another form of it."""
        value = unqualified(self._value)
        if not place.at.is_whole or len(place.words) > len(value) + _LONGER_SPELLING:
            return value
        return place.words if self._typed else _as_spelled(value, place.words)

    def _is_plain(self, place: _Place, clause: str) -> bool:
        """A clause that tells of the birth or death in question, and has no other value."""
        rest = self._asked - BIRTH - DEATH - _KINDS
        is_alone = len(values_in(clause, self._method.style)) <= 1
        return bool(self._typed and self._event & life_events(clause) and is_alone and rest <= set(forms(place.text)))

    def _clause(self, place: _Place) -> tuple[str, bool]:
        """The clause around a place, and whether it is about someone else, as far as word order tells."""
        text, start = place.text, 0
        spoken = set(words(" ".join([*self._subjects, *self._values])))
        parties = [name_of(name) for name in (*self._subjects, *self._values)]

        def is_another(name: str) -> bool:
            return not (any(map(name_of(name).is_one_with, parties)) or spoken.issuperset(name_of(name).words))

        topic = speaks_of(place.sentence, self._sentences)
        is_anothers = topic is not None and is_another(topic)
        for end, after in [*(found.span() for found in _CLAUSE_END.finditer(text)), (len(text), 0)]:
            clause = text[start:end].strip()
            if text[:start].endswith(("who", "whose")) and (earlier := names_of(text[:start])):
                is_anothers = is_another(text[earlier[-1].start : earlier[-1].end])
            elif name := opener(clause):
                is_anothers = is_another(name)
            if end >= place.at.end:
                break
            start = after
        return clause, is_anothers or self._is_kin(clause)

    def _is_kin(self, clause: str) -> bool:
        """Whether it opens with a relative, as "his father died" does."""
        return bool(RELATIVE.search(" ".join(clause.split()[:4]))) and not RELATIVE.search(f"his {self._predicate}")

    def _ask(self, sentence: Sentence, text: str, value: str) -> tuple[float, float]:
        """The chances that the sentence, as `text`, gives the subject this value, and that it goes against that."""
        assert self._models
        named = max(
            (number for number in self._naming if number <= sentence.number), default=min(self._naming, default=-1)
        )
        subject = self._naming.get(named) or unqualified(self._subjects[0])
        premise = in_context(text, sentence, self._sentences, subject, named)
        own = [f"{self._query.text}."] if self._query.text and value in self._query.text else []
        found = []
        for hypothesis in [*wordings(subject, self._predicate, value), *own]:
            found.append(self._models.infer(premise, hypothesis))
            if found[-1].entails >= SURE:
                break
        return max(each.entails for each in found), found[0].contradicts

    def _denial(self, sentence: Sentence, rival: str | None = None) -> Bearing:
        difference = f"it has {rival} for {self._value}" if rival else "it denies what the claim states"
        return Bearing(extent="denies", sentence=sentence.quote, difference=difference)

    def _denials(self) -> list[Bearing]:
        """Where the passage gives another value in its place."""
        exclusive = self._query.exclusive
        if exclusive is None:
            is_measure = self._typed and self._models and not self._asked & REPEATABLE
            exclusive = bool(is_measure or self._asked & ONE_OF_A_KIND)
        rivals = [p for s in self._sentences if exclusive for p in self._rivals(s) if self._may_be_ours(p)]
        is_open = self._models and self._query.exclusive  # a model may find the predicate in other words
        for place in self._likeliest([p for p in rivals if is_open or self._is_on_point(p.text)]):
            if not HEDGES.isdisjoint(words(place.text.replace("May ", ""))):
                continue
            clause, _ = self._clause(place)
            if self._models is None and not (self._typed and self._is_on_point(clause)):
                continue
            found = self._read_at(place) if self._typed else self._read_rival(place)
            if found.extent == "states" and (found.strength or 100) >= 100 * SURE:
                return [self._denial(place.sentence, place.words).model_copy(update={"found_by": found.found_by})]
        return []

    def _read_rival(self, place: _Place) -> Bearing:
        """Another place may lie within the claimed one, so the model also has to find the two at odds."""
        other = TripleReading(self._query._replace(text=None, values=(place.words,)), "", self._method)
        other._sentences = self._sentences
        is_at_odds = self._ask(place.sentence, place.text, self._value)[1] >= LIKELY
        return other._read_at(place) if is_at_odds else Bearing(extent="silent")

    def _rivals(self, sentence: Sentence) -> Iterator[_Place]:
        text = sentence.text
        if self._typed:
            for value in rival_values(self._typed, text, self._method.style):
                yield _Place(sentence, text, Mention(value.start, value.end))
        elif not self._value.islower():
            for name in names_of(text):
                said = text[name.start : name.end]
                if not figures(said) and not any(find_name(known, said) for known in (*self._subjects, *self._values)):
                    yield _Place(sentence, text, Mention(name.start, name.end))

    def _without_the_value(self, found: Bearing) -> Bearing:
        """A figure has to be there. A name may be there in another form, and anything else in other words."""
        lacks: Lack | None = (
            "figure" if self._typed or figures(self._value) else None if self._value.islower() else "name"
        )
        if found.extent == "denies":
            return found.model_copy(update={"lacks": lacks})
        if found.extent == "unread":
            return found
        if self._models is None and lacks is None:
            return NEEDS_A_MODEL
        if self._models and lacks != "figure" and not found.sentence:
            whole = (_Place(s, s.text, Mention(len(s.text), len(s.text), False)) for s in self._sentences)
            ours = list(filter(self._may_be_ours, whole))
            for place in self._likeliest([p for p in ours if lacks is None or self._has_its_like(p.text)])[:1]:
                stance = stance_at(place.text, 0, len(place.text), place.sentence.following, self._method.hedges)
                chance, _ = self._ask(place.sentence, stance.bare, self._value)
                found = judged(stance, place.sentence.quote, chance, self._models.name)
        if lacks is None or (found.bears_out and (found.strength or 0) >= 100 * SURE):
            return found
        return self._lacking(self._value, lacks)

    def _has_its_like(self, text: str) -> bool:
        assert self._models
        others = (text[name.start : name.end] for name in names_of(text))
        return any(self._models.similarity(self._value, other) >= _ONE_THING for other in others)

    def _lacking(self, what: str, lacks: Lack) -> Bearing:
        return Bearing(extent="silent", lacks=lacks, difference=f'it does not hold "{clip(what, 80)}"')


def _as_spelled(name: str, mention: str) -> str:
    """A model does not take `Taylor` for `John Taylor`, so it is asked about the one that the passage has."""
    return name if name.islower() or set(forms(name)) <= set(forms(mention)) else mention
