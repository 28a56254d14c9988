"""Believes answers by their sources, marks sources by their answers, and repeats."""

from collections.abc import Mapping, Sequence
from copy import copy
from statistics import fmean
from typing import NamedTuple, TypeVar

import numpy as np

from orchestrator.trust.belief import Belief, Outlook, Trust, believe, first_belief
from orchestrator.trust.calibration import probabilities
from orchestrator.trust.camps import rulings_favour, strays_refute
from orchestrator.trust.census import Census
from orchestrator.trust.closed import ClosedQuestions, closed_predicates
from orchestrator.trust.copying import Copies, SourcePairs
from orchestrator.trust.grounds import sources_differ
from orchestrator.trust.groups import Figures
from orchestrator.trust.leanings import find_leanings
from orchestrator.trust.tally import SourceTally, nearness, tally

T = TypeVar("T")

_START = Trust(accuracy=0.8, omits=0.5, adds=0.1)
_MOST_PAIRED = 1000  # copying is looked for among this many sources, the busiest
_TWINS_POWER = 0.2  # n twins have n to this power of a voice, so that of two blocks alone the larger still wins
_FIRST_ROUNDS = 16
# In the last rounds looser copies are discounted too. Done sooner or for longer, that feeds on itself: sources that
# are wrongly outvoted seem to share mistakes, and lose still more of their voice.
_LAST_ROUNDS = 4
_SETTLED = 0.0005  # the mean change in belief below which no further round is made


class Fit(NamedTuple):
    """One account of who is right."""

    outlook: Outlook
    votes: Figures
    belief: Belief
    tally: SourceTally
    reliability: dict[str, float]
    copies: Copies


class Fitter:
    def __init__(self, census: Census, known: Sequence[str]) -> None:
        """`known` are the sources that get a record, busiest first."""
        self._census, self._known = census, known
        self._pairs = SourcePairs(known[:_MOST_PAIRED], census)
        # At first, no wrong value is supposed to exist but those that were given.
        self._blank = Outlook({}, _START, float(np.mean(1 / (census.answers.sizes()[census.is_disputed] - 1))))
        closed = dict(closed_predicates(census))
        self.tells_apart = sources_differ(census, first_belief(census, census.shares, self._blank), closed)
        self._closed = [ClosedQuestions(census, *predicate) for predicate in closed.items() if self.tells_apart]
        self._leanings = find_leanings(census, closed) if self.tells_apart else {}
        self._ballots = census.unhabitual(self._leanings)

    def fit(self) -> Fit:
        """With each source's reliability taken from the probabilities, since beliefs would flatter the best."""
        fit = self._weighed() if self.tells_apart else self._improve(self._start({}), _FIRST_ROUNDS, discount=False)
        modest = fit.belief._replace(true=probabilities(self._census, fit.outlook))
        return fit._replace(reliability=self._reliability(tally(self._census, modest, self._ballots)))

    def _weighed(self) -> Fit:
        """Starts from a vote in which twins count as little more than one, and then from those whom that overrules."""
        voices = {source: (1 + twins) ** (_TWINS_POWER - 1) for source, twins in self._pairs.twins().items()}
        first = self._improve(self._start(voices), _FIRST_ROUNDS, discount=False)
        first = self._improve(first, _LAST_ROUNDS, discount=True)
        middle = fmean(first.reliability.values())
        overruled = {source: float(first.reliability.get(source, 1) < middle) for source in self._census.sources}
        other = self._improve(self._start(overruled), _LAST_ROUNDS, discount=True)
        return other if self._is_refuted(first, other) else first

    def _is_refuted(self, first: Fit, other: Fit) -> bool:
        census = self._census
        if census.ruled.any():
            unruled = copy(census)
            unruled.ruled = np.zeros_like(census.ruled)
            if favoured := rulings_favour(census, *(believe(unruled, f.votes, f.outlook) for f in (first, other))):
                return favoured > 0
        return strays_refute(census, first.belief, other.belief)

    def _start(self, voices: Mapping[str, float]) -> Fit:
        """From a vote, in which a source has one voice unless it is given another number."""
        census = self._census
        votes = self._ballots * np.array([voices.get(source, 1) for source in census.sources])[census.by_source.of]
        belief = first_belief(census, votes, self._blank)._replace(closed=[c.vote(votes) for c in self._closed])
        return self._mark(belief, votes, self._blank, Copies({}, {}, self._blank.coincidence))

    def _improve(self, fit: Fit, rounds: int, *, discount: bool) -> Fit:
        for _ in range(rounds):
            copies = self._pairs.copies(fit.belief, fit.reliability, fit.outlook.coincidence)
            copies = copies if discount else Copies({}, {}, copies.coincidence)
            outlook = fit.outlook._replace(copies=copies.rates, coincidence=copies.coincidence)
            votes = self._census.votes(copies.rates, self._leanings) if discount else fit.votes
            before, fit = fit, self._mark(believe(self._census, votes, outlook), votes, outlook, copies)
            if np.abs(fit.belief.best - before.belief.best).mean() < _SETTLED:
                break
        return fit

    def _mark(self, belief: Belief, votes: Figures, outlook: Outlook, copies: Copies) -> Fit:
        marks = tally(self._census, belief, self._ballots)
        typical = marks.typical(_START)
        outlook = outlook._replace(
            trust=self._of_known(marks.trust(typical)) if self.tells_apart else {},
            typical=typical,
            nearness=nearness(self._census, votes, belief),
            leanings=self._leanings,
            closed={
                (closed.predicate, closed.values): closed.confusions(chances, self._known)
                for closed, chances in zip(self._closed, belief.closed, strict=True)
            },
        )
        return Fit(outlook, votes, belief, marks, self._reliability(marks), copies)

    def _reliability(self, marks: SourceTally) -> dict[str, float]:
        return self._of_known(marks.reliability.rates(marks.reliability.pooled(_START.accuracy)))

    def _of_known(self, of_all: Sequence[T]) -> dict[str, T]:
        return {source: of_all[self._census.place[source]] for source in self._known}
