"""Chooses between two accounts of who is right, where the sources fall into two camps.

A block of loose copies can outvote the rest and so pass for accurate. Either account then explains most of the data,
and the one that follows the vote is given up only on clear evidence.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np

from orchestrator.trust.belief import Belief
from orchestrator.trust.census import Census
from orchestrator.trust.groups import Flags

_LEAST_SPLIT = 0.1  # of the questions
_LEAST_MEMBERS = 3
_LEAST_QUESTIONS, _LOYALTY = 10, 0.6  # a member answers so many of the split questions, and this share with its camp
_LEAST_COINCIDENCE = 0.15
_SIGNIFICANT = 3.5  # standard deviations
_RULED_SIGNIFICANT = 2  # the same for rulings, which are few and need no model of how sources err


class _Camp(NamedTuple):
    members: int
    strays: int  # ballots of its members, on the split questions, against what it holds
    crossings: int  # those of them that are for the other camp's answer


def rulings_favour(census: Census, first: Belief, other: Belief) -> int:
    """1 if people's rulings clearly side with the other account, -1 if with the first, and otherwise 0.

    The beliefs are those that the sources give, with no regard to the rulings.
    """
    one, two = (census.ruled & (belief.true > 0.5) for belief in (first, other))
    gained, lost = int((two & ~one).sum()), int((one & ~two).sum())
    is_clear = (gained - lost) ** 2 >= _RULED_SIGNIFICANT**2 * (gained + lost)
    return int(np.sign(gained - lost)) * is_clear


def strays_refute(census: Census, first: Belief, other: Belief) -> bool:
    """Whether members of the first camp, when they leave it, give the other's answer far too often for a mistake.

    A copier that answers for itself mostly finds the truth. An honest source that errs seldom hits one wrong value.
    """
    answers, is_shared = census.answers, census.ballots.sizes() > 1
    ours, theirs = (answers.is_top(a.best) & (b.true < 0.5) & is_shared for a, b in ((first, other), (other, first)))
    is_split = answers.any(ours) & answers.any(theirs)
    split = is_split[answers.of]
    camp, rival = _camp(census, split, ours, theirs, first), _camp(census, split, theirs, ours, other)
    if is_split.mean() < _LEAST_SPLIT or min(camp.members, rival.members) < _LEAST_MEMBERS:
        return False
    coincidence = _coincidence(census, ~split & (first.true < 0.5) & (other.true < 0.5))
    # A smaller camp has to show, by its own strays, that crossing over is rare. Exact copies have none to show.
    presumed = coincidence if rival.members > camp.members else 0.5
    chance = max((rival.crossings + 2 * presumed) / (rival.strays + 2), coincidence, _LEAST_COINCIDENCE)
    expected = chance * camp.strays
    return camp.crossings > max(2 * expected, expected + _SIGNIFICANT * sqrt(expected * (1 - chance)))


def _camp(census: Census, split: Flags, ours: Flags, theirs: Flags, belief: Belief) -> _Camp:
    chosen, sources = census.ballots.of, census.by_source
    answered = sources.sum(split[chosen])
    is_member = (answered >= _LEAST_QUESTIONS) & (sources.sum((split & ours)[chosen]) >= _LOYALTY * answered)
    strays = is_member[sources.of] & (split & (belief.true < 0.5))[chosen]
    return _Camp(int(is_member.sum()), int(strays.sum()), int((strays & theirs[chosen]).sum()))


def _coincidence(census: Census, wrong: Flags) -> float:
    """How often two mistakes on one question are the same."""
    alike = census.ballots.sizes() * wrong * 1.0
    mistakes = census.answers.sum(alike)
    return float(alike @ (alike - 1) / (mistakes @ (mistakes - 1) + 1))
