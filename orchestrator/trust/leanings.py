"""Finds the values that a source falls back on, such as the first of January or its own country."""

from collections.abc import Collection

import numpy as np

from orchestrator.trust.census import Census, Leanings
from orchestrator.trust.groups import Groups

_LEAST_TIMES = 4
_SELDOM = 0.7  # times the agreement that the source usually finds


def find_leanings(census: Census, closed: Collection[str]) -> Leanings:
    """A vote for such a value is cut as far as agreement with it falls short. `closed` predicates are left out."""
    values, sources, heads = census.values, census.by_source, census.ballots.sizes() * 1.0
    agreeing = census.agreeing(heads)
    agreement = (agreeing - 1)[census.ballots.of] / np.maximum(census.by_question.sizes() - 1, 1)[census.by_question.of]
    keys, of = np.unique(sources.of * values.answers.count + values.answers.of[census.ballots.of], return_inverse=True)
    habits, (whose, which) = Groups(of, len(keys)), np.divmod(keys, values.answers.count)
    times, usual = habits.sizes(), (sources.sum(agreement) / sources.sizes())[whose]
    found = (habits.sum(agreement) + usual) / (times + 1)  # with one usual answer, since a few prove little
    is_habit = (times >= _LEAST_TIMES) & (found < _SELDOM * usual)
    named = list(values.numbers)
    return {
        (census.sources[whose[habit]], named[which[habit]]): round(float(found[habit] / usual[habit]), 2)
        for habit in np.flatnonzero(is_habit)
        if named[which[habit]][0] not in ("", *closed)
    }
