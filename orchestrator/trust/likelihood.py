"""How well an account of who is right explains the answers that were given."""

import numpy as np

from orchestrator.trust.belief import Belief, Outlook
from orchestrator.trust.census import Census
from orchestrator.trust.groups import Figures, Groups, Places

_RATES = np.linspace(0, 0.999, 31)
_GOOD_FAITH = 3  # true answers credited to each source beforehand: few are wrong of their own accord all the time
# The chance that a source which errs errs in just one way, in hundredths. One more column is for a true answer.
_MISTAKES = np.maximum(np.arange(101) / 100, 0.005)
_TRUE = len(_MISTAKES)
# What a source's originals did: they gave no answer, another answer, or this one.
_SILENT, _DIFFER, _AGREE = range(3)


def log_likelihood(census: Census, belief: Belief, outlook: Outlook) -> float:
    ballots = _in_turn(census, outlook)
    answers = Groups(census.ballots.of[ballots], census.ballots.count)
    questions = Groups(census.answers.of[answers.of], census.answers.count)
    true, votes = belief.true[answers.of], census.votes(outlook.copies)[ballots]
    # A wrong value draws further mistakes in proportion to those that it has.
    backing, mistakes = answers.so_far(votes), questions.so_far((1 - true) * votes)
    novelty = max(1 / outlook.coincidence - 1, 0.01)
    chance = np.where(backing, backing, novelty) / (mistakes + true * backing + novelty)

    known, sources = np.unique(census.by_source.of[ballots], return_inverse=True)
    cases, originals = np.zeros((len(known), 3, _TRUE + 1)), _of_originals(census, ballots, outlook)
    np.add.at(cases, (sources, originals, np.full_like(sources, _TRUE)), true)
    np.add.at(cases, (sources, originals, np.rint(100 * chance).astype(np.intp)), 1 - true)
    best = belief.best[belief.best > 0]
    return sum(map(_of_source, cases)) - float(best @ np.log(best))


def _in_turn(census: Census, outlook: Outlook) -> Places:
    """The last ballot of each known source on each question. A copier's comes after those of its originals."""
    turn = {copier: number for number, copier in enumerate(outlook.copies, 1)}
    sources, questions = census.by_source.of, census.answers.of[census.ballots.of]
    turns = np.array([turn.get(source, 0) for source in census.sources])[sources]
    is_known = np.array([source in outlook.trust for source in census.sources])[sources]
    is_last = census.find(questions, questions, sources[:, None])[:, 0] == np.arange(len(sources))
    order = np.lexsort((sources, turns, questions))
    kept: Places = order[(is_known & is_last)[order]]
    return kept


def _of_originals(census: Census, ballots: Places, outlook: Outlook) -> Places:
    """Whether each is for the answer of most of its originals. They stand in for one that is not in the ledger."""
    (originals, rates), sources = census.originals(outlook.copies), census.by_source.of[ballots]
    questions, copied = census.answers.of[census.ballots.of], np.flatnonzero(rates[sources, 0])
    theirs = census.find(questions, questions[ballots[copied]], originals[sources[copied]])
    answers, odds = census.ballots.of[theirs], (rates / (1 - rates))[sources[copied]] * (theirs >= 0)
    backing = sum((answers == answers[:, [n]]) * odds[:, [n]] for n in range(odds.shape[1])) * (odds > 0)
    favourite = answers[np.arange(len(copied)), backing.argmax(axis=1)]
    found = np.full(len(ballots), _SILENT)
    found[copied] = np.where(favourite == census.ballots.of[ballots[copied]], _AGREE, _DIFFER)
    found[copied[~odds.any(axis=1)]] = _SILENT
    return found


def _of_source(cases: Figures) -> float:
    """With the rates that suit it best. When it does not copy, a source is taken to do no worse than overall."""
    overall = (cases[:, _TRUE].sum() + 0.5) / (cases.sum() + 1)
    right = overall + (1 - overall) * _RATES
    alone = np.vstack([np.outer(_MISTAKES, 1 - right), right])  # a row for each case, a column for each accuracy
    own = _GOOD_FAITH * np.log(right) + (cases[_SILENT] + cases[_DIFFER]) @ np.log(alone)
    seen = np.flatnonzero(cases[_AGREE])
    repeated = np.tensordot(cases[_AGREE, seen], np.log(_RATES + (1 - _RATES) * alone[seen, :, None]), 1)
    return float((own[:, None] + cases[_DIFFER].sum() * np.log(1 - _RATES) + repeated).max())
