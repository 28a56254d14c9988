"""Takes work from a ledger's queues until it is told to stop."""

import asyncio
import os
import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from importlib.metadata import version
from math import ceil

from temporalio.worker import Worker

from orchestrator.cluster.activities import Activities
from orchestrator.cluster.connection import connect, queue_of
from orchestrator.cluster.job_runner import SHARE_SIZES
from orchestrator.cluster.messages import debate_queue
from orchestrator.cluster.terms import WorkerSettings
from orchestrator.cluster.workflow import JobWorkflow
from orchestrator.errors import JobError
from orchestrator.ledger.ledger import Ledger

_COMPUTING_SLOTS = 2  # one has the core while the other waits for the ledger
_CALLS_AT_ONCE_PER_DEBATE = 2
_STICKY_TIMEOUT = timedelta(seconds=2)  # how long a workflow waits for the worker that last had it, which may be dead
_HEARTBEAT_THROTTLE = timedelta(seconds=2)  # the answer to a heartbeat is how a worker learns of a cancellation
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


async def work(
    address: str, location: str, worker_settings: WorkerSettings, announce: Callable[[str, str], None]
) -> None:
    """`announce` is given the names of the ledger and its queue, once all is ready."""
    client = await connect(address)
    with Ledger(location, create=True) as ledger:
        name, queue = ledger.db.name, queue_of(ledger)
    # One share more than fills its connections. Any further one would wait here while another worker is idle.
    debating_slots = ceil(worker_settings.concurrency / (_CALLS_AT_ONCE_PER_DEBATE * SHARE_SIZES["debate"][0])) + 1
    with ThreadPoolExecutor(_COMPUTING_SLOTS + debating_slots) as threads:
        do = Activities(location, worker_settings, threads)
        workers = [
            Worker(
                client,
                task_queue=task_queue,
                workflows=workflows,
                activities=[do.prepare, do.plan, do.resolve, do.sweep],
                max_concurrent_activities=slots,
                build_id=version("debate-orchestrator"),  # or else the SDK hashes every module that is loaded
                sticky_queue_schedule_to_start_timeout=_STICKY_TIMEOUT,
                max_heartbeat_throttle_interval=_HEARTBEAT_THROTTLE,
                disable_eager_activity_execution=True,
            )
            for task_queue, workflows, slots in (
                (queue, [JobWorkflow], _COMPUTING_SLOTS),
                (debate_queue(queue), [], debating_slots),
            )
        ]
        running = [asyncio.create_task(worker.run()) for worker in workers]
        stopped = asyncio.create_task(_stop_signal().wait())
        announce(name, queue)
        await asyncio.wait([*running, stopped], return_when=asyncio.FIRST_COMPLETED)
        do.abandon()
        await asyncio.gather(*(worker.shutdown() for worker in workers))
        try:
            await asyncio.gather(*running)
        except RuntimeError as error:
            raise JobError(f"{address}: Temporal turned the worker away: {error.__cause__ or error}") from None


def _stop_signal() -> asyncio.Event:
    """Set by the first signal. The second ends the process at once, which is as safe as any crash."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()

    def on_first(*_: object) -> None:
        for number in _STOP_SIGNALS:
            signal.signal(number, lambda number, _: os._exit(128 + number))
        loop.call_soon_threadsafe(stop.set)

    for number in _STOP_SIGNALS:
        signal.signal(number, on_first)
    return stop
