"""The job as Temporal runs it: prepare, resolve shares side by side, sweep up; and again if more claims have come."""

import asyncio
from datetime import timedelta
from typing import Any

from temporalio import workflow
from temporalio.common import RetryPolicy

from orchestrator.cluster.messages import Headway, JobCursor, Order, PreparedJob, Share, SharePlan, debate_queue

_NO_DEADLINE = timedelta(days=365)  # Temporal insists on one, but it is the heartbeat that finds a dead worker
_MOST_WARNINGS = 20


# The sandbox would import this package anew for every run.
@workflow.defn(name="debate-job", sandboxed=False)
class JobWorkflow:
    @workflow.init
    def __init__(self, order: Order) -> None:
        self._order = order
        self._activities = 0

    @workflow.run
    async def run(self, order: Order) -> list[str]:
        """Returns the workers' warnings."""
        while order.cursor or order.has_new_batch:
            if self._activities >= order.window or workflow.info().is_continue_as_new_suggested():
                workflow.continue_as_new(order)
            order.cursor = await (self._advance(order.cursor) if order.cursor else self._prepare())
        return order.warnings

    @workflow.signal
    def add_batch(self) -> None:
        self._order.has_new_batch = True

    @workflow.query
    def headway(self) -> Headway:
        return self._order.headway

    async def _prepare(self) -> JobCursor:
        self._order.has_new_batch, self._order.headway = False, Headway("prepare")
        prepared: PreparedJob = await self._call("prepare", PreparedJob, self._order.job)
        self._warn(prepared.warnings)
        return JobCursor(prepared.scope)

    async def _advance(self, cursor: JobCursor) -> JobCursor | None:
        plan: SharePlan = await self._call("plan", SharePlan, cursor, self._order.window)
        if plan.total:
            self._order.headway = Headway(cursor.stage, 0, plan.total)
        await asyncio.gather(*map(self._resolve, plan.shares))
        if plan.next is None and not self._order.has_new_batch:  # or else the next round sweeps up after both
            self._warn(await self._call("sweep", list[str], cursor.scope))
        return plan.next

    async def _resolve(self, share: Share) -> None:
        queue = debate_queue(workflow.info().task_queue) if share.stage == "debate" else None
        self._warn(await self._call("resolve", list[str], share, queue=queue))
        self._order.headway.done += share.topics

    async def _call(self, activity: str, result_type: type, *arguments: object, queue: str | None = None) -> Any:
        self._activities += 1
        takeover = timedelta(seconds=self._order.takeover)
        return await workflow.execute_activity(
            activity,
            args=arguments,
            result_type=result_type,
            task_queue=queue,
            start_to_close_timeout=_NO_DEADLINE,
            heartbeat_timeout=takeover,
            retry_policy=RetryPolicy(initial_interval=takeover / 20, maximum_interval=takeover),
        )

    def _warn(self, warnings: list[str]) -> None:
        self._order.warnings = list(dict.fromkeys([*self._order.warnings, *warnings]))[:_MOST_WARNINGS]
