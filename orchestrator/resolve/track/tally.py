"""Marks each source's answers against what is now believed."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from orchestrator.resolve.track.belief import Belief, Question, Trust, Votes

_PRIOR = 2  # every record starts with this many typical answers, so that a short one is not extreme


@dataclass(slots=True)
class Share:
    hits: float = 0
    trials: float = 0

    def add(self, hits: float, trials: float) -> None:
        self.hits += hits
        self.trials += trials

    def rate(self, expected: float) -> float:
        return min(max((self.hits + _PRIOR * expected) / (self.trials + _PRIOR), 0.01), 0.99)


@dataclass(slots=True)
class Tally:
    accuracy: Share = field(default_factory=Share)
    omits: Share = field(default_factory=Share)
    adds: Share = field(default_factory=Share)
    reliability: Share = field(default_factory=Share)
    vague: Share = field(default_factory=Share)
    near_misses: Share = field(default_factory=Share)

    def trust(self, typical: Trust) -> Trust:
        return Trust(self.accuracy.rate(typical.accuracy), self.omits.rate(typical.omits), self.adds.rate(typical.adds))


def tally(questions: Sequence[Question], beliefs: Sequence[Belief]) -> dict[str, Tally]:
    tallies: dict[str, Tally] = defaultdict(Tally)
    for question, belief in zip(questions, beliefs, strict=True):
        for answer, ballots, best, true, checked in zip(
            question.answers, question.ballots, *belief, _as_checked(question, belief), strict=True
        ):
            close = min(sum(belief.best[other] for other in {*answer.near, *answer.overlapping}), 1 - true)
            for source, share in ballots.items():
                marks = tallies[source]
                marks.reliability.add(share * checked, share)
                if not question.is_list:
                    marks.accuracy.add(share * checked, share)
                    marks.vague.add(share * (true - best), share)
                    marks.near_misses.add(share * close, share)
        if question.is_list:
            _tally_words(question, belief, tallies)
    return tallies


def _as_checked(question: Question, belief: Belief) -> list[float]:
    """A detail that no other source gives or disputes is not marked: it counts as the coarser value that it refines."""
    true = belief.true.copy()
    for coarse, answer in enumerate(question.answers):
        if len(answer.finer) == 1 and len(question.ballots[answer.finer[0]]) == 1 and not question.is_list:
            true[answer.finer[0]] = belief.true[coarse]
    return true


def _tally_words(question: Question, belief: Belief, tallies: Mapping[str, Tally]) -> None:
    """A word that every source gives tells none from another, and is left out."""
    agreed = set(question.answers[0].words).intersection(*(answer.words for answer in question.answers))
    disputed = [[word for word in answer.words if word not in agreed] for answer in question.answers]
    belongs: dict[str, float] = defaultdict(float)
    for words, chance in zip(disputed, belief.best, strict=True):
        for word in words:
            belongs[word] += chance
    true = sum(belongs.values())
    # One more word stands for the right ones that all sources gave, and one for the wrong ones that none did.
    false = len(belongs) - true + 1
    for words, ballots in zip(disputed, question.ballots, strict=True):
        found = sum(belongs[word] for word in words)
        for source, share in ballots.items():
            tallies[source].omits.add(share * (true - found), share * (true + 1))
            tallies[source].adds.add(share * (len(words) - found), share * false)


def nearness(questions: Sequence[Question], votes: Sequence[Votes], beliefs: Sequence[Belief]) -> float:
    """How many times likelier a mistake is to fall near the truth than near another mistake."""
    to_truth, to_others = Share(), Share()
    for question, cast, belief in zip(questions, votes, beliefs, strict=True):
        if any(answer.near for answer in question.answers):
            given = sum(belief.best)
            for answer, ballots, true in zip(question.answers, cast, belief.true, strict=True):
                heads, close = sum(ballots.values()), sum(belief.best[other] for other in answer.near)
                rival = max(given - true, 0)
                to_truth.add(heads * close, heads * rival)
                others = (1 - true) * (len(question.answers) - 1) - rival
                to_others.add(heads * ((1 - true) * len(answer.near) - close), heads * others)
    return max(to_truth.rate(0.5) / to_others.rate(0.5), 1)


def typical_trust(tallies: Collection[Tally], expected: Trust) -> Trust:
    pooled = Tally(_pool(t.accuracy for t in tallies), _pool(t.omits for t in tallies), _pool(t.adds for t in tallies))
    return pooled.trust(expected)


def _pool(shares: Iterable[Share]) -> Share:
    pooled = Share()
    for share in shares:
        pooled.add(share.hits, share.trials)
    return pooled
