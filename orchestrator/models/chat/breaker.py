"""Tells a model that is down, or useless, from a few debates that went wrong."""

import re
import threading
import time
from collections import defaultdict

_LOST_IN_A_ROW = 12
_FAILING_TOGETHER = 3
_REFUSED_ALIKE = 3


class Breaker:
    """Watches one role. Each method that takes a failure says whether the run should stop."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._lock = threading.Lock()
        self._lost: set[str] = set()
        self._failing: dict[str, float] = {}  # debate: when it first failed
        self._refused: dict[str, set[str]] = defaultdict(set)  # debates, by what the server said

    def reset(self) -> None:
        with self._lock:
            self._lost.clear()
            self._failing.clear()
            self._refused.clear()

    def attempt_failed(self, debate: str) -> bool:
        with self._lock:
            now = time.monotonic()
            self._failing.setdefault(debate, now)
            return len(self._failing) >= _FAILING_TOGETHER and now - min(self._failing.values()) > self._patience

    def debate_lost(self, debate: str) -> bool:
        with self._lock:
            self._lost.add(debate)
            return len(self._lost) >= _LOST_IN_A_ROW

    def refused(self, debate: str, words: str) -> bool:
        with self._lock:
            alike = self._refused[re.sub(r"\S*\d\S*", "", words)]  # ids and counts differ from request to request
            alike.add(debate)
            return len(alike) >= _REFUSED_ALIKE
