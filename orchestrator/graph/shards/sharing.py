"""Shares the topics of each stage between a run and its shards, a page at a time.

Each process first takes the topics that it had in the stage before, whose claims it has matched already, and then
takes from whoever has most left. Nobody waits for a shard to start, and the page of one that fails goes back.
"""

import logging
import os
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any, Literal, Self

from orchestrator.cores import CORES
from orchestrator.deciding.working_topic import TOPICS_PER_PAGE
from orchestrator.errors import SettingsError
from orchestrator.graph.shards.process import ShardProcess

Job = Literal["identify", "poll", "resolve"]
Terms = Callable[[], tuple[object, ...] | None]  # what a shard is made with, or None if this run can have none

PROCESSES = "DEBATE_PROCESSES"
# A shard takes over a second to start, which a smaller run would not gain back.
MANY_ROWS, MANY_TOPICS = 4000, 2000

_MOST_PROCESSES = 4  # by default; with more, the parts of a run that are not shared take most of its time
_SMALLEST_PAGE = 10
_RUN = 0  # the number of the process that the run itself is in

_log = logging.getLogger(__name__)


class Shards:
    """With none started, the run gets all of each stage at once."""

    def __init__(self, terms: Terms = lambda: None) -> None:
        self._terms: Terms | None = terms
        self._most = _processes()
        self._shards: list[tuple[ShardProcess, threading.Thread]] = []
        self._changed = threading.Condition()
        self._job: Job = "identify"
        self._waiting: list[list[str]] = [[]]  # by process
        self._last_with: dict[str, int] = {}
        self._under_way = 0
        self._answers: dict[str, Any] = {}
        self._has_ended = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._has_ended = True
            self._changed.notify_all()
        for process, thread in self._shards:
            process.kill()
            thread.join()

    def start(self) -> None:
        """Only the first call does anything."""
        terms, self._terms = self._terms and self._terms(), None
        for number in range(1, self._most if terms else 1):
            try:
                process = ShardProcess()
            except OSError:
                _log.info("a shard could not be started", exc_info=True)
                return
            thread = threading.Thread(target=self._keep_busy, args=(number, process, terms), daemon=True)
            with self._changed:
                self._waiting.append([])
            thread.start()
            self._shards.append((process, thread))

    def share(self, job: Job, topics: Sequence[str]) -> list[str]:
        """Begin a stage, and give the run its first page. It has to `take` more until there is none."""
        if len(topics) >= MANY_TOPICS:
            self.start()
        if not self._shards:
            return list(topics)
        with self._changed:
            self._job = job
            for topic in topics:
                self._waiting[self._last_with.get(topic, _RUN)].append(topic)
            self._changed.notify_all()
            return self._next_page(_RUN)

    def take(self) -> list[str]:
        """The run's next page. It is empty only once the shards have finished theirs."""
        with self._changed:
            self._changed.wait_for(lambda: any(self._waiting) or not self._under_way)
            return self._next_page(_RUN)

    def answers(self) -> dict[str, Any]:
        """Those of the stage that has just ended."""
        answers, self._answers = self._answers, {}
        return answers

    @property
    def left(self) -> int:
        """How many topics are waiting, or are with a shard."""
        return sum(map(len, self._waiting)) + self._under_way

    def _next_page(self, number: int) -> list[str]:
        """Pages get smaller towards the end, so that all finish together."""
        size = min(TOPICS_PER_PAGE, max(_SMALLEST_PAGE, self.left // (2 * len(self._waiting))))
        own = self._waiting[number]
        taken_from, part = (own, slice(size)) if own else (max(self._waiting, key=len), slice(-size, None))
        page = taken_from[part]
        del taken_from[part]
        self._last_with |= dict.fromkeys(page, number)
        return page

    def _keep_busy(self, number: int, process: ShardProcess, terms: tuple[object, ...]) -> None:
        try:
            process.ask(*terms)
            while True:
                with self._changed:
                    self._changed.wait_for(lambda: self._has_ended or any(self._waiting))
                    if self._has_ended:
                        return
                    job, page = self._job, self._next_page(number)
                    self._under_way += len(page)
                self._hand_over(process, job, page)
        except Exception:
            if not self._has_ended:
                _log.info("a shard failed, and the run goes on without it", exc_info=True)
        finally:
            process.close()

    def _hand_over(self, process: ShardProcess, job: Job, page: list[str]) -> None:
        answers, undone = {}, page
        try:
            answers, undone = process.ask(job, page), []
        finally:
            with self._changed:
                self._answers |= answers
                self._waiting[_RUN] += undone
                self._under_way -= len(page)
                self._changed.notify_all()


def _processes() -> int:
    if given := os.environ.get(PROCESSES):
        if not given.isdecimal() or not 1 <= int(given[:4]) <= 256:
            raise SettingsError(f"{PROCESSES} should be a whole number from 1 to 256 (got {given!r})")
        return int(given)
    if not sys.executable or getattr(sys, "frozen", False):  # which would start the user's program again
        return 1
    return min(CORES, _MOST_PROCESSES)
