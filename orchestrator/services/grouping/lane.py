"""Callers who arrive while one group is being served make up the next, which the first of them leads."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import Generic, TypeVar

T = TypeVar("T")
Serve = Callable[[list[object]], Sequence[T]]
Start = Callable[[Callable[[], None]], None]

# A group is slow once it has taken some times as long as the last one, and the next then begins beside it.
_SLOW, _LEAST_PATIENCE, _MOST_PATIENCE = 3, 0.25, 2.0  # the last two in seconds
_TURNAROUND = 0.003  # seconds that each caller of the last group is given to come back


@dataclass
class _Group(Generic[T]):
    items: list[object] = field(default_factory=list)
    outcomes: list[Future[T | None]] = field(default_factory=list)
    began: float = 0.0


class Lane(Generic[T]):
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._next = _Group[T]()
        self._current: _Group[T] | None = None
        self._expected, self._expected_by, self._patience = 0, 0.0, _LEAST_PATIENCE

    def join(self, item: object, serve: Serve[T], start: Start = lambda lead: lead()) -> Future[T | None]:
        """What `serve` gives for this item, or None if it failed on a group, since any member may be the cause.

        A group is served in its leader's thread, unless `start` gives it another.
        """
        outcome = Future[T | None]()
        outcome.set_running_or_notify_cancel()  # a caller who leaves is served all the same
        with self._changed:
            group = self._next
            group.items.append(item)
            group.outcomes.append(outcome)
            if len(group.items) == self._expected:
                self._changed.notify()
        if group.outcomes[0] is outcome:
            try:
                start(partial(self._lead, group, serve))
            except BaseException:  # even Ctrl-C, or the others would wait for ever
                self._end(group)
                raise
        return outcome

    def _lead(self, group: _Group[T], serve: Serve[T]) -> None:
        with self._changed:
            self._await_turn()
            group.began, self._current, self._next = time.monotonic(), group, _Group()
        served: Sequence[T] = ()
        try:
            served = serve(group.items)
        except Exception as error:
            if len(group.items) == 1:
                group.outcomes[0].set_exception(error)
        finally:
            self._end(group, served)

    def _await_turn(self) -> None:
        """Callers who send one claim after another would otherwise split into two groups that take turns."""
        while self._current or len(self._next.items) < self._expected:
            until = self._current.began + self._patience if self._current else self._expected_by
            if (left := until - time.monotonic()) <= 0:
                return
            self._changed.wait(left)

    def _end(self, group: _Group[T], served: Sequence[T] = ()) -> None:
        with self._changed:
            if self._next is group:
                self._next = _Group()
            if self._current is group:
                now, size = time.monotonic(), len(group.items)
                self._current, self._expected = None, size + len(self._next.items)
                self._expected_by = now + min(size * _TURNAROUND, now - group.began)
                self._patience = min(max(_LEAST_PATIENCE, _SLOW * (now - group.began)), _MOST_PATIENCE)
                self._changed.notify()
        for place, outcome in enumerate(group.outcomes):
            if not outcome.done():
                outcome.set_result(served[place] if served else None)
