"""One ledger with the processes that work on it, as a user would start them."""

import json
import shutil
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.faulting.children import PATIENCE, Child, Ending, Hung, agent, debate
from benchmarks.faulting.disk import small_disk
from benchmarks.faulting.plan import CONFIG, Claim, Fault, Plan
from benchmarks.faulting.rig import Rig
from benchmarks.faulting.watching import Log

CONCURRENCY = 4
_TAKEOVER_SECONDS = 2


class Site(ExitStack):
    """Without `is_disturbed` it is one process on a SQLite file, whatever the plan's setup."""

    def __init__(self, plan: Plan, rig: Rig, *, is_disturbed: bool) -> None:
        super().__init__()
        self._plan, self._rig, self._is_disturbed = plan, rig, is_disturbed
        self._is_sqlite = plan.setup.is_sqlite or not is_disturbed
        self._copies = count()
        self.workers: list[Child] = []

    def __enter__(self) -> "Site":
        with ExitStack() as stack:
            self._folder = Path(stack.enter_context(TemporaryDirectory(prefix="faults-")))
            (self._folder / "debate.toml").write_text(CONFIG)
            self.disk = self._folder / "disk"
            self.disk.mkdir()
            if self._is_disturbed and any(blow.fault is Fault.FULL_DISK for blow in self._plan.blows):
                stack.enter_context(small_disk(self.disk))
            if self._is_sqlite:
                self.ledger = str(self.disk / "ledger.db")
            else:
                self.ledger = self._rig.postgres.new_database()
                stack.callback(self._rig.postgres.drop_database, self.ledger)
            self.log = Log(self.ledger)
            stack.callback(self.log.close)
            self.push(stack.pop_all())
        return self

    def run_earlier_batch(self) -> Ending:
        return self._debate("run", self._file(self._plan.earlier), *self._local_options()).wait()

    def start(self, claims: list[Claim]) -> Child:
        """The command or the agent. With no claims, a command attaches to the cluster's job."""
        if self._plan.setup.is_agent:
            options = {"ledger": self.ledger, "concurrency": CONCURRENCY}
            if self._plan.has_model:
                options |= {"model": self._rig.model.options[1], "base_url": self._rig.model.options[3]}
            return self._child(agent, self._file(claims), self._plan.per_call, not self._is_sqlite, options)
        files = [self._file(claims)] if claims else []
        if not self.workers:
            return self._debate("run", *files, *self._local_options())
        cluster = ["--cluster", self._rig.temporal.address, "--takeover", _TAKEOVER_SECONDS]
        return self._debate("run", *files, *cluster, *self._model_options())

    def add_workers(self, number: int) -> None:
        options = ["--cluster", self._rig.temporal.address, "--concurrency", CONCURRENCY]
        new = [self._debate("worker", *options, "--json") for _ in range(number)]
        deadline = time.monotonic() + PATIENCE
        while any(worker.is_alive() and not worker.said() for worker in new):
            if time.monotonic() > deadline:
                raise Hung("a worker did not start")
            time.sleep(0.02)
        self.workers += new

    def snapshot(self) -> str:
        """The ledger to inspect. Of a file it is a copy, so that the next run finds all as the fault left it."""
        if not self._is_sqlite:
            return self.ledger
        copy = shutil.copytree(self.disk, self._folder / f"copy-{next(self._copies)}")
        return str(copy / "ledger.db")

    def verify(self, ledger: str) -> Ending:
        return self._child(debate, "verify", "--ledger", ledger).wait()

    def export(self) -> Ending:
        return self._debate("export", "--all").wait()

    def _model_options(self) -> list[str]:
        return self._rig.model.options if self._plan.has_model else []

    def _local_options(self) -> list[object]:
        return [*self._model_options(), "--concurrency", CONCURRENCY]

    def _file(self, claims: Iterable[Claim]) -> str:
        (self._folder / "claims.jsonl").write_text("".join(json.dumps(claim) + "\n" for claim in claims))
        return "claims.jsonl"

    def _debate(self, *arguments: object) -> Child:
        return self._child(debate, *arguments, "--ledger", self.ledger)

    def _child(self, work: Callable[..., None], *arguments: object) -> Child:
        child = Child(self._folder, work, *arguments)
        self.callback(child.kill)
        return child
