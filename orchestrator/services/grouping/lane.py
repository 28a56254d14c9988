"""Callers who arrive while one group is being served make up the next. The first of them serves it, in its thread."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Generic, TypeVar

T = TypeVar("T")

_PATIENCE = 0.25  # seconds, after which a group is slow, and the next begins beside it
_TURNAROUND = 0.003  # seconds that each caller of the last group is given to come back


@dataclass
class _Group(Generic[T]):
    items: list[object] = field(default_factory=list)
    outcomes: Future[Sequence[T | None]] = field(default_factory=Future)
    began: float = 0.0


class Lane(Generic[T]):
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._next = _Group[T]()
        self._current: _Group[T] | None = None
        self._expected, self._expected_by = 0, 0.0

    def join(self, item: object, serve: Callable[[list[object]], Sequence[T | None]]) -> T | None:
        """What `serve` gives for this item. None if it failed on a group, since any member may be the cause."""
        group, place = self._next, None
        try:
            with self._changed:
                group, place = self._next, len(self._next.items)
                group.items.append(item)
                if len(group.items) == self._expected:
                    self._changed.notify()
                if place == 0:
                    self._await_turn()
                    group.began, self._current, self._next = time.monotonic(), group, _Group()
            if place == 0:
                group.outcomes.set_result(serve(group.items))
        except Exception:
            if len(group.items) == 1:
                raise
        finally:
            if place == 0:  # even after Ctrl-C, or the others would wait for ever
                self._end(group)
        return group.outcomes.result()[place]

    def _await_turn(self) -> None:
        """Callers who send one claim after another would otherwise split into two groups that take turns."""
        while self._current or len(self._next.items) < self._expected:
            until = self._current.began + _PATIENCE if self._current else self._expected_by
            if (left := until - time.monotonic()) <= 0:
                return
            self._changed.wait(left)

    def _end(self, group: _Group[T]) -> None:
        with self._changed:
            if self._next is group:
                self._next = _Group()
            if self._current is group:
                now, size = time.monotonic(), len(group.items)
                self._current, self._expected = None, size + len(self._next.items)
                self._expected_by = now + min(size * _TURNAROUND, now - group.began)
                self._changed.notify()
        if not group.outcomes.done():
            group.outcomes.set_result([None] * len(group.items))
