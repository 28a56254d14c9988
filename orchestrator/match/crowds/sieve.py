"""Rules out, for thousands of values at once, those that cannot bear on one more.

It only rules out what `relate` would, so a change to that, or to `relate_values`, may need one here.
"""

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import lru_cache
from math import inf, isnan, nan, nextafter
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from orchestrator.match.intervals import finite
from orchestrator.schema.reading import Reading
from orchestrator.schema.topic import Position
from orchestrator.values.numbers.amounts import amount_of
from orchestrator.values.periods import period_bounds, period_key

T = TypeVar("T")
Figures = NDArray[np.float64]
Mask = NDArray[np.bool_]


class _Traits(NamedTuple, Generic[T]):
    """Of one position, or as arrays of them all. What a value lacks is NaN, of which no comparison holds."""

    home: T
    key: T
    exclusive: T
    is_readable: T  # its value and its period are, without which it conflicts with nothing
    period: T
    valid_from: T
    valid_to: T
    has_clock: T
    first_day: T
    last_day: T
    has_amount: T  # a plain whole number has none
    dimension: T
    label: T
    low: T  # these two are rounded inwards,
    high: T
    least: T  # and these outwards
    most: T


class Sieve:
    """Each mask has a flag for each position, in the order in which they were added. Links are no concern of it."""

    def __init__(self) -> None:
        self._numbers: dict[object, int] = {}
        self._known: dict[str, _Traits[float]] = {}
        self._table, self._size = np.empty((len(_Traits._fields), 0)), 0
        self._all: _Traits[Figures] = _Traits(*self._table)

    def __len__(self) -> int:
        return self._size

    def extend(self, positions: Sequence[Position]) -> None:
        start, self._size = self._size, self._size + len(positions)
        if self._size > self._table.shape[1]:
            self._table = np.pad(self._table, ((0, 0), (0, self._size)))
        self._table[:, start : self._size] = np.array([self._traits(position) for position in positions]).T
        self._all = _Traits(*self._table[:, : self._size])

    def may_conflict(self, position: Position) -> Mask:
        one, others = self._traits(position), self._all
        if not one.is_readable:
            return np.zeros(self._size, dtype=bool)
        agree = self._by_kind(
            one,
            days=lambda: (
                (one.first_day <= others.last_day)
                & (others.first_day <= one.last_day)
                & (others.has_clock + one.has_clock < 2)
            ),
            amounts=lambda: ((one.low <= others.high) & (others.low <= one.high)) | (one.dimension != others.dimension),
        )
        return self._coeval(one) & ~agree & (others.is_readable > 0)

    def may_overlap(self, position: Position) -> Mask:
        one = self._traits(position)
        return self._coeval(one) & ~self._nested(one)

    def may_relate(self, position: Position) -> Mask:
        one = self._traits(position)
        is_of_another_time: Mask = self._all.period != one.period
        return self._coeval(one) & ~(self._nested(one) & is_of_another_time)

    def may_refine(self, position: Position) -> Mask:
        """Those that may say the same more exactly than a date or a number does."""
        one, others = self._traits(position), self._all
        found = self._by_kind(
            one,
            days=lambda: _has_days_within(others, one),
            amounts=lambda: (one.least <= others.low) & (others.high <= one.most) & (one.dimension == others.dimension),
        )
        found &= others.period == one.period
        return found & self._coeval(one)

    def _coeval(self, one: _Traits[float]) -> Mask:
        """The other answers to its question, for some of its time."""
        others = self._all
        found: Mask = (others.home == one.home) & (others.key != one.key)
        found &= (others.valid_from <= one.valid_to) & (one.valid_from <= others.valid_to)
        return found if one.exclusive else found & (others.exclusive > 0)

    def _nested(self, one: _Traits[float]) -> Mask:
        others = self._all
        return self._by_kind(
            one,
            days=lambda: _has_days_within(one, others) | _has_days_within(others, one),
            amounts=lambda: (
                (one.dimension == others.dimension)
                & (one.label == others.label)
                & (_has_amount_within(one, others) | _has_amount_within(others, one))
            ),
        )

    def _by_kind(self, one: _Traits[float], *, days: Callable[[], Mask], amounts: Callable[[], Mask]) -> Mask:
        """Where a test holds: that of amounts for two numbers of which one has an amount, and else that of days."""
        found = np.zeros(self._size, dtype=bool) if isnan(one.first_day) else days()
        if isnan(one.has_amount):
            return found
        return np.where(self._all.has_amount + one.has_amount > 0, amounts(), found)

    def _traits(self, position: Position) -> _Traits[float]:
        if known := self._known.get(position.id):
            return known
        reading, period, number = position.reading, position.period, self._number
        days = reading.span if reading.span and not reading.wording else (nan, nan)
        figures: tuple[float, ...] = (nan,) * 7
        if reading.kind == "number":
            dimension, label, ends = _measured(reading)
            figures = (reading.amount is not None, number(dimension), number(label), *ends)
        is_readable = reading.kind != "unreadable" and not (period and period.unreadable)
        what = number(position.home), number(reading.key), position.exclusive, is_readable
        when = number(period_key(period)), *finite(period_bounds(period))
        known = self._known[position.id] = _Traits._make((*what, *when, reading.clock is not None, *days, *figures))
        return known

    def _number(self, name: object) -> int:
        return self._numbers.setdefault(name, len(self._numbers))


@lru_cache(maxsize=4096)  # one topic goes through several sieves
def _measured(reading: Reading) -> tuple[str, str, tuple[float, ...]]:
    amount = amount_of(reading)
    ends = map(_rounded, (amount.low, amount.high, amount.least, amount.most), (inf, -inf, -inf, inf))
    return amount.dimension, amount.label, tuple(ends)


def _rounded(exact: Decimal, towards: float) -> float:
    """The float that prints as it does, or else the next one on that side."""
    near = float(exact)
    return near if Decimal(repr(near)) == exact else nextafter(near, towards)


def _has_days_within(fine: _Traits[Any], coarse: _Traits[Any]) -> Mask:
    found: Mask = (coarse.first_day <= fine.first_day) & (fine.last_day <= coarse.last_day) & (coarse.has_clock == 0)
    return found


def _has_amount_within(fine: _Traits[Any], coarse: _Traits[Any]) -> Mask:
    is_narrower = ((coarse.low < fine.least) | (fine.most < coarse.high)) & (-inf < fine.least) & (fine.most < inf)
    found: Mask = (coarse.low <= fine.least) & (fine.most <= coarse.high) & is_narrower
    return found
