"""Whether a ledger gives any grounds to tell its sources apart."""

from collections.abc import Collection
from math import sqrt

import numpy as np

from orchestrator.trust.belief import Belief
from orchestrator.trust.census import Census
from orchestrator.trust.groups import Figures, Groups

_SIGNIFICANT = 2.58  # standard deviations: in one of the two tests, chance gets so far once in a hundred ledgers


def sources_differ(census: Census, vote: Belief, closed: Collection[str]) -> bool:
    """Whether they differ in how often they side with a `vote`, or give the commonest value of a `closed` predicate."""
    values, numbers = census.values.answers, {predicate: number for number, predicate in enumerate(closed, 1)}
    predicates = Groups([numbers.get(predicate, 0) for predicate, _ in census.values.numbers], len(numbers) + 1)
    is_commonest = predicates.is_top(values.sum(census.ballots.sizes() * 1.0)) & (predicates.of > 0)
    return _differ_in(census, vote.best + vote.true) or _differ_in(census, is_commonest[values.of] * 1.0)


def _differ_in(census: Census, of_answers: Figures) -> bool:
    """If the sources were alike, the ballots on each question could be dealt among them at random.

    This is the chi-squared test of that, in the normal form of Wilson and Hilferty.
    """
    questions, figures = census.by_question, of_answers[census.ballots.of]
    cast = questions.sizes()
    excess = figures - (questions.sum(figures) / cast)[questions.of]
    variance = census.by_source.sum((questions.sum(excess**2) / cast)[questions.of])
    was_tested = variance > 1e-6
    if (tested := int(was_tested.sum())) < 2:
        return False
    mean_square = np.mean(census.by_source.sum(excess)[was_tested] ** 2 / variance[was_tested])
    return bool(mean_square ** (1 / 3) > 1 - 2 / (9 * tested) + _SIGNIFICANT * sqrt(2 / (9 * tested)))
