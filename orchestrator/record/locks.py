"""Locks that all users of a ledger share. The system frees those of a process that dies."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from orchestrator.record.database import Database


@contextmanager
def holding(db: Database, key: str, wait: Callable[[], None]) -> Iterator[None]:
    """`key` is a digest. `wait` is called for as long as another has the lock, and may raise to give up."""
    if db.path is None:
        yield
        return
    path = db.path.with_name(f".{db.path.name}-{key[:24]}.lock")
    lock = FileLock(path)
    while not _acquired(lock):
        wait()
    try:
        yield
    finally:
        with suppress(OSError):
            path.unlink()  # while it is held: whoever locks the old file then sees that it is gone
        lock.release()


def _acquired(lock: FileLock) -> bool:
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    return True
