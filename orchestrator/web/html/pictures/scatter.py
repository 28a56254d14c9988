"""Each source as a dot: how often it seems right, against how many questions show that.

Across, places are percentages, so that it can take any width and its text keep its size. Down, they are pixels.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from math import floor, inf, log
from typing import Literal, NamedTuple

from orchestrator.explain.track_records import original_of
from orchestrator.schema.track import TrackRecord
from orchestrator.text import clip

_MOST_DOTS = 1000
_MOST_LABELS = 16
_FEW = 12  # dots, which need less height
_WIDTHS = (236, 680)  # the least that the plot has on a narrow and on a wide screen
_LETTER, _LINE, _RADIUS, _GAP = 7.2, 15, 6, 10


class Label(NamedTuple):
    text: str
    anchor: Literal["start", "middle", "end"]
    dx: int
    dy: int


@dataclass
class Dot:
    record: TrackRecord
    x: float
    y: float
    copies: bool
    narrow_label: Label | None = None
    wide_label: Label | None = None


class Tick(NamedTuple):
    at: float
    text: str
    fits_a_phone: bool = True


class Scatter(NamedTuple):
    height: int
    dots: list[Dot]
    across: list[Tick]
    down: list[Tick]


class _Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def meets(self, other: "_Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )


def scatter(records: Sequence[TrackRecord], chosen: str | None = None) -> Scatter:
    """Of sources that have a record, busiest first. The chosen one comes before them all."""
    records = sorted(records, key=lambda record: record.name != chosen)[:_MOST_DOTS]
    height = 220 if len(records) <= _FEW else 380
    steps = _round_numbers(min(r.questions for r in records), max(r.questions for r in records))
    lowest = min(50, 10 * floor(10 * min(r.reliability or 0 for r in records)))

    def across(questions: int) -> float:
        return round(100 * log(questions / steps[0]) / log(steps[-1] / steps[0]), 2)

    def down(percent: float) -> float:
        return round(height * (100 - percent) / (100 - lowest), 1)

    dots = [Dot(r, across(r.questions), down(100 * (r.reliability or 0)), bool(original_of(r))) for r in records]
    for dot, narrow, wide in zip(dots, *(_labels(dots, width, height) for width in _WIDTHS), strict=False):
        dot.narrow_label, dot.wide_label = narrow, wide
    marked = steps if len(steps) <= 8 else [step for step in steps if str(step).startswith("1")]
    return Scatter(
        height,
        dots,
        list(_spaced([Tick(across(step), f"{step:,}") for step in marked])),
        [Tick(down(percent), f"{percent}%") for percent in range(100, lowest - 1, -10)],
    )


def _spaced(ticks: Sequence[Tick]) -> Iterator[Tick]:
    free_from = -inf
    for tick in ticks:
        centre, half = tick.at * _WIDTHS[0] / 100, _LETTER * len(tick.text) / 2
        fits = centre - half >= free_from
        free_from = centre + half + _GAP if fits else free_from
        yield tick._replace(fits_a_phone=fits)


def _round_numbers(least: int, most: int) -> list[int]:
    """Of 1, 2, 5, 10 and so on, those that take in this range."""
    steps: list[int] = []
    numbers = (digit * 10**power for power in count() for digit in (1, 2, 5))
    while not steps or steps[-1] <= most:
        step = next(numbers)
        steps = [step] if step <= least else [*steps, step]
    return steps


def _labels(dots: Sequence[Dot], width: int, height: int) -> Iterator[Label | None]:
    """A name for each dot that has room for one, the busiest first."""
    centres = [(dot.x * width / 100, dot.y) for dot in dots]
    taken = [_Box(x - _RADIUS, y - _RADIUS, x + _RADIUS, y + _RADIUS) for x, y in centres]
    for place, (dot, (x, y)) in enumerate(zip(dots, centres, strict=True)):
        if len(taken) == len(dots) + _MOST_LABELS:
            return
        for label, box in _places(clip(dot.record.name, 22), x, y):
            # On a wider screen, a dot that lies between this one and its name would slide under the name.
            reach = box._replace(left=min(box.left, x), right=max(box.right, x))
            is_free = not any(reach.meets(other) for index, other in enumerate(taken) if index != place)
            if box.left >= 0 and box.right <= width and box.bottom <= height and is_free:
                taken.append(box)
                yield label
                break
        else:
            yield None


def _places(text: str, x: float, y: float) -> Iterator[tuple[Label, _Box]]:
    length = _LETTER * (len(text) + sum(letter.isupper() for letter in text) / 3)
    for label, left in (
        (Label(text, "start", _GAP, 4), x + _GAP),
        (Label(text, "end", -_GAP, 4), x - _GAP - length),
        (Label(text, "middle", 0, -_GAP), x - length / 2),
        (Label(text, "middle", 0, _GAP + 10), x - length / 2),
    ):
        yield label, _Box(left, y + label.dy + 3 - _LINE, left + length, y + label.dy + 3)
