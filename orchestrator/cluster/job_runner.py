"""A worker's graph for one job, and the parts of a run that it takes the graph through."""

import threading
from collections.abc import Mapping
from math import ceil

from orchestrator.cluster.budget import JobMeter
from orchestrator.cluster.messages import JobCursor, JobScope, PreparedJob, Share, SharePlan
from orchestrator.cluster.terms import WorkerSettings, is_built_in
from orchestrator.graph.bound import Run
from orchestrator.graph.controls import Controls, Progress, RunPart, Stage
from orchestrator.ledger import jobs
from orchestrator.ledger.database import chunks
from orchestrator.ledger.ledger import Ledger
from orchestrator.models.chat.meter import INTERRUPTED
from orchestrator.panel.calls import CANCELLED
from orchestrator.panel.model import debates_affordable
from orchestrator.services.setup import ModelChoice, Setup

# The least and the most topics in a share. Small shares end together, and large ones cost Temporal less.
SHARE_SIZES = {"resolve": (50, 500), "debate": (2, 8)}


class Abandoned(Exception):
    """The work was cut short, and has to be tried again."""


class JobRunner:
    """Threads share one, as they share its meter."""

    def __init__(self, ledger: Ledger, job: str, worker_settings: WorkerSettings) -> None:
        self.ledger, self._job = ledger, jobs.load_job(ledger, job)
        self._settings_digest = ledger.settings_digest()
        self._meter = JobMeter(worker_settings.concurrency, ledger, self._job)
        self._setup = Setup(worker_settings.settings_for(self._job.terms, ledger), ModelChoice(), self._meter)
        self._graph = self._setup.graph(ledger)
        self._panel = self._setup.panel_name(ledger) if self._setup.panel_was_chosen else None
        self._has_model = not is_built_in(list(self._job.terms.models.values()))
        self._stop = threading.Event()

    def can_do(self, job: str, batch: int | None) -> bool:
        """Each batch starts afresh, as a new run would, with a model that an earlier one gave up on."""
        is_known = job == self._job.id and batch is not None and batch <= self._job.batches
        return is_known and not self._is_abandoned() and self.ledger.settings_digest() == self._settings_digest

    def abandon(self) -> None:
        """Take no further turn. The replies that are on their way are still kept."""
        self._stop.set()
        self._meter.halt(CANCELLED)

    def prepare(self, progress: Progress) -> PreparedJob:
        batch = self._job.batches
        done = self._run(("compare", "learn"), {}, progress, finish=True)
        jobs.add_topics(self.ledger, done.topics, batch, is_asked=True)
        jobs.add_topics(self.ledger, set(self.ledger.unfinished_topics()) - done.topics, batch, is_asked=False)
        return PreparedJob(JobScope(self._job.id, batch), done.warnings)

    def plan(self, cursor: JobCursor, window: int) -> SharePlan:
        scope, stage = cursor.scope, cursor.stage
        least, most = SHARE_SIZES[stage]
        limit = window * most
        if stage == "debate":  # under a cap, no more are started than can be finished
            limit = debates_affordable(self._meter.job_calls_left, limit)
        topics = jobs.to_do_after(self.ledger, scope.batch, self._panel, cursor.after, limit)
        size = max(least, ceil(len(topics) / window))
        shares = [Share(scope, stage, own[0], own[-1], len(own)) for own in chunks(topics, size)]
        total = None if cursor.after else jobs.count_to_do(self.ledger, scope.batch, self._panel)
        if len(topics) == limit:
            return SharePlan(shares, JobCursor(scope, stage, topics[-1]), total)
        return SharePlan(shares, JobCursor(scope, "debate") if stage == "resolve" and self._has_model else None, total)

    def resolve(self, share: Share, progress: Progress) -> list[str]:
        topics = jobs.to_do_between(self.ledger, share.scope.batch, self._panel, share.first, share.last)
        is_left_for_later = share.stage == "resolve" and self._has_model
        return self._run(("resolve",) if is_left_for_later else ("resolve", "debate"), topics, progress).warnings

    def sweep(self, scope: JobScope, progress: Progress) -> list[str]:
        """Follow premises, which cross shares, and take up what has changed since its share was done."""
        topics = jobs.open_topics(self.ledger, scope.batch)
        done = self._run(("resolve", "debate", "mark"), topics, progress, finish=True)
        jobs.list_as_run(self.ledger, scope.job)
        return done.warnings

    def _run(
        self, stages: tuple[Stage, ...], topics: Mapping[str, bool], progress: Progress, *, finish: bool = False
    ) -> Run:
        def go_on(stage: str, done: int, total: int | None) -> None:
            if "debate" not in stages:  # to raise there would lose the calls in flight, and debates adjourn anyway
                self._require_wanted()
            progress(stage, done, total)

        self._require_wanted()
        part = RunPart(stages, [topic for topic, is_asked in topics.items() if is_asked])
        reopened = [topic for topic, is_asked in topics.items() if not is_asked]
        controls = Controls(go_on, stop=self._stop, part=part)
        done = self._graph.run(finish=finish, reopened=reopened, controls=controls)
        self._require_wanted()
        return done

    def _require_wanted(self) -> None:
        if self._is_abandoned():
            raise Abandoned

    def _is_abandoned(self) -> bool:
        return self._stop.is_set() or self._meter.halted == INTERRUPTED
