"""The activities of a job: each runs a crew on a thread, beats its heart, and says whether a failure is for good."""

import asyncio
import logging
import socket
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import TypeVar

from temporalio import activity
from temporalio.exceptions import ApplicationError

from orchestrator.cluster.job_runner import Abandoned, Crew
from orchestrator.cluster.messages import Cursor, Headway, Plan, Prepared, Scope, Share
from orchestrator.cluster.terms import Outfit
from orchestrator.errors import LedgerError, OrchestratorError
from orchestrator.graph.controls import Progress
from orchestrator.ledger.ledger import Ledger

T = TypeVar("T")

_BEATS_PER_TIMEOUT = 5
_log = logging.getLogger(__name__)


class Activities:
    def __init__(self, location: str, outfit: Outfit, threads: Executor) -> None:
        self._crews, self._threads = _Crews(location, outfit), threads

    def abandon(self) -> None:
        self._crews.dismiss()

    @activity.defn
    async def prepare(self, job: str) -> Prepared:
        return await self._do(job, None, Crew.prepare)

    @activity.defn
    async def plan(self, cursor: Cursor, window: int) -> Plan:
        return await self._do(cursor.scope.job, cursor.scope.batch, lambda crew, _: crew.plan(cursor, window))

    @activity.defn
    async def resolve(self, share: Share) -> list[str]:
        return await self._do(share.scope.job, share.scope.batch, lambda crew, tell: crew.resolve(share, tell))

    @activity.defn
    async def sweep(self, scope: Scope) -> list[str]:
        return await self._do(scope.job, scope.batch, lambda crew, tell: crew.sweep(scope, tell))

    async def _do(self, job: str, batch: int | None, work: Callable[[Crew, Progress], T]) -> T:
        headway, is_unwanted, hired = Headway("prepare"), threading.Event(), list[Crew]()

        def tell(stage: str, done: int, total: int | None) -> None:
            headway.stage, headway.done, headway.total = stage, done, total

        def on_thread() -> T:
            with _explained(), self._crews.hired(job, batch) as crew:
                hired.append(crew)
                if is_unwanted.is_set():
                    crew.abandon()
                return work(crew, tell)

        timeout = activity.info().heartbeat_timeout
        assert timeout
        outcome = asyncio.get_running_loop().run_in_executor(self._threads, on_thread)
        while not outcome.done():
            try:
                await asyncio.wait([outcome], timeout=timeout.total_seconds() / _BEATS_PER_TIMEOUT)
            except asyncio.CancelledError:  # the job has ended, or this share was given to another worker
                is_unwanted.set()
                for crew in hired:
                    crew.abandon()
            if not outcome.done():
                activity.heartbeat(headway)
        return outcome.result()


@contextmanager
def _explained() -> Iterator[None]:
    """Temporal tries again, unless told that the next attempt would fail alike."""
    worker = f"the worker on {socket.gethostname()}"
    try:
        yield
    except Abandoned:
        raise ApplicationError(f"{worker} handed back a share") from None
    except (LedgerError, OSError) as error:
        _log.warning("%s; the work will be tried again", error)
        raise ApplicationError(f"{worker} failed: {error}") from None
    except OrchestratorError as error:
        _log.error("refused a job: %s", error)
        raise ApplicationError(f"{worker} refused the job: {error}", non_retryable=True) from None
    except Exception as error:
        _log.exception("a job failed")
        # Its words stay in the worker's log, since they may quote a claim.
        raise ApplicationError(f"{worker} raised {type(error).__name__}; see its log", non_retryable=True) from None


class _Crews:
    """Keeps one crew for all the shares of a batch, and closes its ledger after the last of them."""

    def __init__(self, location: str, outfit: Outfit) -> None:
        self._location, self._outfit = location, outfit
        self._lock = threading.Lock()
        self._current: Crew | None = None
        self._users: Counter[Crew] = Counter()
        self._is_dismissed = False

    def dismiss(self) -> None:
        self._is_dismissed = True
        for crew in list(self._users):
            crew.abandon()

    @contextmanager
    def hired(self, job: str, batch: int | None) -> Iterator[Crew]:
        with self._lock:
            crew = self._current = self._suitable(job, batch) or self._new(job)
            self._users[crew] += 1
        try:
            if self._is_dismissed:
                crew.abandon()
            yield crew
        except LedgerError:
            crew.abandon()  # its connection may be lost, so the next attempt opens another
            raise
        finally:
            with self._lock:
                self._users[crew] -= 1
                self._close_if_idle(crew)

    def _suitable(self, job: str, batch: int | None) -> Crew | None:
        crew, self._current = self._current, None
        try:
            self._current = crew if crew and crew.can_do(job, batch) else None
        finally:
            if crew:
                self._close_if_idle(crew)
        return self._current

    def _new(self, job: str) -> Crew:
        ledger = Ledger(self._location)
        try:
            return Crew(ledger, job, self._outfit)
        except BaseException:
            ledger.db.close()
            raise

    def _close_if_idle(self, crew: Crew) -> None:
        if crew is not self._current and not self._users[crew]:
            del self._users[crew]
            crew.ledger.db.close()
