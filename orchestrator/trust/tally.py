"""Marks each source's answers against what is now believed."""

from typing import NamedTuple

import numpy as np

from orchestrator.trust.belief import Belief, Trust
from orchestrator.trust.census import Census
from orchestrator.trust.groups import Figures, Groups

_PRIOR = 2  # every record starts with this many typical answers, so that a short one is not extreme


class SourceShares(NamedTuple):
    """With an entry for each source."""

    hits: Figures
    trials: Figures

    def rates(self, expected: float) -> list[float]:
        return list(np.clip((self.hits + _PRIOR * expected) / (self.trials + _PRIOR), 0.01, 0.99).tolist())

    def pooled(self, expected: float) -> float:
        return SourceShares(self.hits.sum(keepdims=True), self.trials.sum(keepdims=True)).rates(expected)[0]


class SourceTally(NamedTuple):
    accuracy: SourceShares
    omits: SourceShares
    adds: SourceShares
    reliability: SourceShares
    vague: SourceShares
    near_misses: SourceShares

    def typical(self, expected: Trust) -> Trust:
        return Trust(*map(SourceShares.pooled, (self.accuracy, self.omits, self.adds), expected))

    def trust(self, typical: Trust) -> list[Trust]:
        return list(map(Trust, *map(SourceShares.rates, (self.accuracy, self.omits, self.adds), typical)))


def tally(census: Census, belief: Belief, unhabitual: Figures) -> SourceTally:
    """Accuracy is that of the `unhabitual` ballots, since the others are discounted already."""

    def share(hits: Figures, trials: Figures | float, among: Figures, cast: Figures = census.shares) -> SourceShares:
        return SourceShares(
            *(census.by_source.sum(cast * (part * among)[census.ballots.of]) for part in (hits, trials))
        )

    lists, values = census.in_list * 1.0, 1.0 - census.in_list
    checked, (found, length, true, false) = _as_checked(census, belief), _words(census, belief)
    return SourceTally(
        accuracy=share(checked, 1, values, unhabitual),
        # One more word stands for the right ones that all sources gave, and one for the wrong ones that none did.
        omits=share(true - found, true + 1, lists),
        adds=share(length - found, false + 1, lists),
        reliability=share(checked, 1, lists + values),
        vague=share(belief.true - belief.best, 1, values),
        near_misses=share(np.minimum(census.close.gather(belief.best), 1 - belief.true), 1, values),
    )


def _as_checked(census: Census, belief: Belief) -> Figures:
    """A detail that no other source gives or disputes is not marked: it counts as the coarser value that it refines."""
    coarse, fine = census.finer
    alone = (coarse.sizes()[coarse.of] == 1) & (census.ballots.sizes()[fine.of] == 1) & ~census.in_list[fine.of]
    true = belief.true.copy()
    true[fine.of[alone]] = belief.true[coarse.of[alone]]
    return true


def _words(census: Census, belief: Belief) -> tuple[Figures, Figures, Figures, Figures]:
    """For each answer: how many of its words belong, and how many it has; how many of its question's do, and do not.

    A word that every source gives tells none from another, and is left out.
    """
    lists = census.lists
    asked = np.zeros(lists.words.end.count, dtype=np.intp)
    asked[lists.words.end.of] = lists.by_question.of[lists.words.start.of]
    words = Groups(asked, len(census.questions))
    disputed = (lists.words.end.sizes() < lists.by_question.sizes()[asked]) * 1.0
    belongs = lists.words.spread(lists.answers.sum(belief.best)) * disputed
    found, length = (lists.words.gather(figures)[lists.answers.of] for figures in (belongs, disputed))
    true, in_all = (words.sum(figures)[census.answers.of] for figures in (belongs, disputed))
    return found, length, true, in_all - true


def nearness(census: Census, votes: Figures, belief: Belief) -> float:
    """How many times likelier a mistake is to fall near the truth than near another mistake."""
    answers, neighbours = census.answers, census.near.start.sizes()
    heads = census.ballots.sum(votes) * (answers.sum(neighbours > 0) > 0)[answers.of]
    close, wrong = census.near.gather(belief.best), 1 - belief.true
    rival = np.maximum(answers.sum(belief.best)[answers.of] - belief.true, 0)
    others = wrong * (answers.sizes()[answers.of] - 1) - rival
    to_truth = SourceShares(heads * close, heads * rival)
    to_others = SourceShares(heads * (wrong * neighbours - close), heads * others)
    return max(to_truth.pooled(0.5) / to_others.pooled(0.5), 1)
