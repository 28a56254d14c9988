"""Whether a ledger gives any grounds to tell its sources apart."""

from math import sqrt

from orchestrator.trust.belief import Belief
from orchestrator.trust.census import Census

_SIGNIFICANT = 2.33  # standard deviations: chance gets so far once in a hundred ledgers


def sources_differ(census: Census, vote: Belief) -> bool:
    """Whether some are on the side of a `vote` more often than others, by more than chance.

    If the sources were alike, the ballots on each question could be dealt among them at random. This is the
    chi-squared test of that, in the normal form of Wilson and Hilferty.
    """
    questions = census.by_question
    merit, cast = (vote.best + vote.true)[census.ballots.of], questions.sizes()
    excess = merit - (questions.sum(merit) / cast)[questions.of]
    variance = census.by_source.sum((questions.sum(excess**2) / cast)[questions.of])
    was_tested = variance > 1e-6
    if (tested := int(was_tested.sum())) < 2:
        return False
    mean_square = float((census.by_source.sum(excess)[was_tested] ** 2 / variance[was_tested]).mean())
    return bool(mean_square ** (1 / 3) > 1 - 2 / (9 * tested) + _SIGNIFICANT * sqrt(2 / (9 * tested)))
