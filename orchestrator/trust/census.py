"""Any number of questions as flat arrays: a source casts a ballot for an answer, which belongs to a question."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from orchestrator.schema.track import Answer
from orchestrator.trust.groups import Figures, Flags, Groups, Places, Ties
from orchestrator.trust.polls import backer_keys, is_disputed

Copying = Mapping[str, Mapping[str, float]]  # copier, original: rate
Leanings = Mapping[tuple[str, tuple[str, str]], float]  # source, and predicate with value: how much of a vote


class Lists(NamedTuple):
    """The different lists of words that the answers to each question hold."""

    answers: Groups  # by list
    by_question: Groups
    words: Ties  # from a list to its words, which each question numbers afresh


class Values(NamedTuple):
    """The different values that the answers give, across all questions."""

    answers: Groups  # by value
    numbers: dict[tuple[str, str], int]  # by predicate and value, in order


class Census:
    def __init__(self, questions: Sequence[Sequence[Answer]]) -> None:
        self.questions = questions
        asked = [number for number, answers in enumerate(questions) for _ in answers]
        self.answers = Groups(asked, len(questions))
        backers = [backer_keys(answer) for answers in questions for answer in answers]
        self.sources = sorted({source for keys in backers for source in keys})
        self.place = {source: index for index, source in enumerate(self.sources)}
        self.ballots = Groups([index for index, keys in enumerate(backers) for _ in keys], len(backers))
        self.by_source = Groups([self.place[source] for keys in backers for source in keys], len(self.sources))
        cast = [(question, source) for question, keys in zip(asked, backers, strict=True) for source in keys]
        given = Counter(cast)
        # A source that gives several answers divides its vote among them.
        self.shares: Figures = np.array([1 / given[ballot] if ballot[1] else 1.0 for ballot in cast])
        self.in_list = np.array([bool(answers[0].words) for answers in questions for _ in answers])
        self.ruled = np.array([answer.ruled for answers in questions for answer in answers])

    @cached_property
    def by_question(self) -> Groups:
        """The ballots."""
        return Groups(self.answers.of[self.ballots.of], self.answers.count)

    @cached_property
    def values(self) -> Values:
        numbers: dict[tuple[str, str], int] = {}
        given = ((answer.predicate, answer.value) for answers in self.questions for answer in answers)
        of_answers = [numbers.setdefault(value, len(numbers)) for value in given]
        return Values(Groups(of_answers, len(numbers)), numbers)

    @cached_property
    def is_disputed(self) -> Flags:
        """For each question."""
        return np.array([is_disputed(answers) for answers in self.questions])

    @cached_property
    def finer(self) -> Ties:
        return self._ties(lambda answer: answer.finer)

    @cached_property
    def near(self) -> Ties:
        return self._ties(lambda answer: answer.near)

    @cached_property
    def overlapping(self) -> Ties:
        return self._ties(lambda answer: answer.overlapping)

    @cached_property
    def close(self) -> Ties:
        return self._ties(lambda answer: {*answer.near, *answer.overlapping})

    @cached_property
    def lists(self) -> Lists:
        lists: dict[tuple[int, tuple[str, ...]], int] = {}
        words: dict[tuple[int, str], int] = {}
        given = ((number, answer.words) for number, answers in enumerate(self.questions) for answer in answers)
        of_answers = [lists.setdefault(entry, len(lists)) for entry in given]
        held = [
            (index, words.setdefault((question, word), len(words)))
            for index, (question, listed) in enumerate(lists)
            for word in listed
        ]
        by_question = Groups([question for question, _ in lists], len(self.questions))
        return Lists(Groups(of_answers, len(lists)), by_question, Ties.of(held, len(lists), len(words)))

    def votes(self, copies: Copying, leanings: Leanings) -> Figures:
        """The ballots, each cut by the chance that it repeats another (Dong, Berti-Equille and Srivastava 2009)."""
        originals, rates = self._originals(copies)
        sources, answers = self.by_source.of, self.ballots.of
        cut = np.flatnonzero(rates[sources, 0])
        keys = answers * len(self.sources)
        cast, sought = keys + sources, keys[cut, None] + originals[sources[cut]]  # the ballots are in this order
        agrees = cast[np.minimum(np.searchsorted(cast, sought), len(cast) - 1)] == sought
        votes = self.unhabitual(leanings)
        votes[cut] *= (1 - rates[sources[cut]] * agrees).prod(axis=1)
        return votes

    def agreeing(self, heads: Figures) -> Figures:
        """For each answer, the heads that are for it, for a finer one or for a coarser one."""
        return heads + self.finer.gather(heads) + self.finer.spread(heads)

    def unhabitual(self, leanings: Leanings) -> Figures:
        """The ballots, with those cut that a source casts out of habit."""
        numbers, width = self.values.numbers, self.values.answers.count
        cuts = {
            self.place[s] * width + numbers[v]: vote
            for (s, v), vote in leanings.items()
            if s in self.place and v in numbers
        }
        cast = self.by_source.of * width + self.values.answers.of[self.ballots.of]
        votes, habitual = self.shares.copy(), np.flatnonzero(np.isin(cast, list(cuts)))
        votes[habitual] *= [cuts[key] for key in cast[habitual].tolist()]
        return votes

    def _originals(self, copies: Copying) -> tuple[Places, Figures]:
        """For each source, a row of its originals and one of the rates at which it copies them, filled up with 0."""
        rows = {
            self.place[source]: [
                (self.place[other], rate) for other, rate in copies[source].items() if other in self.place
            ]
            for source in self.sources
            if source in copies
        }
        shape = len(self.sources), max([1, *map(len, rows.values())])
        originals, rates = np.zeros(shape, dtype=np.intp), np.zeros(shape)
        for source, row in rows.items():
            if row:
                originals[source, : len(row)], rates[source, : len(row)] = zip(*row, strict=True)
        return originals, rates

    def _ties(self, others: Callable[[Answer], Iterable[int]]) -> Ties:
        firsts = accumulate(map(len, self.questions), initial=0)
        pairs = [
            (first + index, first + other)
            for first, answers in zip(firsts, self.questions, strict=False)
            for index, answer in enumerate(answers)
            for other in others(answer)
        ]
        return Ties.of(pairs, self.ballots.count, self.ballots.count)
