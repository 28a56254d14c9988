"""How likely each answer to one question is, given how far each of its sources can be trusted."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import exp, log, prod
from typing import NamedTuple

from orchestrator.match.works import name_key
from orchestrator.schema.track import Answer

_PARTLY = 0.5  # of a vote goes to the values that it agrees with in part


class Trust(NamedTuple):
    accuracy: float
    omits: float
    adds: float


class Outlook(NamedTuple):
    """What is known of the sources, by their keys."""

    trust: Mapping[str, Trust]
    typical: Trust
    copies: Mapping[str, Mapping[str, float]]  # copier, original: rate
    coincidence: float
    nearness: float


class Belief(NamedTuple):
    """For each answer, the chance that it is the best there is, and that it is true at all."""

    best: list[float]
    true: list[float]


Votes = list[dict[str, float]]  # for each answer, how much of a vote each of its backers has


class Question:
    def __init__(self, answers: Sequence[Answer]) -> None:
        self.answers = answers
        self.is_list = bool(answers[0].words)
        backers = [sorted({name and name_key(name) for name in answer.backers}) for answer in answers]
        given = Counter(source for keys in backers for source in keys)
        self.sources = given.keys() - {""}
        # A source that gives several answers divides its vote among them.
        self.ballots: Votes = [{source: 1 / given[source] if source else 1 for source in keys} for keys in backers]

    @property
    def is_disputed(self) -> bool:
        """Whether there is more in its answers than one value given with more or less detail."""
        return sum(not answer.finer for answer in self.answers) > 1

    def votes(self, copies: Mapping[str, Mapping[str, float]]) -> Votes:
        """The ballots, each cut by the chance that it repeats another (Dong, Berti-Equille and Srivastava 2009)."""
        return [
            {
                source: share * prod(1 - rate for other, rate in copies[source].items() if other in ballots)
                if source in copies
                else share
                for source, share in ballots.items()
            }
            for ballots in self.ballots
        ]

    def vote(self, votes: Votes, outlook: Outlook) -> Belief:
        """Takes each list as a whole, which needs no knowledge of how its source errs."""
        return _of_values(self.answers, votes, outlook)

    def believe(self, votes: Votes, outlook: Outlook) -> Belief:
        return (_of_lists if self.is_list else _of_values)(self.answers, votes, outlook)


def _of_values(answers: Sequence[Answer], votes: Votes, outlook: Outlook) -> Belief:
    """A vote counts for the log of how much likelier its source is to give a value that is true than a false one."""
    surprise = -log(outlook.coincidence)
    force = [
        sum(
            share * max(_log_odds(outlook.trust.get(source, outlook.typical).accuracy) + surprise, 0)
            for source, share in ballots.items()
        )
        for ballots in votes
    ]
    heads = [sum(ballots.values()) for ballots in votes]
    whole, family = force.copy(), force.copy()
    for index, answer in enumerate(answers):
        within = force[index] + sum(force[finer] for finer in answer.finer)
        family[index] = max(family[index], within)
        for finer in answer.finer:
            whole[finer] += force[index]
            family[finer] = max(family[finer], within)

    close = [sum(min(log(outlook.nearness) * heads[i], _PARTLY * force[i]) for i in answer.near) for answer in answers]
    evidence = []
    for index, answer in enumerate(answers):
        partial = max(family[index] - whole[index], 0) + sum(force[other] for other in answer.overlapping)
        # A coarse value is the best there is if the truth is any of the finer ones that nobody gave.
        breadth = (1 - _PARTLY) * surprise if answer.finer else 0
        nearby = max(close[i] for i in (index, *answer.finer))
        evidence.append(whole[index] + _PARTLY * partial + breadth + nearby)
    ungiven = 1 / outlook.coincidence + 1 - len(answers)
    best = _chances([*evidence, *([log(ungiven)] if ungiven > 0 else [])])[: len(answers)]
    return Belief(best, _with_finer(answers, best))


def _of_lists(answers: Sequence[Answer], votes: Votes, outlook: Outlook) -> Belief:
    """Each word belongs or not, and each source leaves words out and adds them at rates of its own."""
    silence = 0.0
    mention: dict[str, float] = defaultdict(float)
    for answer, ballots in zip(answers, votes, strict=True):
        gain = 0.0
        for source, share in ballots.items():
            _, omits, adds = outlook.trust.get(source, outlook.typical)
            if omits + adds < 1:  # or else it is no better than chance
                silence += share * log(omits / (1 - adds))
                gain -= share * (_log_odds(omits) + _log_odds(adds))
        for word in answer.words:
            mention[word] += gain
    lists = list(dict.fromkeys(answer.words for answer in answers))
    chance = dict(zip(lists, _chances([sum(mention[w] + silence for w in words) for words in lists]), strict=True))

    # Answers with the same words differ in initials or in how words pair up. The best backed has the whole chance.
    heads = [sum(ballots.values()) for ballots in votes]
    total: dict[tuple[str, ...], float] = defaultdict(float)
    most: dict[tuple[str, ...], float] = defaultdict(float)
    for index, answer in enumerate(answers):
        backing = heads[index] + sum(heads[i] for i in answer.finer if answers[i].words == answer.words)
        most[answer.words] = max(most[answer.words], backing)
        total[answer.words] += heads[index]
    best = [chance[a.words] * own / (total[a.words] or 1) for a, own in zip(answers, heads, strict=True)]
    mass = [chance[a.words] * own / (most[a.words] or 1) for a, own in zip(answers, heads, strict=True)]
    return Belief(best, _with_finer(answers, mass))


def _with_finer(answers: Sequence[Answer], chances: Sequence[float]) -> list[float]:
    return [min(chances[index] + sum(chances[i] for i in answer.finer), 1) for index, answer in enumerate(answers)]


def _log_odds(chance: float) -> float:
    return log(chance / (1 - chance))


def _chances(evidence: Sequence[float]) -> list[float]:
    top = max(evidence)
    odds = [exp(amount - top) for amount in evidence]
    total = sum(odds)
    return [share / total for share in odds]
