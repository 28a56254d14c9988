"""Finds who copies whom: sources that agree, above all in mistakes, more than their accuracy explains.

After Dong, Berti-Equille and Srivastava 2009, but with the rate of copying estimated for each pair.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from orchestrator.resolve.track.belief import Belief, Question

Table = NDArray[np.float64]  # a figure for each pair of sources

HIGHEST_RATE = 0.95
_RATES = np.array([0, 0.2, 0.4, 0.6, 0.8, HIGHEST_RATE])  # on what share of questions one may repeat the other
# Sources agree more than chance merely because some questions are hard. So a source is taken to be in a block of
# copies only if it has one close link; then its looser ones count too.
_BLOCK_RATE, _LEAST_RATE = 0.5, 0.3
_LEAST_MISTAKES = 2  # in common: sources that are always right agree too
_MOST_ORIGINALS = 10
_TWINS = (0.85, HIGHEST_RATE)  # the agreement at which two sources begin to count as one, and at which they do


class Copies(NamedTuple):
    rates: dict[str, dict[str, float]]  # copier, original: rate; a copier is listed after its originals
    mistakes: dict[tuple[str, str], float]  # that they share
    coincidence: float  # that two independent sources, both wrong, give the same answer


class Pairs:
    """What every two of the sources have in common."""

    def __init__(self, sources: Sequence[str], questions: Sequence[Question]) -> None:
        self._sources = sources
        place = {source: index for index, source in enumerate(sources)}

        def places(ballots: Mapping[str, float]) -> NDArray[np.intp]:
            return np.array([place[s] for s, share in ballots.items() if share == 1 and s in place], dtype=np.intp)

        self._backers = [list(map(places, question.ballots)) for question in questions]
        self._met, self._agreed = np.zeros((2, len(sources), len(sources)))
        for answers in self._backers:
            _add(self._met, np.concatenate(answers), 1)
            for backers in answers:
                _add(self._agreed, backers, 1)
        np.fill_diagonal(self._met, 0)
        np.fill_diagonal(self._agreed, 0)

    def twins(self) -> dict[str, float]:
        """For each source, how many others nearly always agree with it, right or wrong."""
        alike = np.interp(self._agreed / (self._met + 1), _TWINS, (0, 1))
        return dict(zip(self._sources, alike.sum(axis=1).tolist(), strict=True))

    def copies(self, beliefs: Sequence[Belief], reliability: Mapping[str, float], coincidence: float) -> Copies:
        both_wrong, caught = np.zeros((2, *self._met.shape))
        for answers, belief in zip(self._backers, beliefs, strict=True):
            for backers, true in zip(answers, belief.true, strict=True):
                if true < 0.999:
                    _add(both_wrong, backers, 1 - true)
                if true < 0.5:
                    _add(caught, backers, 1)
        np.fill_diagonal(both_wrong, 0)

        right = np.array([reliability[source] for source in self._sources])
        rates = self._rates(both_wrong, right, coincidence)
        rates[caught < _LEAST_MISTAKES] = 0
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

    def _rates(self, both_wrong: Table, right: Table, coincidence: float) -> Table:
        """The expected rate of each pair. Beforehand, a source is taken to copy about one other."""
        same_true, same_false = np.outer(right, right), np.outer(1 - right, 1 - right) * coincidence
        copied_true = np.add.outer(right, right) / 2
        evidence = np.array(
            [
                (self._agreed - both_wrong) * np.log(1 - rate + rate * copied_true / same_true)
                + both_wrong * np.log(1 - rate + rate * (1 - copied_true) / same_false)
                + (self._met - self._agreed) * np.log(1 - rate)
                for rate in _RATES
            ]
        )
        evidence[0] += np.log(len(right) * (len(_RATES) - 1))
        odds = np.exp(evidence - evidence.max(axis=0))
        rates: Table = (_RATES[:, None, None] * odds).sum(axis=0) / odds.sum(axis=0)
        np.fill_diagonal(rates, 0)
        return rates

    def _links(self, rates: Table, right: Table) -> list[tuple[int, int]]:
        """Copiers resemble their original more than each other, so the one most resembled is taken to come first."""
        resembled = (self._agreed * (rates > 0)).sum(axis=1)
        order = np.lexsort((-right.round(3), -resembled))
        links = []
        for turn, copier in enumerate(order):
            earlier = order[:turn]
            likeliest = earlier[np.argsort(-rates[copier, earlier].round(2), kind="stable")[:_MOST_ORIGINALS]]
            links += [(int(copier), int(original)) for original in likeliest if rates[copier, original]]
        return links


def _add(table: Table, sources: NDArray[np.intp], amount: float) -> None:
    if len(sources) > 1:
        table[sources[:, None], sources] += amount
