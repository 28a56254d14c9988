"""Runs tasks that call models side by side. The meter decides how many calls are in flight."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from langchain_core.runnables.config import ContextThreadPoolExecutor

from orchestrator.models.chat.meter import INTERRUPTED, Meter

T = TypeVar("T")
R = TypeVar("R")


def threads_for(meter: Meter) -> int:
    """More than there are connections, so that one that is backing off or writing a prompt idles none."""
    return 2 * meter.concurrency


def side_by_side(work: Callable[[T], R], items: Iterable[T], meter: Meter) -> list[R]:
    with ContextThreadPoolExecutor(threads_for(meter)) as pool:
        try:
            return list(pool.map(work, items))
        except BaseException:
            meter.halt(INTERRUPTED)
            pool.shutdown(cancel_futures=True)
            raise
