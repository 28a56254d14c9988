"""How far a share that was counted may lie from the true one."""

from math import sqrt


def wilson_interval(share: float, trials: int) -> tuple[float, float]:
    """At 95%."""
    slack = 1.96**2 / trials
    reach = sqrt(slack * share * (1 - share) + slack**2 / 4)
    low, high = (round(abs(share + slack / 2 + step) / (1 + slack), 2) for step in (-reach, reach))
    return low, high
