"""Scores by round, as the coordinates of a line chart."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from math import ceil, floor
from typing import NamedTuple

MOST_LINES = 5  # the stylesheet has a colour and a dash for each

_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 268, 14, 164
_APART = 14  # the least distance between two labels
_MOST_TICKS = 5


class ChartLine(NamedTuple):
    name: str
    points: list[tuple[float, float]]
    label_at: float


class Chart(NamedTuple):
    lines: list[ChartLine]
    levels: list[tuple[str, float]]
    columns: list[tuple[str, float]]  # the opening, then each round


def chart(series: Mapping[str, Sequence[Decimal]]) -> Chart:
    """Each series has its opening score, and its score after each of at least one round."""
    tenths = [10 * score for scores in series.values() for score in scores]
    low, high = max(0, ceil(min(tenths)) - 1), min(10, floor(max(tenths)) + 1)
    rounds = len(next(iter(series.values()))) - 1

    def across(number: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * number / rounds, 1)

    def down(tenth: Decimal | int) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * float(tenth - low) / (high - low), 1)

    points = {name: [(across(n), down(10 * s)) for n, s in enumerate(scores)] for name, scores in series.items()}
    labels = _spread({name: line[-1][1] for name, line in points.items()})
    names = ["Start", *(f"Round {n}" if rounds < _MOST_TICKS - 1 else str(n) for n in range(1, rounds + 1))]
    return Chart(
        [ChartLine(name, line, labels[name]) for name, line in points.items()],
        [(f"{tenth / 10:.1f}", down(tenth)) for tenth in range(low, high + 1, ceil((high - low) / _MOST_TICKS))],
        [(name if n % ceil(rounds / _MOST_TICKS) == 0 else "", across(n)) for n, name in enumerate(names)],
    )


def _spread(heights: Mapping[str, float]) -> dict[str, float]:
    """Lines often end level, and their labels must not."""
    placed, least = {}, 0.0
    for index, name in enumerate(sorted(heights, key=heights.__getitem__)):
        room = _BOTTOM - _APART * (len(heights) - 1 - index)
        placed[name] = min(max(heights[name], least), room)
        least = placed[name] + _APART
    return placed
