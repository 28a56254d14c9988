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
from orchestrator.models.chat.meter import INTERRUPTED
from orchestrator.read.authorship import agent_of, signed
from orchestrator.read.origin import Origin
from orchestrator.read.places import Place
from orchestrator.read.rows import ColumnUse, UndecodableFile, open_rows
from orchestrator.schema.access import Visitor
from orchestrator.web.site import Site
from orchestrator.web.uploads.encodings import Preview, previews
from orchestrator.web.uploads.outcome import Outcome, bad_rows_csv, for_the_browser, outcome_of

MOST_UNFINISHED = 4
MOST_KEPT = 20

_SAFE = "What was stored is safe: upload the same file again to finish."

_log = logging.getLogger(__name__)


class TooManyUploads(Exception):
    pass


class _ServerStopping(Exception):
    """The server is stopping. Its next start resolves what was stored."""


@dataclass
class UploadJob:
    name: str  # of the file, as its sender calls it: never a path
    sender: Visitor
    replace: bool  # the earlier upload of this name
    id: str = field(default_factory=lambda: secrets.token_hex(12))
    progress: tuple[str, int, int | None] = ("wait", 0, None)  # as `controls.Progress` gives it
    outcome: Outcome | None = None
    failure: str | None = None
    previews: list[Preview] = field(default_factory=list)  # while it waits for its sender to choose an encoding
    encoding: str | None = None
    ended: threading.Event = field(default_factory=threading.Event)


class Uploads:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._folder = TemporaryDirectory(prefix="debate-uploads-")
        self._worker = ThreadPoolExecutor(1, "upload")
        self._jobs: dict[str, UploadJob] = {}
        self._lock = threading.Lock()
        self._stop = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._site.engine.setup.meter.halt(INTERRUPTED)
        self._worker.shutdown(cancel_futures=True)
        self._folder.cleanup()

    def start(self, name: str, content: BinaryIO, sender: Visitor, *, replace: bool) -> UploadJob:
        job = UploadJob(name, sender, replace)
        with self._lock:
            self._require_room()
            if len(self._jobs) >= MOST_KEPT:
                oldest = self._jobs.pop(next(other.id for other in self._jobs.values() if other.ended.is_set()))
                self.bad_rows(oldest).unlink(missing_ok=True)
                self._file(oldest).unlink(missing_ok=True)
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

    def read_as(self, job: UploadJob, encoding: object) -> None:
        """Does nothing unless the job is waiting and offered this encoding, so a second click does no harm."""
        with self._lock:
            offered = next((preview for preview in job.previews if preview.encoding == encoding), None)
            if offered and job.ended.is_set() and job.id in self._jobs:
                self._require_room()
                job.ended.clear()
                job.encoding, job.previews, job.failure, job.progress = offered.encoding, [], None, ("wait", 0, None)
                self._worker.submit(self._work, job)

    def seen_by(self, visitor: Visitor) -> dict[str, UploadJob]:
        """Latest first. An agent sees only its own."""
        with self._lock:
            jobs = reversed(self._jobs.values())
            return {job.id: job for job in jobs if visitor.role == "reviewer" or job.sender == visitor}

    def bad_rows(self, job: UploadJob) -> Path:
        return Path(self._folder.name, f"{job.id}.csv")

    def _require_room(self) -> None:
        if sum(not job.ended.is_set() for job in self._jobs.values()) >= MOST_UNFINISHED:
            raise TooManyUploads

    def _file(self, job: UploadJob) -> Path:
        return Path(self._folder.name, job.id)

    def _work(self, job: UploadJob) -> None:
        try:
            job.outcome = self._run(job)
        except _ServerStopping:
            job.failure = f"The server was stopped. {_SAFE}"
        except UndecodableFile as error:
            job.previews = previews(self._file(job).read_bytes())
            job.failure = f"{error.cause}. Nothing was stored." + " Save it as UTF-8, and try again." * (
                not job.previews
            )
        except InputError as error:
            job.failure = f"{for_the_browser(str(error)).rstrip('.')}. Nothing was stored."
        except Exception as error:  # a full disk, say: the page has to tell of it
            _log.exception("an upload failed")
            cause = self._cause(error) if isinstance(error, OrchestratorError) else "the server's log says why"
            job.failure = f"{job.name} could not be finished: {cause}. {_SAFE}"
        finally:
            self._end(job)

    def _run(self, job: UploadJob) -> Outcome:
        engine = self._site.engine
        notes: list[str] = []
        places: list[Place] = []
        columns = ColumnUse()

        def progress(stage: str, done: int, total: int | None) -> None:
            if self._stop.is_set():
                raise _ServerStopping
            job.progress = stage, done, total

        progress("read", 0, None)
        rows = open_rows(
            str(self._file(job)), engine.settings.config, notes.append, job.name, encoding=job.encoding, use=columns
        )

        def claims() -> Iterator[object]:
            yield Origin.of_name(job.name, replace=job.replace, visitor=job.sender)
            for row in rows:
                places.append(row.place)
                yield signed(row.content, agent_of(job.sender))

        done = engine.run_batch(job.name, claims(), Controls(progress, stop=self._stop, advise=False), finish=False)
        progress("report", 0, None)
        with self.bad_rows(job).open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
            file.writelines(bad_rows_csv(done, places))
        with engine.reading() as ledger:
            outcome = outcome_of(ledger, done, places, notes, columns, engine.settings)
            self._site.backlog.add(ledger.unfinished_among(done.topics))
        return outcome

    def _cause(self, error: OrchestratorError) -> str:
        db = self._site.engine.ledger.db
        return str(error).removeprefix(f"{db.path}: ").removeprefix(f"{db.name}: ")

    def _end(self, job: UploadJob) -> None:
        if not job.previews:
            self._file(job).unlink(missing_ok=True)
        job.ended.set()
