"""Runs uploaded files through the graph, one at a time, in a thread of their own."""

import logging
import secrets
import shutil
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, Self

from orchestrator.errors import InputError, OrchestratorError
from orchestrator.graph.controls import Controls
from orchestrator.llm.meter import INTERRUPTED
from orchestrator.read.authorship import agent_of, signed
from orchestrator.read.rows import Place, open_rows
from orchestrator.schema.access import Visitor
from orchestrator.web.site import Site
from orchestrator.web.uploads.outcome import Outcome, bad_rows_csv, for_the_browser, outcome_of

MOST_UNFINISHED = 4
MOST_KEPT = 20

_SAFE = "What was stored is safe: upload the same file again to finish."

_log = logging.getLogger(__name__)


class TooManyUploads(Exception):
    pass


class _Stopped(Exception):
    """The server is stopping. Its next start resolves what was stored."""


@dataclass
class Job:
    name: str  # of the file, as its sender calls it: never a path
    sender: Visitor
    id: str = field(default_factory=lambda: secrets.token_hex(12))
    progress: tuple[str, int, int | None] = ("wait", 0, None)  # as `controls.Progress` gives it
    outcome: Outcome | None = None
    failure: str | None = None
    ended: threading.Event = field(default_factory=threading.Event)


class Uploads:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._folder = TemporaryDirectory(prefix="debate-uploads-")
        self._worker = ThreadPoolExecutor(1, "upload")
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()
        self._stop = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._site.engine.assembly.meter.halt(INTERRUPTED)
        self._worker.shutdown(cancel_futures=True)
        self._folder.cleanup()

    def start(self, name: str, content: BinaryIO, sender: Visitor) -> Job:
        job = Job(name, sender)
        with self._lock:
            ended = [other for other in self._jobs.values() if other.ended.is_set()]
            if len(self._jobs) - len(ended) >= MOST_UNFINISHED:
                raise TooManyUploads
            if len(self._jobs) >= MOST_KEPT:
                self.bad_rows(self._jobs.pop(ended[0].id)).unlink(missing_ok=True)
            self._jobs[job.id] = job
        try:
            with self._file(job).open("wb") as saved:
                shutil.copyfileobj(content, saved)
        except OSError as error:
            job.failure = f"{name} could not be saved: {error.strerror}. Nothing was stored."
            self._end(job)
        else:
            self._worker.submit(self._work, job)
        return job

    def seen_by(self, visitor: Visitor) -> dict[str, Job]:
        """Latest first. An agent sees only its own."""
        with self._lock:
            jobs = reversed(self._jobs.values())
            return {job.id: job for job in jobs if visitor.role == "reviewer" or job.sender == visitor}

    def bad_rows(self, job: Job) -> Path:
        return Path(self._folder.name, f"{job.id}.csv")

    def _file(self, job: Job) -> Path:
        return Path(self._folder.name, job.id)

    def _work(self, job: Job) -> None:
        try:
            job.outcome = self._run(job)
        except _Stopped:
            job.failure = f"The server was stopped. {_SAFE}"
        except InputError as error:
            job.failure = f"{for_the_browser(str(error)).rstrip('.')}. Nothing was stored."
        except Exception as error:  # a full disk, say: the page has to tell of it
            _log.exception("an upload failed")
            cause = self._cause(error) if isinstance(error, OrchestratorError) else "the server's log says why"
            job.failure = f"{job.name} could not be finished: {cause}. {_SAFE}"
        finally:
            self._end(job)

    def _run(self, job: Job) -> Outcome:
        engine = self._site.engine
        notes: list[str] = []
        places: list[Place] = []

        def progress(stage: str, done: int, total: int | None) -> None:
            if self._stop.is_set():
                raise _Stopped
            job.progress = stage, done, total

        progress("read", 0, None)
        rows = open_rows(str(self._file(job)), engine.settings.config, notes.append, label=job.name)

        def claims() -> Iterator[object]:
            for row in rows:
                places.append(row.place)
                yield signed(row.content, agent_of(job.sender))

        done = engine.run_batch(job.name, claims(), Controls(progress, stop=self._stop, advise=False), finish=False)
        progress("report", 0, None)
        with self.bad_rows(job).open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
            file.writelines(bad_rows_csv(done, places))
        with engine.reading() as ledger:
            outcome = outcome_of(ledger, done, places, notes, engine.settings)
            self._site.backlog.add(ledger.unfinished_among(done.topics))
        return outcome

    def _cause(self, error: OrchestratorError) -> str:
        db = self._site.engine.ledger.db
        return str(error).removeprefix(f"{db.path}: ").removeprefix(f"{db.name}: ")

    def _end(self, job: Job) -> None:
        self._file(job).unlink(missing_ok=True)
        job.ended.set()
