"""Believes answers by their sources, marks sources by their answers, and repeats."""

from collections.abc import Iterable, Mapping, Sequence
from math import log
from statistics import fmean
from typing import NamedTuple, TypeVar

import numpy as np

from orchestrator.trust.belief import Belief, Outlook, Trust, believe, of_values
from orchestrator.trust.census import Census
from orchestrator.trust.copying import HIGHEST_RATE, Copies, SourcePairs
from orchestrator.trust.groups import Figures
from orchestrator.trust.likelihood import log_likelihood
from orchestrator.trust.tally import SourceTally, nearness, tally

T = TypeVar("T")

_START = Trust(accuracy=0.8, omits=0.5, adds=0.1)
_MOST_PAIRED = 1000  # copying is looked for among this many sources, the busiest
_DECISIVE = log(100)  # the odds that it takes to overturn the majority
_FEW = 0.03  # of the disputed questions
_RARE_COINCIDENCE = 0.05
_PRICE_OF_SLACK = 0.25  # in log likelihood, for each answer of a loose copier; set on generated data
_TRIAL_ROUNDS, _MOST_ROUNDS = 4, 12  # from each start, and then from the best
_SETTLED = 0.002  # the mean change in reliability below which no further round is made
_ANOTHER_ACCOUNT = 0.02  # and above which two starts have not ended in the same place


class Fit(NamedTuple):
    """One account of who is right."""

    outlook: Outlook
    belief: Belief
    tally: SourceTally
    reliability: dict[str, float]
    copies: Copies


class Fitter:
    def __init__(self, census: Census, known: Sequence[str], answered: Mapping[str, int]) -> None:
        """`known` are the sources that get a record, busiest first. `answered` counts every source's questions."""
        self._census, self._known, self._answered = census, known, answered
        self._pairs = SourcePairs(known[:_MOST_PAIRED], census)

    def fit(self) -> Fit:
        """A block of copies can outvote the rest and so pass for accurate, while those who correct it pass for copies.

        So the fit starts from a vote, from those whom that overrules, and from a vote in which twins count as one.
        """
        majority = self._improve(self._start(dict.fromkeys(self._answered, 1)))
        middle = fmean(majority.reliability.values())
        overruled = {source: 1.0 for source, reliability in majority.reliability.items() if reliability < middle}
        twins = self._pairs.twins()
        accounts = [majority]
        for voices in (overruled, {source: 1 / (1 + twins.get(source, 0)) for source in self._answered}):
            other = self._improve(self._start(voices))
            if all(self._change(other, account) > _ANOTHER_ACCOUNT for account in accounts):
                accounts.append(other)
        if len(accounts) == 1:
            return self._improve(majority, _MOST_ROUNDS)
        rates = {account.outlook.coincidence for account in accounts}
        best = max(accounts, key=lambda fit: self._merit(fit, rates) + _DECISIVE * (fit is majority))
        return self._improve(best, _MOST_ROUNDS)

    def _change(self, a: Fit, b: Fit) -> float:
        return fmean(abs(a.reliability[source] - b.reliability[source]) for source in self._known)

    def _merit(self, fit: Fit, coincidences: Iterable[float]) -> float:
        """How well it explains the answers, at the rate of coincidence that suits it."""
        # Copies are sought afresh, or an account that took a loose block for coincidence would lose on that alone.
        copies = self._pairs.copies(fit.belief, fit.reliability, _RARE_COINCIDENCE).rates
        # Loose copying can explain any agreement, even that of sources which are simply right, so it has a price.
        slack = {copier: HIGHEST_RATE - max(rates.values()) for copier, rates in copies.items()}
        price = _PRICE_OF_SLACK * sum(self._answered[copier] * slack[copier] ** 2 for copier in slack)
        if fmean(size > 2 for size in self._census.disputed_sizes) < _FEW:
            return -price  # between two answers, either camp explains the other equally well
        outlooks = (fit.outlook._replace(copies=copies, coincidence=rate) for rate in coincidences)
        return max(log_likelihood(self._census, fit.belief, outlook) for outlook in outlooks) - price

    def _start(self, voices: Mapping[str, float]) -> Fit:
        """From a vote, in which each source has this much of a voice."""
        # At first, no wrong value is supposed to exist but those that were given.
        coincidence = fmean(1 / (size - 1) for size in self._census.disputed_sizes)
        outlook = Outlook({}, _START, {}, coincidence, 1)
        census = self._census
        votes = census.shares * np.array([voices.get(source, 0) for source in census.sources])[census.by_source.of]
        return self._mark(of_values(census, votes, outlook), votes, outlook, Copies({}, {}, coincidence))

    def _improve(self, fit: Fit, rounds: int = _TRIAL_ROUNDS) -> Fit:
        for _ in range(rounds):
            copies = self._pairs.copies(fit.belief, fit.reliability, fit.outlook.coincidence)
            outlook = fit.outlook._replace(copies=copies.rates, coincidence=copies.coincidence)
            votes = self._census.votes(copies.rates)
            before, fit = fit, self._mark(believe(self._census, votes, outlook), votes, outlook, copies)
            if self._change(fit, before) < _SETTLED and fit.copies.mistakes.keys() == before.copies.mistakes.keys():
                break
        return fit

    def _mark(self, belief: Belief, votes: Figures, outlook: Outlook, copies: Copies) -> Fit:
        marks = tally(self._census, belief)
        typical = marks.typical(_START)
        outlook = outlook._replace(
            trust=self._of_known(marks.trust(typical)), typical=typical, nearness=nearness(self._census, votes, belief)
        )
        usual = fmean(self._of_known(marks.reliability.rates(_START.accuracy)).values())
        return Fit(outlook, belief, marks, self._of_known(marks.reliability.rates(usual)), copies)

    def _of_known(self, of_all: Sequence[T]) -> dict[str, T]:
        return {source: of_all[self._census.place[source]] for source in self._known}
