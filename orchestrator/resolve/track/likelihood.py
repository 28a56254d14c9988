"""How well an account of who is right explains the answers that were given."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import log
from typing import NamedTuple

import numpy as np

from orchestrator.resolve.track.belief import Belief, Outlook, Question

_RATES = np.linspace(0, 0.999, 31)
_GOOD_FAITH = 3  # true answers credited to each source beforehand: few are wrong of their own accord all the time


class _Case(NamedTuple):
    repeats: bool | None  # whether the source's originals gave this answer; None if they gave none
    mistake: float | None  # for a wrong answer: the chance that a source which errs errs in just this way


def log_likelihood(questions: Sequence[Question], beliefs: Sequence[Belief], outlook: Outlook) -> float:
    turns = {copier: turn for turn, copier in enumerate(outlook.copies, 1)}  # each comes after its originals
    cases: dict[str, dict[_Case, float]] = defaultdict(lambda: defaultdict(float))
    for question, belief in zip(questions, beliefs, strict=True):
        for source, case, chance in _cases(question, belief, outlook, turns):
            cases[source][case] += chance
    doubt = -sum(chance * log(chance) for belief in beliefs for chance in belief.best if chance)
    return doubt + sum(map(_of_source, cases.values()))


def _cases(
    question: Question, belief: Belief, outlook: Outlook, turns: Mapping[str, int]
) -> Iterator[tuple[str, _Case, float]]:
    """Takes the answers in turn. A wrong value draws further mistakes in proportion to those that it has."""
    votes = question.votes(outlook.copies)
    given = {source: index for index, cast in enumerate(votes) for source in cast if source in outlook.trust}
    novelty = max(1 / outlook.coincidence - 1, 0.01)
    backing, mistakes = [0.0] * len(votes), 0.0
    for source in sorted(given, key=lambda source: (turns.get(source, 0), source)):
        answer = given[source]
        true, vote = belief.true[answer], votes[answer][source]
        repeats = _repeats(answer, outlook.copies.get(source, {}), given)
        chance = (backing[answer] or novelty) / (mistakes + true * backing[answer] + novelty)
        yield source, _Case(repeats, None), true
        yield source, _Case(repeats, max(round(chance, 2), 0.005)), 1 - true
        backing[answer] += vote
        mistakes += (1 - true) * vote


def _repeats(answer: int, originals: Mapping[str, float], given: Mapping[str, int]) -> bool | None:
    """Whether it is the answer of most of its originals. They stand in for one that is not in the ledger."""
    backing: dict[int, float] = defaultdict(float)
    for original in filter(given.__contains__, originals):
        backing[given[original]] += originals[original] / (1 - originals[original])
    return max(backing, key=backing.__getitem__) == answer if backing else None


def _of_source(cases: Mapping[_Case, float]) -> float:
    """With the rates that suit it best. When it does not copy, a source is taken to do no worse than overall."""
    overall = (sum(times for case, times in cases.items() if case.mistake is None) + 0.5) / (sum(cases.values()) + 1)
    right = overall + (1 - overall) * _RATES[:, None]
    total = _GOOD_FAITH * np.log(right) + np.zeros_like(_RATES)
    for (repeats, mistake), times in cases.items():
        alone = right if mistake is None else (1 - right) * mistake
        total += times * np.log(alone if repeats is None else _RATES * repeats + (1 - _RATES) * alone)
    return float(total.max())
