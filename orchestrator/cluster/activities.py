"""The activities of a job: each works on a thread, sends heartbeats, and says whether a failure is for good."""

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

from orchestrator.cluster.job_runner import Abandoned, JobRunner
from orchestrator.cluster.messages import Headway, JobCursor, JobScope, PreparedJob, Share, SharePlan
from orchestrator.cluster.terms import WorkerSettings
from orchestrator.errors import LedgerError, OrchestratorError
from orchestrator.graph.controls import Progress
from orchestrator.ledger.ledger import Ledger

T = TypeVar("T")

_BEATS_PER_TIMEOUT = 5
_log = logging.getLogger(__name__)


class Activities:
    def __init__(self, location: str, worker_settings: WorkerSettings, threads: Executor) -> None:
        self._runners, self._threads = _Runners(location, worker_settings), threads

    def abandon(self) -> None:
        self._runners.dismiss()

    @activity.defn
    async def prepare(self, job: str) -> PreparedJob:
        return await self._do(job, None, JobRunner.prepare)

    @activity.defn
    async def plan(self, cursor: JobCursor, window: int) -> SharePlan:
        return await self._do(cursor.scope.job, cursor.scope.batch, lambda runner, _: runner.plan(cursor, window))

    @activity.defn
    async def resolve(self, share: Share) -> list[str]:
        return await self._do(share.scope.job, share.scope.batch, lambda runner, tell: runner.resolve(share, tell))

    @activity.defn
    async def sweep(self, scope: JobScope) -> list[str]:
        return await self._do(scope.job, scope.batch, lambda runner, tell: runner.sweep(scope, tell))

    async def _do(self, job: str, batch: int | None, work: Callable[[JobRunner, Progress], T]) -> T:
        headway, is_unwanted, hired = Headway("prepare"), threading.Event(), list[JobRunner]()

        def tell(stage: str, done: int, total: int | None) -> None:
            headway.stage, headway.done, headway.total = stage, done, total

        def on_thread() -> T:
            with _explained(), self._runners.hired(job, batch) as runner:
                hired.append(runner)
                if is_unwanted.is_set():
                    runner.abandon()
                return work(runner, tell)

        timeout = activity.info().heartbeat_timeout
        assert timeout
        outcome = asyncio.get_running_loop().run_in_executor(self._threads, on_thread)
        while not outcome.done():
            try:
                await asyncio.wait([outcome], timeout=timeout.total_seconds() / _BEATS_PER_TIMEOUT)
            except asyncio.CancelledError:  # the job has ended, or this share was given to another worker
                is_unwanted.set()
                for runner in hired:
                    runner.abandon()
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


class _Runners:
    """Keeps one runner for all the shares of a batch, and closes its ledger after the last of them."""

    def __init__(self, location: str, worker_settings: WorkerSettings) -> None:
        self._location, self._worker_settings = location, worker_settings
        self._lock = threading.Lock()
        self._current: JobRunner | None = None
        self._users: Counter[JobRunner] = Counter()
        self._is_dismissed = False

    def dismiss(self) -> None:
        self._is_dismissed = True
        for runner in list(self._users):
            runner.abandon()

    @contextmanager
    def hired(self, job: str, batch: int | None) -> Iterator[JobRunner]:
        with self._lock:
            runner = self._current = self._suitable(job, batch) or self._new(job)
            self._users[runner] += 1
        try:
            if self._is_dismissed:
                runner.abandon()
            yield runner
        except LedgerError:
            runner.abandon()  # its connection may be lost, so the next attempt opens another
            raise
        finally:
            with self._lock:
                self._users[runner] -= 1
                self._close_if_idle(runner)

    def _suitable(self, job: str, batch: int | None) -> JobRunner | None:
        runner, self._current = self._current, None
        try:
            self._current = runner if runner and runner.can_do(job, batch) else None
        finally:
            if runner:
                self._close_if_idle(runner)
        return self._current

    def _new(self, job: str) -> JobRunner:
        ledger = Ledger(self._location)
        try:
            return JobRunner(ledger, job, self._worker_settings)
        except BaseException:
            ledger.db.close()
            raise

    def _close_if_idle(self, runner: JobRunner) -> None:
        if runner is not self._current and not self._users[runner]:
            del self._users[runner]
            runner.ledger.db.close()
