"""Believes answers by their sources, marks sources by their answers, and repeats."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import log
from statistics import fmean
from typing import NamedTuple

from orchestrator.resolve.track.belief import Belief, Outlook, Question, Trust, Votes
from orchestrator.resolve.track.copying import HIGHEST_RATE, Copies, Pairs
from orchestrator.resolve.track.likelihood import log_likelihood
from orchestrator.resolve.track.tally import Tally, nearness, tally, typical_trust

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
    beliefs: list[Belief]
    tallies: dict[str, Tally]
    reliability: dict[str, float]
    copies: Copies


class Fitter:
    def __init__(self, questions: Sequence[Question], known: Sequence[str]) -> None:
        """`known` are the sources that get a record, busiest first."""
        self._questions = questions
        self._known = known
        self._answered = Counter(source for question in questions for source in question.sources)
        self._pairs = Pairs(known[:_MOST_PAIRED], questions)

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
        rates = {account.outlook.coincidence for account in accounts}
        best = max(accounts, key=lambda fit: self._merit(fit, rates) + _DECISIVE * (fit is majority))
        return self._improve(best, _MOST_ROUNDS)

    def _change(self, a: Fit, b: Fit) -> float:
        return fmean(abs(a.reliability[source] - b.reliability[source]) for source in self._known)

    def _merit(self, fit: Fit, coincidences: Iterable[float]) -> float:
        """How well it explains the answers, at the rate of coincidence that suits it."""
        # Copies are sought afresh, or an account that took a loose block for coincidence would lose on that alone.
        copies = self._pairs.copies(fit.beliefs, fit.reliability, _RARE_COINCIDENCE).rates
        # Loose copying can explain any agreement, even that of sources which are simply right, so it has a price.
        slack = {copier: HIGHEST_RATE - max(rates.values()) for copier, rates in copies.items()}
        price = _PRICE_OF_SLACK * sum(self._answered[copier] * slack[copier] ** 2 for copier in slack)
        if fmean(len(q.answers) > 2 for q in self._questions if q.is_disputed) < _FEW:
            return -price  # between two answers, either camp explains the other equally well
        outlooks = (fit.outlook._replace(copies=copies, coincidence=rate) for rate in coincidences)
        return max(log_likelihood(self._questions, fit.beliefs, outlook) for outlook in outlooks) - price

    def _start(self, voices: Mapping[str, float]) -> Fit:
        """From a vote, in which each source has this much of a voice."""
        # At first, no wrong value is supposed to exist but those that were given.
        coincidence = fmean(1 / (len(q.answers) - 1) for q in self._questions if q.is_disputed)
        outlook = Outlook({}, _START, {}, coincidence, 1)
        cast = [_scaled(question.ballots, voices) for question in self._questions]
        beliefs = [question.vote(ballots, outlook) for question, ballots in zip(self._questions, cast, strict=True)]
        return self._mark(beliefs, cast, outlook, Copies({}, {}, coincidence))

    def _improve(self, fit: Fit, rounds: int = _TRIAL_ROUNDS) -> Fit:
        for _ in range(rounds):
            copies = self._pairs.copies(fit.beliefs, fit.reliability, fit.outlook.coincidence)
            outlook = fit.outlook._replace(copies=copies.rates, coincidence=copies.coincidence)
            votes = [question.votes(copies.rates) for question in self._questions]
            beliefs = [question.believe(cast, outlook) for question, cast in zip(self._questions, votes, strict=True)]
            before, fit = fit, self._mark(beliefs, votes, outlook, copies)
            if self._change(fit, before) < _SETTLED and fit.copies.mistakes.keys() == before.copies.mistakes.keys():
                break
        return fit

    def _mark(self, beliefs: list[Belief], votes: Sequence[Votes], outlook: Outlook, copies: Copies) -> Fit:
        tallies = tally(self._questions, beliefs)
        typical = typical_trust(tallies.values(), _START)
        outlook = outlook._replace(
            trust={source: tallies[source].trust(typical) for source in self._known},
            typical=typical,
            nearness=nearness(self._questions, votes, beliefs),
        )
        usual = fmean(tallies[source].reliability.rate(_START.accuracy) for source in self._known)
        reliability = {source: tallies[source].reliability.rate(usual) for source in self._known}
        return Fit(outlook, beliefs, tallies, reliability, copies)


def _scaled(votes: Votes, voices: Mapping[str, float]) -> Votes:
    return [{source: share * voices.get(source, 0) for source, share in ballots.items()} for ballots in votes]
