"""Sums and maxima within groups, over flat arrays."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Figures = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Places = NDArray[np.intp]


class Groups:
    """Items that each belong to one of `count` groups. `of` gives the group of each."""

    def __init__(self, of: Sequence[int] | Places, count: int) -> None:
        self.of: Places = np.asarray(of, dtype=np.intp)
        self.count = count

    def sum(self, figures: Figures | Flags) -> Figures:
        return np.bincount(self.of, figures, self.count).astype(np.float64, copy=False)

    def sizes(self) -> Places:
        return np.bincount(self.of, minlength=self.count)

    def max(self, figures: Figures, at_least: Figures | float) -> Figures:
        most = np.full(self.count, at_least, dtype=np.float64)
        np.maximum.at(most, self.of, figures)
        return most

    def is_top(self, figures: Figures) -> Flags:
        """For each item, whether no other of its group has a greater figure."""
        return figures >= self.max(figures, -np.inf)[self.of]

    def any(self, flags: Flags) -> Flags:
        return self.sum(flags) > 0


class Ties(NamedTuple):
    """Pairs of items, grouped by either end."""

    start: Groups
    end: Groups

    @classmethod
    def of(cls, pairs: Sequence[tuple[int, int]], starts: int, ends: int) -> "Ties":
        return cls(Groups([start for start, _ in pairs], starts), Groups([end for _, end in pairs], ends))

    def gather(self, figures: Figures) -> Figures:
        """For each start, the sum over its ends."""
        return self.start.sum(figures[self.end.of])

    def spread(self, figures: Figures) -> Figures:
        """For each end, the sum over its starts."""
        return self.end.sum(figures[self.start.of])
