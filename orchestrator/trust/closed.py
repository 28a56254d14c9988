"""Predicates with few possible values, on which each source has its own way of mixing them up.

This is the model of Dawid and Skene (1979). A source's table is drawn toward the common one, scaled by how often the
source is right, so that a short record gives no extreme figure.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from orchestrator.trust.census import Census
from orchestrator.trust.groups import Figures, Flags, Places

_MOST_VALUES = 12
_LEAST_QUESTIONS = 10  # on which a value is given
_COVERAGE = 0.9  # of the predicate's ballots, by those values
_PRIOR = 6  # typical answers that each row of a source's table starts with


class Confusions(NamedTuple):
    """A table has a row for each value that may be true, and a column for each that may be given."""

    shares: Figures  # how often each value is the true one
    typical: Figures
    sources: Mapping[str, Figures]


def closed_predicates(census: Census) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each with its possible values."""
    values = census.values
    questions, heads = values.answers.sizes(), values.answers.sum(census.ballots.sizes() * 1.0)
    by_predicate = defaultdict(list)
    for (predicate, value), number in values.numbers.items():
        by_predicate[predicate].append((-questions[number], value, heads[number]))
    for predicate in sorted(by_predicate.keys() - {""}):
        given = by_predicate[predicate]
        common = [(value, cast) for times, value, cast in sorted(given)[:_MOST_VALUES] if -times >= _LEAST_QUESTIONS]
        if len(common) > 1 and sum(cast for _, cast in common) >= _COVERAGE * sum(cast for *_, cast in given):
            yield predicate, tuple(sorted(value for value, _ in common))


class ClosedQuestions:
    """The questions of one such predicate on which only its possible values were given."""

    def __init__(self, census: Census, predicate: str, values: tuple[str, ...]) -> None:
        self._census, self.predicate, self.values = census, predicate, values
        columns = np.full(census.values.answers.count, -1)
        for column, value in enumerate(values):
            if (number := census.values.numbers.get((predicate, value))) is not None:
                columns[number] = column
        column_of = columns[census.values.answers.of]
        is_closed = ~census.answers.any((column_of < 0) | (census.finer.start.sizes() > 0))
        row_of = (is_closed.cumsum() - 1)[census.answers.of]
        self.answers: Flags = is_closed[census.answers.of]
        self._count = int(is_closed.sum())
        self._cells: tuple[Places, Places] = row_of[self.answers], column_of[self.answers]
        self._ballots = np.flatnonzero(self.answers[census.ballots.of])
        chosen = census.ballots.of[self._ballots]
        self._rows, self._columns, self._sources = row_of[chosen], column_of[chosen], census.by_source.of[self._ballots]

    def of_answers(self, chances: Figures) -> Figures:
        """`chances` has a row for each question and a column for each value, given or not."""
        return chances[self._cells]

    def vote(self, votes: Figures) -> Figures:
        heads = np.full((self._count, len(self.values)), 1e-9)
        np.add.at(heads, (self._rows, self._columns), votes[self._ballots])
        return self._as_ruled(heads)

    def believe(self, votes: Figures, confusions: Confusions, caution: Figures) -> Figures:
        """The evidence on each question is divided by its `caution`."""
        tables = np.log([confusions.sources.get(source, confusions.typical) for source in self._census.sources])
        evidence = np.tile(np.log(confusions.shares), (self._count, 1))
        np.add.at(evidence, self._rows, votes[self._ballots, None] * tables[self._sources, :, self._columns])
        evidence /= caution[np.unique(self._census.answers.of[self.answers]), None]
        return self._as_ruled(np.exp(evidence - evidence.max(axis=1, keepdims=True)))

    def confusions(self, chances: Figures, known: Collection[str]) -> Confusions:
        """Those of the `known` sources, if each question's values have these chances."""
        same = np.eye(len(self.values), dtype=bool)
        counts = np.zeros((len(self._census.sources), *same.shape))
        cast = self._census.shares[self._ballots, None] * chances[self._rows]
        np.add.at(counts.swapaxes(1, 2), (self._sources, self._columns), cast)
        typical = _by_row(counts.sum(axis=0) + 0.5 + same)
        expected = counts.sum(axis=2, keepdims=True) * typical
        right, wrong = (
            (counts[:, cells].sum(axis=1) + prior) / (expected[:, cells].sum(axis=1) + prior)
            for cells, prior in ((same, _PRIOR), (~same, _PRIOR / 3))
        )
        scaled = _by_row(typical * np.where(same, right[:, None, None], wrong[:, None, None]))
        tables, took_part = _by_row(counts + _PRIOR * scaled), counts.sum(axis=(1, 2))
        place = self._census.place
        own = {source: tables[place[source]] for source in known if took_part[place[source]]}
        return Confusions(_by_row(chances.sum(axis=0) + 1), typical, own)

    def _as_ruled(self, odds: Figures) -> Figures:
        rows, columns = (places[self._census.ruled[self.answers]] for places in self._cells)
        odds[rows] = 0
        odds[rows, columns] = 1
        return _by_row(odds)


def _by_row(odds: Figures) -> Figures:
    chances: Figures = odds / odds.sum(axis=-1, keepdims=True)
    return chances
