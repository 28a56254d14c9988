"""The thresholds that decide between two overlapping positions."""

from decimal import Decimal

from orchestrator.schema.rubric import Resolution
from orchestrator.score.position import Score


def is_close(a: Decimal, b: Decimal, rules: Resolution) -> bool:
    """Whether two overlapping positions go to debate."""
    return abs(a - b) < rules.gap and min(a, b) >= rules.debate_from


def is_weak(score: Score, rules: Resolution) -> bool:
    """Whether a position can enter the graph only through a debate."""
    return score.value <= rules.held_up_to or score.is_speculation


def is_protected(score: Score, rules: Resolution) -> bool:
    """Whether a position is safe from a rival that merely declares its confidence."""
    return score.breakdown.tier is not None and score.value >= rules.protected_from


def wins(high: Decimal, low: Decimal, rules: Resolution) -> bool:
    if high - low <= rules.gap:
        return False
    return high >= rules.decisive_from or (low < rules.credible_from and high >= rules.winner_from)


def beats(a: Score, b: Score, rules: Resolution) -> bool:
    """Whether `a` pushes out `b`, given that they conflict."""
    return wins(a.value, b.value, rules) and not (a.breakdown.declared and is_protected(b, rules))
