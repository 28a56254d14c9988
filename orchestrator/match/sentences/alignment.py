"""What code can see of the difference between two sentences."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import combinations
from math import inf
from typing import NamedTuple

from orchestrator.match.sentences.lexicon import PREPOSITIONS, RIVAL_PREPOSITIONS, SYNONYMS, are_opposites, stem
from orchestrator.match.sentences.names import Name
from orchestrator.match.sentences.parts import Parts, Value
from orchestrator.schema.links import Relation
from orchestrator.text import words
from orchestrator.values.kinds import is_finer, relate_values

_MOST_ROLES = 12
_SHARED_ROOT = 6  # letters, as in `consul` and `consulship`


class Pair(NamedTuple):
    """Two values that fill the same place."""

    a: Value
    b: Value
    relation: Relation

    @property
    def a_is_finer(self) -> bool:
        return is_finer(self.a.reading, self.b.reading)


@dataclass(frozen=True)
class Alignment:
    a: Parts
    b: Parts

    @cached_property
    def reversed(self) -> "Alignment":
        return Alignment(self.b, self.a)

    @cached_property
    def pairs(self) -> list[Pair]:
        """Values are paired by kind, in order. Where one side has more of a kind, only those that agree are."""
        pairs = []
        for kind in sorted({value.reading.kind for value in self.a.values}):
            mine, theirs = ([v for v in side.values if v.reading.kind == kind] for side in (self.a, self.b))
            if len(mine) == len(theirs) and {v.reading.key for v in mine} != {v.reading.key for v in theirs}:
                pairs += [Pair(a, b, relate_values(a.reading, b.reading)) for a, b in zip(mine, theirs, strict=True)]
                continue
            for value in mine:
                if twin := next((other for other in theirs if other.reading.key == value.reading.key), None):
                    theirs.remove(twin)
                    pairs.append(Pair(value, twin, Relation.DUPLICATE))
        return pairs

    @cached_property
    def differences(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.relation is not Relation.DUPLICATE]

    @cached_property
    def new_names(self) -> list[Name]:
        """Those of `b` that `a` lacks."""
        return [name for name in self.b.names if self.a.lacks(name)]

    @property
    def namesake_beyond(self) -> float:
        """Where one gives only part of the other's name: how many years apart two dates show two people."""
        if not (self.a.names and self.b.names) or self.a.names[0].words in (name.words for name in self.b.names):
            return inf
        return 10 if min(len(side.names[0].words) for side in (self.a, self.b)) == 1 else 2

    @cached_property
    def own_words(self) -> list[str]:
        """The words of `a`, names aside, that `b` has in no form."""
        named = {word for name in (*self.a.names, *self.b.names) for word in name.words}
        theirs = {word[:_SHARED_ROOT] for word in self.b.stems}
        return [
            word
            for word in self.a.words
            if stem(word) in self.a.stems and word not in named and stem(word)[:_SHARED_ROOT] not in theirs
        ]

    @property
    def adds_nothing(self) -> bool:
        """Whether `b` could follow from `a`. A model is too quick to think so across names, values and hedges."""
        is_surer = self.a.is_hedged and not self.b.is_hedged
        is_narrower = "only" in self.b.words and "only" not in self.a.words
        return len(self.pairs) == len(self.b.values) and not (self.new_names or is_surer or is_narrower)

    @cached_property
    def prepositions_differ(self) -> bool:
        """Exports to China are not exports from China, and a rise by 5% is no rise to 5%."""
        twins = [(mine, theirs) for mine in self.a.names for theirs in self.b.names if mine.is_one_with(theirs)]
        places: list[tuple[Value | Name, Value | Name]] = [*twins, *((pair.a, pair.b) for pair in self.pairs)]
        leads = [{self.a.word_before(mine), self.b.word_before(theirs)} for mine, theirs in places]
        return any(len(lead) == 2 and lead <= rivals for lead in leads for rivals in RIVAL_PREPOSITIONS)

    @property
    def adds_an_occasion(self) -> bool:
        """Released "in China" is another release. A birth has only one place, however."""
        return not self.a.life_events and any(
            side.b.word_before(name) in PREPOSITIONS - {"by", "of"}
            for side in (self, self.reversed)
            for name in side.new_names
        )

    @property
    def tell_other_events(self) -> bool:
        """A model takes the end of a reign for a death, and a coronation for a birth."""
        return bool(self.own_words and self.reversed.own_words) and self.a.life_events != self.b.life_events

    @property
    def differ_by_synonyms(self) -> bool:
        """Whether one only adds words to the other, or puts a listed word for its like."""
        mine, theirs = (set(map(stem, pair.own_words)) for pair in (self, self.reversed))
        return not (mine and theirs) or any(alike & mine and alike & theirs for alike in SYNONYMS)

    def levelled(self, replacing: tuple[Name, Name] | None = None) -> tuple[str, str]:
        """Both texts with the same values and names, so that a model is asked about the wording alone.

        Dates and a lone subject become stock ones. Rare words throw a small model, and one answer then serves many.
        """
        mine: list[tuple[Value | Name, str]] = []
        theirs: list[tuple[Value | Name, str]] = [(replacing[1], self.a.at(replacing[0]))] if replacing else []
        for year, pair in enumerate(self.pairs, 1900):
            stock = str(year) if pair.a.reading.kind == "date" else self.a.at(pair.a)
            mine.append((pair.a, stock))
            theirs.append((pair.b, stock))
        for name in self.b.names:
            if len(twins := [other for other in self.a.names if other.is_one_with(name)]) == 1:
                is_lone_subject = len(self.a.names) == len(self.b.names) == 1 and name.start == 0
                stock = "Alex" if is_lone_subject else self.a.at(twins[0])
                mine += [(twins[0], stock)] * is_lone_subject
                theirs.append((name, stock))
        return self.a.rewritten(mine), self.b.rewritten(theirs)

    @cached_property
    def opposites(self) -> tuple[str, str] | None:
        """The two words, if they are opposites and next to all that differs."""
        mine, theirs = set(self.a.stems) - set(self.b.stems), set(self.b.stems) - set(self.a.stems)
        if len(mine) + len(theirs) > 3:
            return None
        pairs = ((one, other) for one in self.a.words for other in self.b.words)
        return next(
            (p for p in pairs if stem(p[0]) in mine and stem(p[1]) in theirs and are_opposites(*map(stem, p))), None
        )

    @cached_property
    def roles_swapped(self) -> bool:
        """Whether two things have changed places, as in `A defeated B` and `B defeated A`."""
        mine, theirs = words(self.a.text), words(self.b.text)
        named = {word for name in self.a.names for word in name.words}
        shared = [w for w in mine if stem(w) in self.a.stems and mine.count(w) == theirs.count(w) == 1]
        for one, other in combinations(shared[:_MOST_ROLES], 2):
            between = mine[mine.index(one) + 1 : mine.index(other)]
            if theirs.index(one) < theirs.index(other) or not set(between) - {"and", "or", "a", "the", *named}:
                continue
            swapped = [other if word == one else one if word == other else word for word in mine]
            same_voice = ("by" in mine) == ("by" in theirs)
            enough = 0.85 if same_voice and {one, other} <= named else 1
            if SequenceMatcher(None, swapped, theirs).ratio() >= enough:
                return True
        return False
