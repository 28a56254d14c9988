"""Finds who copies whom: sources that agree, above all in mistakes, more than their accuracy explains.

After Dong, Berti-Equille and Srivastava 2009, but with the rate of copying estimated for each pair.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from orchestrator.trust.belief import Belief
from orchestrator.trust.census import Census
from orchestrator.trust.groups import Figures, Flags, Groups

Table = NDArray[np.float64]  # a figure for each pair of sources

_RATES = np.array([0, 0.2, 0.4, 0.6, 0.8, 0.95])  # on what share of questions one may repeat the other
# Sources agree more than chance merely because some questions are hard. So a source is taken to be in a block of
# copies only if it has one close link; then its looser ones count too.
_BLOCK_RATE, _LEAST_RATE = 0.5, 0.3
_LEAST_MISTAKES = 2  # in common: sources that are always right agree too
_MOST_ORIGINALS = 10
_PAIRS_AT_ONCE = 1_000_000
_TWINS = 0.95  # of the disputed questions that either answers, both answer this share alike


class Copies(NamedTuple):
    rates: dict[str, dict[str, float]]  # copier, original: rate; a copier is listed after its originals
    mistakes: dict[tuple[str, str], float]  # that they share
    coincidence: float  # that two independent sources, both wrong, give the same answer


class SourcePairs:
    """What every two of the sources have in common."""

    def __init__(self, sources: Sequence[str], census: Census) -> None:
        self._sources = sources
        place = {source: index for index, source in enumerate(sources)}
        backers = np.array([place.get(source, -1) for source in census.sources])[census.by_source.of]
        whole = (backers >= 0) & (census.shares == 1)
        self._backers, self._answers = backers[whole], Groups(census.ballots.of[whole], census.ballots.count)
        self._questions = Groups(census.by_question.of[whole], census.answers.count)
        self._asked, self._is_disputed = census.answers.of, census.is_disputed * 1.0
        self._met = self._together(self._questions, np.ones(self._questions.count))
        self._agreed = self._together(self._answers, np.ones(self._answers.count))

    def twins(self) -> dict[str, int]:
        """For each source, how many others say what it says and are silent where it is.

        Accurate sources also agree, but each has gaps of its own.
        """
        answered = np.bincount(self._backers, self._is_disputed[self._questions.of], len(self._sources))
        either = answered[:, None] + answered - self._together(self._questions, self._is_disputed)
        alike = self._together(self._answers, self._is_disputed[self._asked]) >= _TWINS * (either + 0.5)
        return dict(zip(self._sources, alike.sum(axis=1).tolist(), strict=True))

    def copies(self, belief: Belief, reliability: Mapping[str, float], coincidence: float) -> Copies:
        both_wrong = self._together(self._answers, (1 - belief.true) * (belief.true < 0.999))
        caught = self._together(self._answers, (belief.true < 0.5) * 1.0)
        right = np.array([reliability[source] for source in self._sources])
        rates = self._rates(both_wrong, right, coincidence, caught >= _LEAST_MISTAKES)
        in_a_block = rates.max(axis=1) >= _BLOCK_RATE
        apart = (rates < _LEAST_RATE) | ~np.outer(in_a_block, in_a_block)
        chances = (self._met * np.outer(1 - right, 1 - right))[apart].sum()
        coincidence = float(np.clip((both_wrong[apart].sum() + coincidence) / (chances + 1), 0.01, 1))
        rates[apart] = 0
        copies = Copies({}, {}, coincidence)
        for pair in self._links(rates, right):
            copier, original = (self._sources[index] for index in pair)
            copies.rates.setdefault(copier, {})[original] = float(rates[pair])
            copies.mistakes[copier, original] = float(both_wrong[pair])
        return copies

    def _together(self, groups: Groups, weights: Figures) -> Table:
        """For each pair of sources, the sum of the weights of the groups that both have a ballot in."""
        count, sizes = len(self._sources), groups.sizes()
        firsts, table = sizes.cumsum() - sizes, np.zeros(count * count)
        for size in np.unique(sizes[(sizes > 1) & (weights > 0)]):
            alike = np.flatnonzero((sizes == size) & (weights > 0))
            for some in np.array_split(alike, 1 + len(alike) * size**2 // _PAIRS_AT_ONCE):
                members = self._backers[firsts[some, None] + np.arange(size)]
                pairs = members[:, :, None] * count + members[:, None, :]
                np.add.at(table, pairs.ravel(), weights[some].repeat(size**2))
        table[:: count + 1] = 0
        return table.reshape(count, count)

    def _rates(self, both_wrong: Table, right: Figures, coincidence: float, suspect: Flags) -> Table:
        """The expected rate of each suspect pair. Beforehand, a source is taken to copy about one other."""
        one, other = (right[sources] for sources in suspect.nonzero())
        met, agreed, wrong, rate = self._met[suspect], self._agreed[suspect], both_wrong[suspect], _RATES[:, None]
        same_true, same_false, copied_true = one * other, (1 - one) * (1 - other) * coincidence, (one + other) / 2
        evidence = (
            (agreed - wrong) * np.log(1 - rate + rate * copied_true / same_true)
            + wrong * np.log(1 - rate + rate * (1 - copied_true) / same_false)
            + (met - agreed) * np.log(1 - rate)
        )
        evidence[0] += np.log(len(right) * (len(_RATES) - 1))
        odds = np.exp(evidence - evidence.max(axis=0))
        rates = np.zeros_like(both_wrong)
        rates[suspect] = (rate * odds).sum(axis=0) / odds.sum(axis=0)
        return rates

    def _links(self, rates: Table, right: Figures) -> list[tuple[int, int]]:
        """Copiers resemble their original more than each other, so the one most resembled is taken to come first."""
        resembled = (self._agreed * (rates > 0)).sum(axis=1)
        order = np.lexsort((-right.round(3), -resembled))
        links = []
        for turn in np.flatnonzero(rates[order].any(axis=1)):
            copier, earlier = order[turn], order[:turn]
            likeliest = earlier[np.argsort(-rates[copier, earlier].round(2), kind="stable")[:_MOST_ORIGINALS]]
            links += [(int(copier), int(original)) for original in likeliest if rates[copier, original]]
        return links
