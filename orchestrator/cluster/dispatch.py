"""The command's side of a job: hands it over, follows it, and cancels it."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from datetime import timedelta
from typing import Any, Self, TypeVar

from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest
from temporalio.client import WorkflowExecutionStatus, WorkflowFailureError, WorkflowHandle, WorkflowQueryFailedError
from temporalio.exceptions import ActivityError, ApplicationError
from temporalio.service import RPCError, RPCStatusCode

from orchestrator.cluster.connection import connect, queue_of
from orchestrator.cluster.messages import Headway, Order
from orchestrator.cluster.workflow import JobWorkflow
from orchestrator.errors import JobError
from orchestrator.graph.controls import Progress
from orchestrator.intake.admission import Receipts
from orchestrator.ledger import jobs
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.locks import holding
from orchestrator.schema.job import Job, Terms
from orchestrator.text import digest, listing

T = TypeVar("T")

WINDOW = 500  # shares at once; Temporal allows a workflow 2,000
_POLL_SECONDS = 2
_QUERY_TIMEOUT = timedelta(seconds=8)
_TIMED_OUT = (RPCStatusCode.DEADLINE_EXCEEDED, RPCStatusCode.CANCELLED)  # by the server's clock, or the client's
_LONGEST_WORKFLOW_TASK = 10  # seconds
_NO_WORKER = "no worker is listening; the job waits for `debate worker` with the same --cluster and --ledger"
_TERMS = {
    "models": "models",
    "calls": "[calls]",
    "instructions": "experts or prompts",
    "words_only": "text models",
    "max_calls": "--max-calls",
    "max_tokens": "--max-tokens",
    "prices": "[prices]",
}


class Dispatch:
    """`warn` is told what keeps a job from getting on, each thing once."""

    def __init__(self, address: str, warn: Callable[[str], None]) -> None:
        self._address, self._warn, self._warned = address, warn, set[str]()
        self._runner = asyncio.Runner()
        try:
            self._client = self._runner.run(connect(address))
        except BaseException:
            self._runner.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._runner.close()

    def running_job(self, ledger: Ledger) -> Job | None:
        return jobs.latest_job(ledger) if self._wait(self._is_running(self._handle(ledger))) else None

    def hand_over(self, ledger: Ledger, name: str, terms: Terms, receipts: Receipts, takeover: float) -> Job:
        """Start a job on claims that are stored, or add them to the one that is running."""
        with holding(ledger.db, digest("job"), lambda: time.sleep(0.1)):
            job = self.running_job(ledger) or jobs.open_job(ledger, name, terms)
            require_same(job.terms, terms)
            claims = sum(isinstance(entry, str) for entry in receipts.entries)
            jobs.add_batch(ledger, job.id, receipts.topics, claims, receipts.new)
            queue = queue_of(ledger)
            self._wait(
                self._client.start_workflow(
                    JobWorkflow.run,
                    Order(job.id, takeover, WINDOW, has_new_batch=True),
                    id=queue,
                    task_queue=queue,
                    task_timeout=timedelta(seconds=min(takeover, _LONGEST_WORKFLOW_TASK)),
                    start_signal="add_batch",
                )
            )
        return job

    def look_for_workers(self, ledger: Ledger) -> None:
        self._wait(self._look_for_workers(queue_of(ledger)))

    def follow(self, ledger: Ledger, progress: Progress) -> list[str]:
        """Wait for the job to end, and give the workers' warnings."""
        return self._wait(self._follow(self._handle(ledger), progress))

    def cancel(self, ledger: Ledger) -> None:
        """By terminating the workflow, which takes no worker. There is nothing for it to undo."""
        self._wait(self._terminate(self._handle(ledger)))

    def _handle(self, ledger: Ledger) -> WorkflowHandle[JobWorkflow, list[str]]:
        return self._client.get_workflow_handle_for(JobWorkflow.run, queue_of(ledger))

    def _wait(self, work: Coroutine[Any, Any, T]) -> T:
        try:
            return self._runner.run(work)
        except RPCError as error:
            raise JobError(f"{self._address}: Temporal failed: {error.message}") from None

    async def _is_running(self, handle: WorkflowHandle[Any, Any]) -> bool:
        try:
            status = (await handle.describe()).status
        except RPCError as error:
            if error.status is not RPCStatusCode.NOT_FOUND:
                raise
            return False
        return status in (WorkflowExecutionStatus.RUNNING, WorkflowExecutionStatus.CONTINUED_AS_NEW)

    async def _terminate(self, handle: WorkflowHandle[Any, Any]) -> None:
        try:
            await handle.terminate(reason="debate run --cancel")
        except RPCError as error:
            if error.status is not RPCStatusCode.NOT_FOUND:  # it has just ended
                raise

    async def _follow(self, handle: WorkflowHandle[JobWorkflow, list[str]], progress: Progress) -> list[str]:
        watching = asyncio.create_task(self._watch(handle, progress))
        try:
            return await handle.result()
        except WorkflowFailureError as error:
            cause = error.cause.cause if isinstance(error.cause, ActivityError) else error.cause
            raise JobError(cause.message if isinstance(cause, ApplicationError) else "the job was cancelled") from None
        finally:
            watching.cancel()

    async def _watch(self, handle: WorkflowHandle[JobWorkflow, list[str]], progress: Progress) -> None:
        progress("wait", 0, None)
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            with suppress(RPCError, WorkflowQueryFailedError):  # the wait for the result finds what is serious
                await self._look_for_workers(handle.id)
                headway = await self._headway(handle)
                for pending in (await handle.describe()).raw_description.pending_activities:
                    if pending.last_failure.HasField("application_failure_info"):
                        self._warn_once(f"{pending.last_failure.message}; it is tried again")
                    elif pending.HasField("last_failure"):
                        self._warn_once("a worker fell silent; its share is tried again")
                    if headway.stage == "prepare" and (details := pending.heartbeat_details.payloads):
                        [headway] = await self._client.data_converter.decode(details, [Headway])
                progress(headway.stage, headway.done, headway.total)

    async def _headway(self, handle: WorkflowHandle[JobWorkflow, list[str]]) -> Headway:
        """Only a worker can answer, which also shows up those that Temporal still lists after their death."""
        try:
            return await handle.query(JobWorkflow.headway, rpc_timeout=_QUERY_TIMEOUT)
        except RPCError as error:
            if error.status in _TIMED_OUT:
                self._warn_once(_NO_WORKER)
            raise

    async def _look_for_workers(self, queue: str) -> None:
        request = DescribeTaskQueueRequest(
            namespace=self._client.namespace,
            task_queue=TaskQueue(name=queue),
            task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW,
        )
        if not (await self._client.workflow_service.describe_task_queue(request)).pollers:
            self._warn_once(_NO_WORKER)

    def _warn_once(self, warning: str) -> None:
        if warning not in self._warned:
            self._warned.add(warning)
            self._warn(warning)


def require_same(running: Terms, wanted: Terms, *, only: tuple[str, ...] = tuple(_TERMS)) -> None:
    if differing := [_TERMS[key] for key in only if getattr(running, key) != getattr(wanted, key)]:
        raise JobError(
            f"a job is running on this ledger, and differs in {listing(differing)}; "
            "give the same options to join it, or wait for it, or stop it with --cancel"
        )
