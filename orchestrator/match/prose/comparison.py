"""Tells the relation of two statements.

Code compares the values and names, and a model says only whether the wording around them means the same. Such a
model calls almost any two views a contradiction, so its word for that is never enough: there has to be a
difference that code can name.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from orchestrator.match.dates import describe
from orchestrator.match.periods import period_key, periods_overlap
from orchestrator.match.prose.alignment import Alignment, Pair
from orchestrator.match.prose.by_words import DENIED, compare_wordings, dates_conflict, name_dates
from orchestrator.match.prose.lexicon import EXPLANATIONS, HEDGES, ONCE_ONLY, QUANTIFIERS, REPEATABLE, stem
from orchestrator.match.prose.parts import Parts, Value, affirm, parts_of
from orchestrator.match.prose.statements import LONGEST_STATEMENT, Statement
from orchestrator.match.reader import Reader
from orchestrator.match.style import Style
from orchestrator.schema.links import BY_WORDS, Comparison, Relation
from orchestrator.schema.reading import Reading
from orchestrator.text import words

# Cosines: below the first, two statements are not compared; from the second, they are on one question.
NEAR = 0.55
_ONE_QUESTION = 0.70
# Chances of entailment. A merge hides one wording behind another, so it takes more.
_FOLLOWS = 0.90
_SAME = 0.95
_CONTRADICTS = 0.5


def compare(a: Statement, b: Statement, style: Style, reader: Reader | None) -> Comparison:
    by_words = compare_by_words(a, b)
    is_settled = by_words.relation is not Relation.PERSPECTIVE and a.home == b.home and _frame(a) == _frame(b)
    if reader is None or is_settled or max(len(a.text), len(b.text)) > LONGEST_STATEMENT:
        return by_words
    if b.text < a.text:  # either order gets the same answer
        return compare(b, a, style, reader).reversed()
    found = _by_meaning(a, b, style, reader)
    return (
        by_words if by_words.relation.overlaps and found.relation in (Relation.UNRELATED, by_words.relation) else found
    )


def compare_by_words(a: Statement, b: Statement) -> Comparison:
    if a.home != b.home or not a.reading.wording:
        return Comparison(relation=Relation.UNRELATED, reason="their words do not match", found_by=BY_WORDS)
    return compare_wordings(a.reading, b.reading, exclusive=bool(a.exclusive or b.exclusive))


def _frame(statement: Statement) -> str | None:
    return statement.reading.wording.frame if statement.reading.wording else None


def _by_meaning(a: Statement, b: Statement, style: Style, reader: Reader) -> Comparison:
    mine, theirs = parts_of(a, style, reader), parts_of(b, style, reader)
    mine, theirs, periods_agree = *_with_period(a, mine, theirs, b), True
    if period_key(a.period) != period_key(b.period) and len(mine.text) + len(theirs.text) == len(a.text + b.text):
        periods_agree = False
    exclusive = True if a.exclusive or b.exclusive else False if False in (a.exclusive, b.exclusive) else None
    inquiry = _Inquiry(Alignment(mine, theirs), reader, style, exclusive)
    if not periods_overlap(a.period, b.period):
        return inquiry.found(Relation.UNRELATED, "their periods are apart")
    if any(side.reading.kind == "unreadable" or (side.period and side.period.unreadable) for side in (a, b)):
        return inquiry.found(Relation.UNRELATED, "a value or period cannot be read")
    found = inquiry.result()
    if not periods_agree and found.relation in (Relation.DUPLICATE, Relation.REFINES):
        return inquiry.found(Relation.UNRELATED, "they say the same of different periods")
    return found


def _with_period(a: Statement, mine: Parts, theirs: Parts, b: Statement) -> tuple[Parts, Parts]:
    """Where one has a period and the other a date in its text, both get the date in their text."""

    def spell(statement: Statement, own: Parts, other: Parts, other_has_period: bool) -> Parts:
        span = statement.dates
        if not span or other_has_period or _dates(own) or not _dates(other):
            return own
        text = f"{own.text} in {describe(span)}"
        same = next((date.reading for date in _dates(other) if date.reading.span == span), None)
        reading = same or Reading(kind="date", key=f"period {span}", span=span)
        return Parts(text, (*own.values, Value(len(own.text) + 4, len(text), reading, is_bound=True)), own.names)

    return spell(a, mine, theirs, bool(b.period)), spell(b, theirs, mine, bool(a.period))


def _dates(parts: Parts) -> list[Value]:
    return [value for value in parts.values if value.reading.kind == "date"]


@dataclass
class _Inquiry:
    pair: Alignment
    reader: Reader
    style: Style
    exclusive: bool | None

    def result(self) -> Comparison:
        a, b = self.pair.a, self.pair.b
        if a.names and b.names and a.names[0] in self.pair.reversed.new_names and b.names[0] in self.pair.new_names:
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
            steps = [self._roles, self._opposites, self._names, self._entailment]
        return next(filter(None, (step() for step in steps)), None) or self._question()

    def found(self, relation: Relation, reason: str) -> Comparison:
        return Comparison(relation=relation, reason=reason, found_by=self.reader.name)

    def _refines(self, a_is_finer: bool, reason: str) -> Comparison:
        return self.found(Relation.REFINES, reason).model_copy(update={"finer": "a" if a_is_finer else "b"})

    @cached_property
    def _similarity(self) -> float:
        return self.reader.similarity(self.pair.a.gist, self.pair.b.gist)

    def _entails(self, pair: Alignment) -> float:
        """The chance that `b` follows from `a`, if their values were the same."""
        if not pair.adds_nothing or pair.roles_swapped or self._turns_on_a_rare_word(pair):
            return 0
        return self.reader.infer(f"{pair.a.text}.", f"{pair.b_in_terms_of_a()}.").entails

    def _turns_on_a_rare_word(self, pair: Alignment) -> bool:
        """The model guesses where it hardly knows a word: it takes `pontifex maximus` to imply `consul`."""
        mine, theirs = pair.own_words, pair.reversed.own_words
        return bool(mine and theirs) and not all(map(self.reader.knows, mine + theirs))

    def _contradicts(self) -> bool:
        return self.reader.infer(f"{self.pair.a.text}.", f"{self.pair.b.text}.").contradicts >= _CONTRADICTS

    def _entailment(self) -> Comparison | None:
        forward, backward = self._entails(self.pair), self._entails(self.pair.reversed)
        if min(forward, backward) >= _SAME:
            return self.found(Relation.DUPLICATE, "each follows from the other, with the same names and values")
        if max(forward, backward) >= _FOLLOWS:
            return self._refines(forward > backward, "one follows from the other, which says more")
        return None

    def _denial(self) -> Comparison | None:
        pair = self.pair.reversed if self.pair.a.is_denial else self.pair  # `a` asserts
        covered = all(p.relation is Relation.REFINES and p.a_is_finer for p in pair.differences)
        if (
            not covered
            or not pair.adds_nothing
            or pair.roles_swapped
            or _is_hedged(pair.b, QUANTIFIERS)
            or _is_hedged(pair.a)
        ):
            return None
        if self.reader.infer(f"{pair.a.text}.", f"{affirm(pair.b_in_terms_of_a())}.").entails < _FOLLOWS:
            return None
        return self.found(Relation.CONFLICT, DENIED)

    def _values(self) -> Comparison | None:
        pair, differences = self.pair, self.pair.differences
        forward, backward = self._entails(pair) >= _FOLLOWS, self._entails(pair.reversed) >= _FOLLOWS
        if pair.a.is_denial or not (forward or backward):
            return None
        if all(p.relation is Relation.REFINES and not (p.a.is_bound or p.b.is_bound) for p in differences):
            finer = {p.a_is_finer for p in differences}
            if (finer == {True} and forward) or (finer == {False} and backward):
                return self._refines(finer == {True}, f"one is more exact ({self._values_named(differences[0])})")
            return self.found(Relation.PERSPECTIVE, "each is more exact than the other in something")
        clashes = [p for p in differences if p.relation is Relation.CONFLICT]
        if len(clashes) > 1:
            return None
        clash = (clashes or differences)[0]
        one, other = clash.a.reading, clash.b.reading
        difference = f"the {one.kind} differs ({self._values_named(clash)})"
        if one.kind == "date" and one.span and other.span:
            difference = name_dates(one.span, other.span)
        relation = self._weigh(clash, forward, backward) if clashes else Relation.PERSPECTIVE
        return self.found(relation, difference if relation is Relation.CONFLICT else f"{difference}, but both can hold")

    def _weigh(self, clash: Pair, forward: bool, backward: bool) -> Relation:
        """Whether a thing can have both values. The plainer wording tells what the thing is."""
        a, b = self.pair.a, self.pair.b
        if self.exclusive is False:
            return Relation.UNRELATED
        if clash.a.is_bound or clash.b.is_bound or _is_hedged(a) or _is_hedged(b):
            return Relation.PERSPECTIVE
        if clash.a.reading.kind != "date":
            is_one_thing = self.exclusive or (forward and backward and _is_definite(a) and _is_definite(b))
            return Relation.CONFLICT if is_one_thing else Relation.PERSPECTIVE
        if self.exclusive:
            return Relation.CONFLICT
        assert clash.a.reading.span
        assert clash.b.reading.span
        plainer = [side for side, follows in ((b, forward), (a, backward)) if follows]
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
        if _is_hedged(pair.a, QUANTIFIERS) or _is_hedged(pair.b, QUANTIFIERS) or not self._contradicts():
            return None
        return self.found(Relation.CONFLICT, "one says {} where the other says {}".format(*pair.opposites))

    def _names(self) -> Comparison | None:
        """One name for another, in a place that has room for one."""
        a, b = self.pair.a, self.pair.b
        mine, theirs = self.pair.reversed.new_names, self.pair.new_names
        if len(mine) != 1 or len(theirs) != 1 or min(len(a.names), len(b.names)) < 2 or self.pair.differences:
            return None
        has_one = a.has_room_for_one(mine[0])
        if not (self.exclusive or (has_one and self.exclusive is None)) or a.is_denial or b.is_denial:
            return None
        if _is_hedged(a) or _is_hedged(b) or not self._contradicts():
            return None
        alike = f"{b.rewritten([(theirs[0], a.at(mine[0]))])}."
        if (
            min(self.reader.infer(f"{a.text}.", alike).entails, self.reader.infer(alike, f"{a.text}.").entails)
            < _FOLLOWS
        ):
            return None
        return self.found(Relation.CONFLICT, f"the name differs ({a.at(mine[0])} or {b.at(theirs[0])})")

    def _question(self) -> Comparison:
        """Two views of one thing, as against two facts about it."""
        pair = self.pair
        both_explain = not any(EXPLANATIONS.isdisjoint(map(stem, words(side.text))) for side in (pair.a, pair.b))
        names_differ = pair.new_names and pair.reversed.new_names
        events_differ = not (ONCE_ONLY | REPEATABLE).isdisjoint(set(pair.a.stems) ^ set(pair.b.stems))
        are_facts = pair.differences or ((names_differ or events_differ) and not both_explain)
        if not are_facts and self._similarity >= (NEAR if both_explain else _ONE_QUESTION):
            return self.found(Relation.PERSPECTIVE, "they are on one question, with no difference that excludes either")
        return self.found(Relation.UNRELATED, "neither follows from the other, and nothing that they say clashes")


def _is_hedged(parts: Parts, also: frozenset[str] = frozenset()) -> bool:
    return not (HEDGES | also).isdisjoint(parts.words)


def _is_definite(parts: Parts) -> bool:
    """`The legion had 5,000 men` is about one thing; `Two dogs are running` need not be."""
    return bool(parts.names) or parts.text.lower().startswith("the ")
