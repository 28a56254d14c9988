"""Holds a server's model debates in the background. The ledger is the queue, so a restart loses none."""

import logging
import threading
import time
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Self

from orchestrator.graph.bound import Run
from orchestrator.graph.controls import Controls
from orchestrator.models.chat.meter import INTERRUPTED
from orchestrator.schema.live import Argued, Convened, DebateEvent, Ruled
from orchestrator.services.engine import Engine
from orchestrator.services.grouping.submissions import Submissions
from orchestrator.services.relearning import relearn_when_quiet

QUEUED = "it is being held in the background"

_WORKERS = 4  # so that a new debate need not wait for a batch of them to end
_RETRY_SECONDS = (10, 60, 600, 3600)  # after these, a debate waits for a resend or a restart

_log = logging.getLogger(__name__)


class _Stopped(Exception):
    """The topics that have not been reached wait in the ledger for the next start."""


class Backlog:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._changed = threading.Condition()
        self._due: dict[str, float] = {}  # topic: when to take it up
        self._taken: set[str] = set()
        self._failures: dict[str, int] = {}
        self._live: dict[str, list[DebateEvent]] = {}
        self._stop = threading.Event()
        self.singles = Submissions(engine, self._run)
        self._workers = [threading.Thread(target=self._work, daemon=True) for _ in range(_WORKERS)]

    def __enter__(self) -> Self:
        self.add(self._engine.ledger.unfinished_topics())
        for worker in self._workers:
            worker.start()
        # Not waited for on leaving: it can take long, and is safe to cut short.
        threading.Thread(target=relearn_when_quiet, args=(self._engine.ledger, self._stop), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._stop.set()
            self._changed.notify_all()
        self._engine.setup.meter.halt(INTERRUPTED)
        for worker in self._workers:
            worker.join()

    def submit(self, claims: Iterable[object] = (), *, reopened: Collection[str] = ()) -> Run:
        """Decide at once what needs no model. The other results are `pending`."""
        return self._run(claims, Controls(), reopened)

    def _run(self, claims: Iterable[object], controls: Controls, reopened: Collection[str] = ()) -> Run:
        done = self._engine.run(claims, reopened=reopened, controls=replace(controls, defer=QUEUED))
        if unfinished := self._engine.ledger.unfinished_among(done.topics):
            self.add(unfinished)
        return done

    def reopen(self, topics: Collection[str], patience: float) -> Run | None:
        """As `submit`, but None if that takes more than so many seconds. It then goes on in the background."""
        done: list[Run] = []

        def work() -> None:
            try:
                done.append(self.submit(reopened=topics))
            except Exception:  # a worker tries again, and logs the cause if it lasts
                self.add(topics)

        (thread := threading.Thread(target=work, daemon=True)).start()  # it is safe to cut short
        thread.join(patience)
        return done[0] if done else None

    def add(self, topics: Iterable[str]) -> None:
        with self._changed:
            self._due |= dict.fromkeys(topics, 0.0)
            self._changed.notify_all()

    def events_so_far(self, debate: str) -> list[DebateEvent]:
        """Of a debate that is running here: a beginning of what its transcript will give."""
        with self._changed:
            return list(self._live.get(debate, ()))

    def _work(self) -> None:
        while topics := self._take():
            self._release(topics, self._hold(topics))

    def _take(self) -> set[str]:
        """Wait until some topics are due. Empty once it is time to stop."""
        with self._changed:
            while not self._stop.is_set():
                waits = {topic: at - time.monotonic() for topic, at in self._due.items() if topic not in self._taken}
                if topics := {topic for topic, wait in waits.items() if wait <= 0}:
                    self._due = {topic: at for topic, at in self._due.items() if topic not in topics}
                    self._taken |= topics
                    return topics
                self._changed.wait(min(waits.values(), default=None))
        return set()

    def _hold(self, topics: set[str]) -> set[str]:
        """Returns the topics that are still unfinished."""
        heard: set[str] = set()

        def listen(event: DebateEvent) -> None:
            with self._changed:
                if isinstance(event, Convened):
                    heard.add(event.debate)
                    self._live[event.debate] = [event]
                elif isinstance(event, Argued | Ruled) and event.debate in self._live:
                    self._live[event.debate].append(event)

        def leave_if_stopped(*_: object) -> None:
            if self._stop.is_set():
                raise _Stopped

        try:
            controls = Controls(leave_if_stopped, listen, stop=self._stop, only_count=True)
            return self._engine.ledger.unfinished_among(self._engine.run(reopened=topics, controls=controls).topics)
        except _Stopped:
            return topics
        except Exception:  # a full disk, say: the worker has to outlive it
            _log.exception("a debate in the background failed, and will be tried again")
            return topics
        finally:
            with self._changed:
                for debate in heard:
                    self._live.pop(debate, None)

    def _release(self, topics: set[str], unfinished: set[str]) -> None:
        with self._changed:
            self._taken -= topics
            for topic in topics - unfinished:
                self._failures.pop(topic, None)
            for topic in unfinished:
                failures = self._failures[topic] = self._failures.get(topic, 0) + 1
                if failures <= len(_RETRY_SECONDS):
                    self._due.setdefault(topic, time.monotonic() + _RETRY_SECONDS[failures - 1])
            self._changed.notify_all()
