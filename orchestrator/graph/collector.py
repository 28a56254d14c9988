"""Keeps Python's garbage collector out of a run, which makes millions of objects and hardly any cycles."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000

_lock = threading.RLock()  # a collection may itself end a run, by closing a forgotten stream
_runs = 0
_usual = gc.get_threshold()


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """The setting is the whole process's, so the last run to end puts back what the first one found."""
    global _runs, _usual
    with _lock:
        _runs += 1
        if _runs == 1:
            _usual = gc.get_threshold()
            gc.set_threshold(_usual[0] and max(_usual[0], _OBJECTS_BETWEEN_COLLECTIONS))  # 0 is never
    try:
        yield
    finally:
        with _lock:
            _runs -= 1
            if not _runs:
                gc.set_threshold(*_usual)
