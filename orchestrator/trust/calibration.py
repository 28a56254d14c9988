"""Turns beliefs into probabilities that hold as often as they say.

A belief takes the sources to err independently. They do not: a hard question misleads many at once. So each further
vote adds less than the one before, and a share of the chance is spread evenly, the more so the more the votes differ.
Neither step changes the order of rival values.
"""

import numpy as np

from orchestrator.trust.belief import Outlook, believe
from orchestrator.trust.census import Census
from orchestrator.trust.groups import Figures

_CORRELATION = 0.1  # between the mistakes of two sources on one question
_FOR_DISCORD = 0.3  # times the chance that two votes on the question differ
_FOR_ANYTHING = 0.04  # which an answer that nobody gave also shares in


def probabilities(census: Census, outlook: Outlook) -> Figures:
    """For each answer, the chance that it is true."""
    votes, answers = census.votes(outlook.copies, outlook.leanings), census.answers
    heads = census.ballots.sum(votes)
    cast, given = answers.sum(heads), answers.sizes()[answers.of]
    true = believe(census, votes, outlook, 1 + _CORRELATION * np.maximum(cast - 1, 0)).true

    # Lists differ in many small ways, and a finer value is no dissent, so neither shows that a question is hard.
    agreeing = census.agreeing(heads)
    discord = (1 - answers.sum(heads * agreeing) / np.maximum(cast, 1e-9) ** 2)[answers.of] * ~census.in_list
    ways_to_be_true = 1 + census.finer.start.sizes()
    spread = true + _FOR_DISCORD * discord * (ways_to_be_true / given - true)
    spread += _FOR_ANYTHING * (ways_to_be_true / (given + 1) - spread)
    return np.where(answers.any(census.ruled)[answers.of], true, spread)
