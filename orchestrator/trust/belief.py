"""How likely each answer is, given how far each of its sources can be trusted."""

from collections.abc import Mapping
from math import log
from typing import NamedTuple

import numpy as np

from orchestrator.trust.census import Census, Copying
from orchestrator.trust.groups import Figures, Groups

_PARTLY = 0.5  # of a vote goes to the values that it agrees with in part


class Trust(NamedTuple):
    accuracy: float
    omits: float
    adds: float


class Outlook(NamedTuple):
    """What is known of the sources, by their keys."""

    trust: Mapping[str, Trust]
    typical: Trust
    copies: Copying
    coincidence: float
    nearness: float


class Belief(NamedTuple):
    """For each answer, the chance that it is the best there is, and that it is true at all."""

    best: Figures
    true: Figures


def believe(census: Census, votes: Figures, outlook: Outlook) -> Belief:
    """`votes` says how much of a vote each ballot has."""
    if census.in_list.all():
        return _of_lists(census, votes, outlook)
    values = of_values(census, votes, outlook)
    if not census.in_list.any():
        return values
    return Belief(*np.where(census.in_list, _of_lists(census, votes, outlook), values))


def of_values(census: Census, votes: Figures, outlook: Outlook) -> Belief:
    """A vote counts for the log of how much likelier its source is to give a value that is true than a false one.

    It takes a list as a whole, which needs no knowledge of how its source errs.
    """
    surprise, (accuracy, _, _) = -log(outlook.coincidence), _trust(census, outlook)
    force = census.ballots.sum(votes * np.maximum(_log_odds(accuracy) + surprise, 0)[census.by_source.of])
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
    best = _chances(census.answers, evidence, for_ungiven)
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
