"""Tells the relation of two sentences from their meaning.

Code compares the values and names, and a model says only whether the wording around them means the same. Such a
model calls almost any two views a contradiction, so its word for that is never enough: there has to be a
difference that code can name.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from orchestrator.match.reader import SentenceReader
from orchestrator.match.sentences.alignment import Alignment, Pair
from orchestrator.match.sentences.by_words import DENIED, dates_conflict, name_dates, years_apart
from orchestrator.match.sentences.entailment import (
    FOLLOWS,
    SAME,
    contradicts,
    could_follow,
    entailment,
    follows,
    turns_on_a_rare_word,
)
from orchestrator.match.sentences.lexicon import EXPLANATIONS, ONCE_ONLY, QUANTIFIERS, REPEATABLE, stem
from orchestrator.match.sentences.parts import Parts, affirm
from orchestrator.schema.links import Comparison, Relation
from orchestrator.text import words

# Cosines: below the first, two statements are not compared; from the second, they are on one question.
NEAR = 0.55
_ONE_QUESTION = 0.70


@dataclass
class Inquiry:
    pair: Alignment
    reader: SentenceReader
    exclusive: bool | None

    def result(self, *, conflict_only: bool = False) -> Comparison:
        """With `conflict_only`, the model is spared what could only show that they agree."""
        a, b = self.pair.a, self.pair.b
        if a.names and b.names and b.lacks(a.names[0]) and a.lacks(b.names[0]):
            return self._names() or self.found(
                Relation.UNRELATED, f"one is about {a.at(a.names[0])}, and one about {b.at(b.names[0])}"
            )
        if self._similarity < NEAR:
            return self.found(Relation.UNRELATED, "they are about different things")
        steps: list[Callable[[], Comparison | None]]
        if a.is_denial != b.is_denial:
            steps = [self._denial]
        elif self.pair.differences:
            steps = [self._values]
        else:
            steps = [self._roles, self._opposites, self._names, *[self._entailment] * (not conflict_only)]
        return next(filter(None, (step() for step in steps)), None) or self._question()

    def found(self, relation: Relation, reason: str) -> Comparison:
        return Comparison(relation=relation, reason=reason, found_by=self.reader.name)

    def _refines(self, a_is_finer: bool, reason: str) -> Comparison:
        return self.found(Relation.REFINES, reason).model_copy(update={"finer": "a" if a_is_finer else "b"})

    @cached_property
    def _similarity(self) -> float:
        return self.reader.similarity(self.pair.a.gist, self.pair.b.gist)

    def _entailment(self) -> Comparison | None:
        forward, backward = entailment(self.pair, self.reader)
        if min(forward, backward) >= SAME:
            return self.found(Relation.DUPLICATE, "each follows from the other, with the same names and values")
        if max(forward, backward) >= FOLLOWS:
            return self._refines(forward > backward, "one follows from the other, which says more")
        return None

    def _denial(self) -> Comparison | None:
        pair = self.pair.reversed if self.pair.a.is_denial else self.pair  # `a` asserts
        covered = all(p.relation is Relation.REFINES and p.a_is_finer for p in pair.differences)
        if not covered or not could_follow(pair, self.reader) or _is_loose(pair.b) or pair.a.is_hedged:
            return None
        assertion, denial = pair.levelled()
        if follows(assertion, affirm(denial), self.reader) < FOLLOWS:
            return None
        return self.found(Relation.CONFLICT, DENIED)

    def _values(self) -> Comparison | None:
        pair, differences = self.pair, self.pair.differences
        clashes = [p for p in differences if p.relation is Relation.CONFLICT]
        if pair.a.is_denial or len(clashes) > 1 or (clashes and self._is_another_occasion(clashes[0])):
            return None
        forward, backward = (chance >= FOLLOWS for chance in entailment(pair, self.reader))
        # Unless it is plainly one thing that they speak of, the values have no bearing on each other.
        one_way_will_do = not clashes or (pair.differ_by_synonyms and not pair.adds_an_occasion)
        if not ((forward and backward) or ((forward or backward) and one_way_will_do)):
            return None
        if all(p.relation is Relation.REFINES and not (p.a.is_bound or p.b.is_bound) for p in differences):
            finer = {p.a_is_finer for p in differences}
            if (finer == {True} and forward) or (finer == {False} and backward):
                return self._refines(finer == {True}, f"one is more exact ({self._values_named(differences[0])})")
            return self.found(Relation.PERSPECTIVE, "each is more exact than the other in something")
        clash = (clashes or differences)[0]
        one, other = clash.a.reading, clash.b.reading
        difference = f"the {one.kind} differs ({self._values_named(clash)})"
        if one.kind == "date" and one.span and other.span:
            difference = name_dates(one.span, other.span)
        relation = self._weigh(clash, forward, backward) if clashes else Relation.PERSPECTIVE
        return self.found(relation, difference if relation is Relation.CONFLICT else f"{difference}, but both can hold")

    def _is_another_occasion(self, clash: Pair) -> bool:
        if self.exclusive is not None:
            return not self.exclusive
        return clash.a.reading.kind == "date" and self.pair.a.event.repeatable and self.pair.b.event.repeatable

    def _weigh(self, clash: Pair, forward: bool, backward: bool) -> Relation:
        """Whether a thing can have both values. The plainer wording tells what the thing is."""
        a, b = self.pair.a, self.pair.b
        if clash.a.is_bound or clash.b.is_bound or a.is_hedged or b.is_hedged:
            return Relation.PERSPECTIVE
        if clash.a.reading.kind != "date":
            is_one_thing = self.exclusive or (forward and backward and _is_definite(a) and _is_definite(b))
            return Relation.CONFLICT if is_one_thing else Relation.PERSPECTIVE
        assert clash.a.reading.span
        assert clash.b.reading.span
        if years_apart(clash.a.reading.span, clash.b.reading.span) > self.pair.namesake_beyond:
            return Relation.UNRELATED
        if self.exclusive:
            return Relation.CONFLICT
        plainer = [side for side, is_implied in ((b, forward), (a, backward)) if is_implied]
        verdicts = {dates_conflict(side.event, clash.a.reading.span, clash.b.reading.span) for side in plainer}
        return next(r for r in (Relation.CONFLICT, Relation.PERSPECTIVE, Relation.UNRELATED) if r in verdicts)

    def _values_named(self, pair: Pair) -> str:
        return f"{self.pair.a.at(pair.a)} or {self.pair.b.at(pair.b)}"

    def _roles(self) -> Comparison | None:
        return (
            self.found(Relation.PERSPECTIVE, "the same parties have opposite roles")
            if self.pair.roles_swapped
            else None
        )

    def _opposites(self) -> Comparison | None:
        pair = self.pair
        if not pair.opposites or pair.a.is_denial or not (pair.adds_nothing and pair.reversed.adds_nothing):
            return None
        is_any_one = re.search(rf"\b{re.escape(pair.opposites[0])} an? ", pair.a.text)  # won a battle, and lost one
        if (
            is_any_one
            or pair.roles_swapped
            or _is_loose(pair.a)
            or _is_loose(pair.b)
            or not contradicts(self.pair, self.reader)
        ):
            return None
        return self.found(Relation.CONFLICT, "one says {} where the other says {}".format(*pair.opposites))

    def _names(self) -> Comparison | None:
        """One name for another, in a place that has room for one."""
        a, b = self.pair.a, self.pair.b
        if min(len(a.names), len(b.names)) < 2:
            return None
        mine, theirs = self.pair.reversed.new_names, self.pair.new_names
        if len(mine) != 1 or len(theirs) != 1 or self.pair.differences:
            return None
        has_one = a.has_room_for_one(mine[0]) and b.has_room_for_one(theirs[0])
        if not (self.exclusive or (has_one and self.exclusive is None)) or a.is_denial or b.is_denial:
            return None
        if a.is_hedged or b.is_hedged or not contradicts(self.pair, self.reader):
            return None
        one, other = self.pair.levelled(replacing=(mine[0], theirs[0]))
        if (
            self.pair.tell_other_events
            or min(follows(one, other, self.reader), follows(other, one, self.reader)) < FOLLOWS
        ):
            return None
        return self.found(Relation.CONFLICT, f"the name differs ({a.at(mine[0])} or {b.at(theirs[0])})")

    def _question(self) -> Comparison:
        """Two views of one thing, as against two facts about it."""
        pair = self.pair
        both_explain = not any(EXPLANATIONS.isdisjoint(map(stem, words(side.text))) for side in (pair.a, pair.b))
        names_differ = pair.new_names and pair.reversed.new_names
        unshared = set(pair.a.stems) ^ set(pair.b.stems)
        events_differ = pair.tell_other_events or not (ONCE_ONLY | REPEATABLE).isdisjoint(unshared)
        terms_differ = bool(pair.pairs) and turns_on_a_rare_word(pair, self.reader)  # such as two offices in one year
        are_facts = pair.differences or ((names_differ or events_differ or terms_differ) and not both_explain)
        if not are_facts and self._similarity >= (NEAR if both_explain else _ONE_QUESTION):
            return self.found(Relation.PERSPECTIVE, "they are on one question, with no difference that excludes either")
        return self.found(Relation.UNRELATED, "neither follows from the other, and nothing that they say clashes")


def _is_loose(parts: Parts) -> bool:
    return parts.is_hedged or not QUANTIFIERS.isdisjoint(parts.words)


def _is_definite(parts: Parts) -> bool:
    """`The legion had 5,000 men` is about one thing; `Two dogs are running` need not be."""
    return bool(parts.names) or parts.text.lower().startswith("the ")
