"""Finds, among many intervals, those that may meet one more."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_FAR = 2**40  # stands for an open end


class ListSlice(NamedTuple):
    """Part of a list. It can be measured before it is copied."""

    of: Sequence[int]
    start: int
    stop: int


def whole(numbers: Sequence[int]) -> ListSlice:
    return ListSlice(numbers, 0, len(numbers))


def size_of(stretches: Iterable[ListSlice]) -> int:
    return sum(stop - start for _, start, stop in stretches)


def places_in(stretches: Iterable[ListSlice]) -> set[int]:
    return {number for numbers, start, stop in stretches for number in numbers[start:stop]}


class Intervals:
    """Those of about one length are kept by their starts, which then nearly tell where they end."""

    def __init__(self) -> None:
        self._by_length: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))

    def add(self, ends: tuple[float, float], number: int) -> None:
        first, last = finite(ends)
        starts, numbers = self._by_length[(last - first).bit_length()]
        at = bisect_right(starts, first)
        starts.insert(at, first)
        numbers.insert(at, number)

    def near(self, ends: tuple[float, float]) -> list[ListSlice]:
        """The numbers of all that meet it, and of some that end a little too soon."""
        first, last = finite(ends)
        return [
            ListSlice(numbers, bisect_right(starts, first - 2**bits), bisect_left(starts, last + 1))
            for bits, (starts, numbers) in self._by_length.items()
        ]


def finite(ends: tuple[float, float]) -> list[int]:
    """As whole numbers, the lower first."""
    first, last = ends
    if -_FAR < first <= last < _FAR:
        return [int(first), int(last)]
    return sorted(int(max(-_FAR, min(end, _FAR))) for end in ends)
