"""Runs tasks that call models side by side. The meter decides how many calls are in flight."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from orchestrator.llm.meter import INTERRUPTED, Meter

T = TypeVar("T")
R = TypeVar("R")


def side_by_side(work: Callable[[T], R], items: Iterable[T], meter: Meter) -> list[R]:
    # More threads than connections, so that one that is backing off does not idle a connection.
    with ThreadPoolExecutor(2 * meter.concurrency) as pool:
        try:
            return list(pool.map(work, items))
        except BaseException:
            meter.halt(INTERRUPTED)
            pool.shutdown(cancel_futures=True)
            raise
