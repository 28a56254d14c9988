"""An engine for a program's threads and tasks. Off the caller's thread, a run can be awaited, heard and cancelled."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import partial
from queue import SimpleQueue
from typing import TypeVar

from orchestrator.errors import LedgerError
from orchestrator.graph.bound import Run
from orchestrator.graph.controls import Controls, Listener
from orchestrator.models.chat.meter import INTERRUPTED
from orchestrator.models.chat.tracing import is_watched
from orchestrator.schema.live import DebateEvent
from orchestrator.schema.transcript import BUILT_IN
from orchestrator.services.engine import Engine
from orchestrator.services.grouping.submissions import Submissions, Submitted

T = TypeVar("T")

# A run mostly waits for a model, so asyncio's own pool, which is sized by the cores, would be too small.
_RUNS_AT_ONCE = 64


class Threads:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._pool = ThreadPoolExecutor(_RUNS_AT_ONCE, "orchestrator")
        self._stops: set[threading.Event] = set()
        self._submissions = Submissions(engine, lambda claims, controls: engine.run(claims, controls=controls))

    def submit(self, claim: object, controls: Controls | None = None) -> Submitted:
        """In the caller's thread. No run is shared that may wait for a model, or that a caller traces."""
        context = self._engine.graph.bound_context
        if context.panel.name != BUILT_IN or is_watched(allowed=context.settings.config.tracing):
            return Submitted.of(self._engine.run([claim], controls=controls))
        return self._submissions.submit(claim)

    async def asubmit(self, claim: object) -> Submitted:
        with self._running(partial(self.submit, claim), None) as future:
            return await asyncio.wrap_future(future)

    async def run(self, claims: Iterable[object]) -> Run:
        with self._running(partial(self._engine.run, claims), None) as future:
            return await asyncio.wrap_future(future)

    def stream(self, claims: Iterable[object]) -> Generator[DebateEvent | Run]:
        """The events of its debates, and then the run."""
        events: SimpleQueue[DebateEvent | None] = SimpleQueue()
        with self._running(partial(self._engine.run, claims), events.put) as future:
            future.add_done_callback(lambda _: events.put(None))
            yield from iter(events.get, None)
            yield future.result()

    async def astream(self, claims: Iterable[object]) -> AsyncGenerator[DebateEvent | Run]:
        loop, events = asyncio.get_running_loop(), asyncio.Queue[DebateEvent | None]()

        def put(event: DebateEvent | None) -> None:
            if not loop.is_closed():
                loop.call_soon_threadsafe(events.put_nowait, event)

        with self._running(partial(self._engine.run, claims), put) as future:
            future.add_done_callback(lambda _: put(None))
            while event := await events.get():
                yield event
            yield future.result()

    def close(self) -> None:
        """What is still running leaves its debates pending."""
        for stop in list(self._stops):
            stop.set()
        if self._stops:
            self._engine.setup.meter.halt(INTERRUPTED)
        self._pool.shutdown()

    @contextmanager
    def _running(self, run: Callable[..., T], listener: Listener | None) -> Iterator[Future[T]]:
        """A run that takes no further turn in its debates once the caller has left."""
        controls, context = Controls(listener=listener), copy_context()
        try:
            future = self._pool.submit(lambda: context.run(run, controls=controls))
        except RuntimeError:
            raise LedgerError(f"{self._engine.ledger.db.name}: the ledger has been closed") from None
        self._stops.add(controls.stop)
        future.add_done_callback(lambda _: self._stops.discard(controls.stop))
        try:
            yield future
        finally:
            controls.stop.set()
