"""Any number of questions as flat arrays: a source casts a ballot for an answer, which belongs to a question."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from orchestrator.schema.track import Answer
from orchestrator.trust.groups import Figures, Groups, Places, Ties
from orchestrator.trust.polls import backer_keys, is_disputed

Copying = Mapping[str, Mapping[str, float]]  # copier, original: rate


class Lists(NamedTuple):
    """The different lists of words that the answers to each question hold."""

    answers: Groups  # by list
    by_question: Groups
    words: Ties  # from a list to its words, which each question numbers afresh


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

    @cached_property
    def disputed_sizes(self) -> list[int]:
        """How many answers each disputed question has."""
        return [len(answers) for answers in self.questions if is_disputed(answers)]

    def votes(self, copies: Copying) -> Figures:
        """The ballots, each cut by the chance that it repeats another (Dong, Berti-Equille and Srivastava 2009)."""
        originals, rates = self.originals(copies)
        sources, answers = self.by_source.of, self.ballots.of
        cut = np.flatnonzero(rates[sources, 0])
        agrees = self.find(answers, answers[cut], originals[sources[cut]]) >= 0
        votes = self.shares.copy()
        votes[cut] *= (1 - rates[sources[cut]] * agrees).prod(axis=1)
        return votes

    def originals(self, copies: Copying) -> tuple[Places, Figures]:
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

    def find(self, groups: Places, within: Places, sources: Places) -> Places:
        """The last ballot of each source, or -1. Each row of `sources` is sought within one of the ballots' groups."""
        keys = groups * len(self.sources) + self.by_source.of
        order = np.argsort(keys, kind="stable")
        wanted = within[:, None] * len(self.sources) + sources
        found = order[np.searchsorted(keys[order], wanted, side="right") - 1]
        return np.where(keys[found] == wanted, found, -1)

    def _ties(self, others: Callable[[Answer], Iterable[int]]) -> Ties:
        firsts = accumulate(map(len, self.questions), initial=0)
        pairs = [
            (first + index, first + other)
            for first, answers in zip(firsts, self.questions, strict=False)
            for index, answer in enumerate(answers)
            for other in others(answer)
        ]
        return Ties.of(pairs, self.ballots.count, self.ballots.count)
