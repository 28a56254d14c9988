"""How likely each answer is, given how far each of its sources can be trusted."""

from collections.abc import Mapping, Sequence
from math import log
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from orchestrator.trust.census import Census, Copying, Leanings
from orchestrator.trust.closed import ClosedQuestions, Confusions
from orchestrator.trust.groups import Figures, Groups

_PARTLY = 0.5  # of a vote goes to the values that it agrees with in part
_LEAST_FORCE = 0.01  # so that more of the worst sources still outvote fewer
_NONE: Mapping[Any, Any] = MappingProxyType({})


class Trust(NamedTuple):
    accuracy: float
    omits: float
    adds: float


class Outlook(NamedTuple):
    """What is known of the sources, by their keys."""

    trust: Mapping[str, Trust]
    typical: Trust
    coincidence: float
    nearness: float = 1
    copies: Copying = _NONE
    leanings: Leanings = _NONE
    closed: Mapping[tuple[str, tuple[str, ...]], Confusions] = _NONE  # by predicate and possible values


class Belief(NamedTuple):
    """For each answer, the chance that it is the best there is, and that it is true at all."""

    best: Figures
    true: Figures
    closed: Sequence[Figures] = ()  # for each closed predicate, the chance of each value on each question


def believe(census: Census, votes: Figures, outlook: Outlook, caution: Figures | None = None) -> Belief:
    """`votes` says how much of a vote each ballot has. The evidence on each question is divided by its `caution`."""
    caution = np.ones(census.answers.count) if caution is None else caution
    if census.in_list.all():
        return _as_ruled(census, _of_lists(census, votes, outlook))
    best, true, _ = _of_values(census, votes, outlook, caution)
    if census.in_list.any():
        best, true = np.where(census.in_list, _of_lists(census, votes, outlook)[:2], (best, true))
    tables = []
    for (predicate, values), confusions in outlook.closed.items():
        closed = ClosedQuestions(census, predicate, values)
        tables.append(closed.believe(votes, confusions, caution))
        best[closed.answers] = true[closed.answers] = closed.of_answers(tables[-1])
    return _as_ruled(census, Belief(best, true, tables))


def first_belief(census: Census, votes: Figures, outlook: Outlook) -> Belief:
    """Of a vote alone. It takes a list as a whole, which needs no knowledge of how its source errs."""
    return _of_values(census, votes, outlook, np.ones(census.answers.count))


def _as_ruled(census: Census, belief: Belief) -> Belief:
    """Where a person has ruled, the truth is that answer or a finer one."""
    if not census.ruled.any():
        return belief
    is_ruled = census.answers.any(census.ruled)[census.answers.of]
    odds = (belief.best + 1e-300) * (census.ruled | (census.finer.spread(census.ruled * 1.0) > 0) | ~is_ruled)
    best = odds / census.answers.sum(odds)[census.answers.of]
    true = np.maximum(_with_finer(census, best), census.ruled)
    return belief._replace(best=np.where(is_ruled, best, belief.best), true=np.where(is_ruled, true, belief.true))


def _of_values(census: Census, votes: Figures, outlook: Outlook, caution: Figures) -> Belief:
    """A vote counts for the log of how much likelier its source is to give a value that is true than a false one."""
    surprise, (accuracy, _, _) = -log(outlook.coincidence), _trust(census, outlook)
    force = census.ballots.sum(votes * np.maximum(_log_odds(accuracy) + surprise, _LEAST_FORCE)[census.by_source.of])
    heads, (coarse, fine) = census.ballots.sum(votes), census.finer
    whole, within = force + census.finer.spread(force), force + census.finer.gather(force)
    family = fine.max(within[coarse.of], at_least=within)
    partial = np.maximum(family - whole, 0) + census.overlapping.gather(force)
    # A coarse value is the best there is if the truth is any of the finer ones that nobody gave.
    breadth = (1 - _PARTLY) * surprise * (coarse.sizes() > 0)
    close = census.near.gather(np.minimum(log(outlook.nearness) * heads, _PARTLY * force))
    evidence = whole + _PARTLY * partial + breadth + coarse.max(close[fine.of], at_least=close)
    ungiven = 1 / outlook.coincidence + 1 - census.answers.sizes()
    for_ungiven = np.log(ungiven, where=ungiven > 0, out=np.full(len(ungiven), -np.inf))
    best = _chances(census.answers, evidence / caution[census.answers.of], for_ungiven / caution)
    return Belief(best, _with_finer(census, best))


def _of_lists(census: Census, votes: Figures, outlook: Outlook) -> Belief:
    """Each word belongs or not, and each source leaves words out and adds them at rates of its own."""
    (_, omits, adds), lists, sources = _trust(census, outlook), census.lists, census.by_source.of
    telling = votes * (omits + adds < 1)[sources]  # or else it is no better than chance
    silence = census.answers.sum(census.ballots.sum(telling * np.log(omits / (1 - adds))[sources]))
    gain = census.ballots.sum(-telling * (_log_odds(omits) + _log_odds(adds))[sources])
    mention = lists.words.spread(lists.answers.sum(gain))
    evidence = lists.words.gather(mention) + silence[lists.by_question.of] * lists.words.start.sizes()
    chance = _chances(lists.by_question, evidence, -np.inf)[lists.answers.of]

    # Answers with the same words differ in initials or in how words pair up. The best backed has the whole chance.
    heads, (coarse, fine), same = census.ballots.sum(votes), census.finer, lists.answers
    backing = heads + coarse.sum(heads[fine.of] * (same.of[coarse.of] == same.of[fine.of]))
    best, mass = (chance * heads / np.where(of, of, 1)[same.of] for of in (same.sum(heads), same.max(backing, 0)))
    return Belief(best, _with_finer(census, mass))


def _trust(census: Census, outlook: Outlook) -> Figures:
    """A row for each field of `Trust`, with a column for each source."""
    return np.array([outlook.trust.get(source, outlook.typical) for source in census.sources]).reshape(-1, 3).T


def _with_finer(census: Census, chances: Figures) -> Figures:
    return np.minimum(chances + census.finer.gather(chances), 1)


def _log_odds(chance: Figures) -> Figures:
    return np.log(chance / (1 - chance))


def _chances(rivals: Groups, evidence: Figures, for_none: Figures | float) -> Figures:
    top = rivals.max(evidence, at_least=for_none)
    odds = np.exp(evidence - top[rivals.of])
    chances: Figures = odds / (rivals.sum(odds) + np.exp(for_none - top))[rivals.of]
    return chances
