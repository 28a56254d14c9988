"""Reads a passage for a triple. Code finds the subject and the value, and a model says whether they are joined."""

import re
from collections.abc import Iterator

from orchestrator.match.passages.mentions import Mention, as_spelled, figures, forms, names_of, unqualified
from orchestrator.match.passages.query import Query, wordings
from orchestrator.match.passages.search import KINDS, Clause, Place, Search
from orchestrator.match.passages.stance import Stance, denies, is_negated, phrase_at, stance_at
from orchestrator.match.passages.verdicts import LIKELY, NEEDS_A_MODEL, SURE, TOO_HARD, Method, best, judged, lacking
from orchestrator.match.passages.windows import in_context
from orchestrator.match.reader import Inference
from orchestrator.match.sentences.lexicon import BIRTH, DEATH, ONE_OF_A_KIND, REPEATABLE, life_events
from orchestrator.match.sentences.parts import values_in
from orchestrator.schema.links import BY_WORDS, Bearing, Lack

_LONGER_SPELLING = 20  # characters
_ONE_THING = 0.6  # the cosine of two names that may be one, such as `Dutch` and `Netherlands`
_BOUNDED = re.compile(r"\b(?:until|before|after)\b")  # "did not die until 44 BC" is no denial


class TripleReading:
    def __init__(self, query: Query, passage: str, method: Method) -> None:
        self._query, self._passage, self._method, self._models = query, passage, method, method.models
        self._search = Search(query, passage, method)

    def read(self) -> Bearing:
        search = self._search
        if echo := search.stand_in():
            return Bearing(extent="silent", lacks="template", difference=f'"{echo}" only stands in for a real value')
        if not forms(search.value):
            return TOO_HARD
        places = list(search.places())
        ours = search.likeliest(places)
        if places and not ours:
            return lacking("name", search.subject)
        found = best(())
        for place in ours:
            if (found := best((found, self._read_at(place)))).extent == "states":
                break
        if found.extent == "silent" or found == NEEDS_A_MODEL:
            found = self._another_value() or found
        if not found.bears_out and not any(place.at.is_whole for place in places):
            found = self._without_the_value(found)
        echoes = (place.sentence.quote for place in ours if place.at.is_whole and not found.gives_no_support)
        return found.model_copy(update={"echoes": tuple(echo for echo in echoes if echo != found.sentence)})

    def _read_at(self, place: Place) -> Bearing:
        search, (sentence, text, at) = self._search, place
        if search.is_in_life_span(place):
            return judged(stance_at(text, at.start, at.end, sentence.following, self._method.hedges), sentence.quote)
        stance = stance_at(text, at.start, at.end, sentence.following, self._method.hedges)
        is_denied = is_negated(text, at.start) and not denies(search.predicate)
        clause = search.clause(place)
        told = life_events(
            min(clause.text, phrase_at(text, at.start, at.end), key=len) if self._models else clause.text
        )
        if stance.kind == "asks" or (search.event and (clause.is_of_kin or (told and not search.event & told))):
            return Bearing(extent="silent", sentence=sentence.quote)
        if self._models is None or (not clause.is_anothers and self._is_plain(place)):
            return self._by_words(place, clause, stance, is_denied)
        chance, against = self._ask(place, stance.bare, self._spelled(place))
        if is_denied and against >= LIKELY:
            return _denial(place, "it denies what the claim states", self._models.name)
        found = judged(stance, sentence.quote, chance, self._models.name)
        # Where no word stands for the predicate, a model is quick to supply the link itself.
        if found.bears_out and chance < SURE and not search.is_on_point(text):
            return found.model_copy(update={"extent": "unread", "difference": TOO_HARD.difference})
        return found

    def _is_plain(self, place: Place) -> bool:
        """A phrase that tells of the birth or death in question, and has no other value, needs no model."""
        search, phrase = self._search, phrase_at(place.text, place.at.start, place.at.end)
        if not (search.typed and search.event and search.event == life_events(phrase)):
            return False
        has_the_rest = search.asked - BIRTH - DEATH - KINDS <= set(forms(phrase))
        return has_the_rest and len(values_in(phrase, self._method.style)) <= 1 and search.is_said_outright(place)

    def _by_words(self, place: Place, clause: Clause, stance: Stance, is_denied: bool) -> Bearing:
        search = self._search
        if clause.is_anothers and search.event and life_events(clause.text):
            return Bearing(extent="silent", sentence=place.sentence.quote)
        is_ours = place.at.is_whole and not (clause.is_anothers or clause.is_of_kin)
        if not (is_ours and (search.typed or search.is_on_point(place.text))):
            return NEEDS_A_MODEL
        if not is_denied:
            return judged(stance, place.sentence.quote)
        is_flat = search.is_on_point(clause.text) and not _BOUNDED.search(place.text)
        return _denial(place, "it denies what the claim states", BY_WORDS) if is_flat else TOO_HARD

    def _spelled(self, place: Place) -> str:
        """The value as a model should see it: as the passage has it, if that is another form of it."""
        value = unqualified(self._search.value)
        if not place.at.is_whole or len(place.words) > len(value) + _LONGER_SPELLING:
            return value
        return place.words if self._search.typed else as_spelled(value, place.words)

    def _ask(self, place: Place, text: str, value: str) -> Inference:
        """Whether the place's sentence, as `text`, gives the subject this value."""
        found = []
        for answer in self._answers(place, text, value):
            found.append(answer)
            if max(answer) >= SURE:  # a clumsier wording must not undo a clear answer
                break
        return Inference(max(each.entails for each in found), found[0].contradicts)

    def _answers(self, place: Place, text: str, value: str) -> Iterator[Inference]:
        """For each wording of the triple, as it is asked for."""
        assert self._models
        search, own = self._search, self._query.text
        before = (number for number in search.naming if number <= place.sentence.number)
        named = max(before, default=min(search.naming, default=-1))
        subject = search.naming.get(named) or unqualified(search.subject)
        premise = in_context(text, place.sentence, search.sentences, subject, named)
        for hypothesis in [*wordings(subject, search.predicate, value), *([own] if own and value in own else [])]:
            yield self._models.infer(premise, hypothesis)

    def _another_value(self) -> Bearing | None:
        """A denial, if the passage states another value where only one can hold."""
        search, is_declared = self._search, self._query.exclusive
        is_measure = search.typed and self._models and not search.asked & REPEATABLE
        if not (is_declared or (is_declared is None and (is_measure or search.asked & ONE_OF_A_KIND))):
            return None
        if self._models is None:
            rivals = (p for p in search.rivals() if search.typed and search.is_on_point(search.clause(p).text))
        else:
            rivals = (place for place in search.rivals() if is_declared or search.is_on_point(place.text))
        for place in search.likeliest(rivals):
            # Another place may lie within the claimed one, so the model also has to find two names at odds.
            if search.typed or next(self._answers(place, place.text, search.value)).contradicts >= LIKELY:
                rival = self._query._replace(text=None, values=(place.words,))
                found = TripleReading(rival, self._passage, self._method)._read_at(place)
                if found.extent == "states" and (found.strength or 100) >= 100 * SURE:
                    return _denial(place, f"it has {place.words} for {search.value}", found.found_by)
        return None

    def _without_the_value(self, found: Bearing) -> Bearing:
        """A figure has to be there. A name may be there in another form, and anything else in other words."""
        search, models, lacks = self._search, self._models, self._sort_of_value()
        if found.extent != "silent":
            return found.model_copy(update={"lacks": lacks}) if found.extent == "denies" else found
        if models and lacks != "figure" and not found.sentence:
            anywhere = (Place(s, s.text, Mention(len(s.text), len(s.text), False)) for s in search.sentences)
            for place in search.likeliest(p for p in anywhere if not lacks or self._has_its_like(p.text))[:1]:
                stance = stance_at(place.text, 0, len(place.text), place.sentence.following, self._method.hedges)
                chance, _ = self._ask(place, stance.bare, search.value)
                found = judged(stance, place.sentence.quote, chance, models.name)
        if lacks and (found.strength or 0) < 100 * SURE:
            return lacking(lacks, search.value)
        return found if models else NEEDS_A_MODEL

    def _sort_of_value(self) -> Lack | None:
        """None for ordinary words."""
        value = self._search.value
        if self._search.typed or figures(value):
            return "figure"
        return None if value.islower() or value in ("True", "False", "Yes", "No") else "name"

    def _has_its_like(self, text: str) -> bool:
        assert self._models
        others = (text[name.start : name.end] for name in names_of(text))
        return any(self._models.similarity(self._search.value, other) >= _ONE_THING for other in others)


def _denial(place: Place, difference: str, found_by: str) -> Bearing:
    return Bearing(extent="denies", sentence=place.sentence.quote, difference=difference, found_by=found_by)
