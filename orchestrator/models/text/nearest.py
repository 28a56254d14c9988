"""Bounds the pairs that are compared: two statements are, if either is among the other's nearest.

Which pairs those are depends on the set of statements, and not on their order. A newcomer can only push a pair out,
and never brings two earlier statements together, so those need not be compared again.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

NEAREST = 16
_NONE = -1
_SLOT = np.dtype([("closeness", "<i8"), ("number", "<i8")])

Pair = tuple[int, int]  # the numbers of two statements in the index, the lower first


class Nearest:
    """Over statements that are known by their places in these lists. `kept` is as `changed` once gave it."""

    def __init__(self, numbers: Sequence[int], kept: Sequence[bytes | None]) -> None:
        self._numbers = np.array(numbers, np.int64)
        self._slots = np.full((len(numbers), NEAREST), _NONE, _SLOT)
        for slots, packed in zip(self._slots, kept, strict=True):
            filled = np.frombuffer(packed or b"", _SLOT)
            slots[: len(filled)] = filled
        self._before = self._slots.copy()
        self._bar = self._slots["closeness"].min(1)

    def add(self, place: int, others: NDArray[np.intp], closeness: NDArray[np.int64]) -> None:
        """A newcomer, with all before it that it may bear on. No two of its pairs are equally close."""
        chosen = np.argpartition(-closeness, min(NEAREST, len(others)) - 1)[:NEAREST]
        own = self._slots[place, : len(chosen)]
        own["closeness"], own["number"] = closeness[chosen], self._numbers[others[chosen]]

        is_nearer = closeness > self._bar[others]
        rows = others[is_nearer]
        furthest = self._slots["closeness"][rows].argmin(1)
        self._slots["closeness"][rows, furthest] = closeness[is_nearer]
        self._slots["number"][rows, furthest] = self._numbers[place]
        rows = np.append(rows, place)
        self._bar[rows] = self._slots["closeness"][rows].min(1)

    def changed(self) -> dict[int, bytes]:
        """By number, the nearest of each statement that has new ones."""
        return {number: now[now["number"] != _NONE].tobytes() for number, _, now in self._changes()}

    def gained(self) -> set[Pair]:
        """Each has a newcomer in it."""
        return {_pair(number, other) for number, was, now in self._changes() for other in _in(now) - _in(was)}

    def given_up(self) -> set[Pair]:
        """By one of the two, at least."""
        return {_pair(number, other) for number, was, now in self._changes() for other in _in(was) - _in(now)}

    def _changes(self) -> Iterator[tuple[int, NDArray[np.void], NDArray[np.void]]]:
        for place in np.flatnonzero((self._slots != self._before).any(1)):
            yield int(self._numbers[place]), self._before[place], self._slots[place]


def is_kept(pair: Pair, kept: Mapping[int, bytes | None]) -> bool:
    """`kept` has the nearest of both, by number."""
    return any(other in _in(np.frombuffer(kept[one] or b"", _SLOT)) for one, other in (pair, pair[::-1]))


def _in(slots: NDArray[np.void]) -> set[int]:
    return set(slots["number"].tolist()) - {_NONE}


def _pair(one: int, other: int) -> Pair:
    return min(one, other), max(one, other)
