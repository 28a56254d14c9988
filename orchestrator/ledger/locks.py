"""Locks that all users of a ledger share. The system frees those of a process that dies."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from orchestrator.ledger.database import Database


@contextmanager
def holding(db: Database, key: str, wait: Callable[[], None]) -> Iterator[None]:
    """`key` is a digest. `wait` is called for as long as another has the lock, and may raise to give up."""
    while not (release := db.try_to_hold(key)):
        wait()
    try:
        yield
    finally:
        release()
