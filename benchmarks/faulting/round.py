"""One round: the undisturbed run, then the same with its faults and reruns, and the checks between and after."""

import signal
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.faulting import checks
from benchmarks.faulting.children import Child, Ending, Hung
from benchmarks.faulting.disk import filled, limit_file_size
from benchmarks.faulting.plan import Blow, Fault, Plan, Setup
from benchmarks.faulting.rig import Rig
from benchmarks.faulting.site import CONCURRENCY, Site
from benchmarks.faulting.watching import Log, Timeline
from orchestrator.testing import Prompt

_WORKERS = 2


@dataclass(frozen=True)
class Strike:
    fault: Fault
    found_work: bool  # false if the run was over by then, or needed no more room
    after: str | None  # the type of the last event that this work had stored


@dataclass
class Report:
    plan: Plan
    strikes: list[Strike] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    acknowledged: set[str] = field(default_factory=set)
    journalled: int = 0  # replies that were in the ledger at the last fault


def play(plan: Plan, rig: Rig) -> Report:
    report = Report(plan)
    try:
        with Site(plan, rig, is_disturbed=False) as site:
            if plan.earlier:
                report.problems += checks.ended_well("the undisturbed earlier batch", site.run_earlier_batch())
            child = site.start(plan.claims)
            timeline = Timeline(site.log, child.is_alive)
            report.problems += checks.ended_well("the undisturbed run", child.wait())
            undisturbed = site.export()
        with Site(plan, rig, is_disturbed=True) as site:
            _Ordeal(report, rig, site).go_through(timeline, undisturbed)
    except Hung as error:
        report.problems.append(str(error))
    return report


class _Ordeal:
    def __init__(self, report: Report, rig: Rig, site: Site) -> None:
        self._report, self._plan, self._rig, self._site = report, report.plan, rig, site
        self._sent: list[Prompt] = rig.model.prompts
        self._sent.clear()
        self._journals: list[tuple[set[tuple[str, str]], int]] = []  # each with the number of calls made until then
        self._stored: set[str] = set()
        self._events_at_first = self._events_at_start = 0

    def go_through(self, timeline: Timeline, undisturbed: Ending) -> None:
        plan, site, report = self._plan, self._site, self._report
        if plan.earlier:
            report.problems += checks.ended_well("the earlier batch", site.run_earlier_batch())
            report.acknowledged.update(claim["id"] for claim in plan.earlier)
        if plan.setup is Setup.CLUSTER:
            site.add_workers(_WORKERS)
        self._events_at_first = site.log.length()
        child = self._start()
        for blow in plan.blows:
            timeline.moment(blow.at).wait(site.log, child.is_alive)
            if self._strike(blow, child):
                self._inspect()
                child = self._start()
            else:
                self._inspect()
        self._finish(child)
        self._inspect()
        report.problems += checks.same_outcome(site.export(), undisturbed)
        for journalled, calls in self._journals:
            report.problems += checks.none_paid_again(journalled, self._sent[calls:])
        report.journalled = len(self._journals[-2][0])
        report.problems += checks.few_wasted(self._sent, CONCURRENCY * max(len(site.workers), 1) * len(plan.blows))

    def _start(self) -> Child:
        """An agent goes on after the last claim that was acknowledged. A command is given its whole file again."""
        plan, claims = self._plan, self._plan.claims
        if plan.setup.is_agent:
            claims = [claim for claim in claims if claim["id"] not in self._report.acknowledged]
        elif plan.setup is Setup.CLUSTER and all(claim["id"] in self._stored for claim in claims):
            claims = []
        self._events_at_start = self._site.log.length()
        return self._site.start(claims)

    def _strike(self, blow: Blow, child: Child) -> bool:
        """True if the child has ended, and so has to be run again."""
        site, fault, ending = self._site, blow.fault, None
        after = site.log.last_type() if site.log.length() > self._events_at_first else None
        found_work = child.is_alive() and (self._plan.setup.is_agent or after != "run_finished")
        if fault is Fault.FULL_DISK and not site.disk.is_mount():
            fault = Fault.SIZE_LIMIT
        match fault:
            case Fault.KILL:
                ending = child.kill()
            case Fault.KILL_WORKER:
                self._replace_workers(_WORKERS if blow.is_harsh else 1)
            case Fault.RESTART:
                site.log.close()
                self._rig.postgres.restart(crash=blow.is_harsh)
                ending = None if self._plan.setup.is_agent else child.wait()  # an agent tries until it gets through
            case Fault.FULL_DISK:
                with filled(site.disk):
                    ending = child.wait()
            case Fault.SIZE_LIMIT:
                if child.is_alive():
                    limit_file_size(child.pid, Path(site.ledger))
                ending = child.wait()
        if ending and fault is not Fault.RESTART:
            found_work &= ending.status != 0
        self._report.strikes.append(Strike(fault, found_work, after))
        if ending:
            self._account_for(ending, fault)
        elif self._plan.setup.is_agent:
            self._note_acknowledged(child.said())
        return ending is not None

    def _replace_workers(self, number: int) -> None:
        for worker in [self._site.workers.pop(0) for _ in range(number)]:
            self._kill_worker(worker)
        self._site.add_workers(number)

    def _kill_worker(self, worker: Child) -> None:
        ending = worker.kill()
        if ending.status != -signal.SIGKILL:
            self._report.problems.append(f"a worker ended by itself, with status {ending.status}: {ending.err}")
        self._report.problems += checks.no_traceback("a worker", ending)

    def _account_for(self, ending: Ending, fault: Fault | None) -> None:
        problems = self._report.problems
        if ending.status == 0 or fault is None:
            problems += checks.ended_well("the run", ending)
        elif fault is not Fault.KILL:
            with closing(Log(self._site.snapshot())) as log:
                # What a cluster's ledger has gained may be the workers' doing.
                has_stored = log.length() > self._events_at_start and (not self._site.workers or not self._stored)
            problems += checks.failed_well(fault, ending, has_stored=has_stored)
        elif ending.status != -signal.SIGKILL:
            problems += checks.ended_well("before it was killed, the run", ending)
        if self._plan.setup.is_agent:
            self._note_acknowledged(ending.out)
        elif ending.status == 0:
            self._report.acknowledged.update(claim["id"] for claim in self._plan.claims)

    def _note_acknowledged(self, said: str) -> None:
        self._report.acknowledged.update(said.split("\n")[:-1])  # the last line may be cut short

    def _finish(self, child: Child) -> None:
        self._account_for(child.wait(), None)
        for worker in self._site.workers:
            self._kill_worker(worker)

    def _inspect(self) -> None:
        """Before anything is sent again, which would hide a loss."""
        ledger, report = self._site.snapshot(), self._report
        with closing(Log(ledger)) as log:
            self._stored = log.claims()
            self._journals.append((log.answered(), len(self._sent)))
            if log.length():
                report.problems += checks.ended_well("verify", self._site.verify(ledger))
        report.problems += checks.none_lost(report.acknowledged, self._stored)
