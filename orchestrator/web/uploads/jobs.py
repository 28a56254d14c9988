"""Keeps the jobs, and takes their steps in threads, so that no request waits for a large file."""

import logging
import shutil
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, Self

from fastapi import HTTPException

from orchestrator.errors import InputError, OrchestratorError, SettingsError
from orchestrator.ledger import uploads
from orchestrator.models.chat.meter import INTERRUPTED
from orchestrator.read.rows import UndecodableFile
from orchestrator.schema.access import Visitor
from orchestrator.services.backlog import Backlog
from orchestrator.services.engine import Engine
from orchestrator.web.uploads.advice import for_the_browser
from orchestrator.web.uploads.encodings import previews
from orchestrator.web.uploads.job import Job, may_handle
from orchestrator.web.uploads.steps import ServerStopping, Steps
from orchestrator.web.uploads.unfinished import UploadWatch

MOST_BUSY = 4
MOST_KEPT = 20

Work = Callable[[Job], None]

_log = logging.getLogger(__name__)


class Jobs:
    def __init__(self, engine: Engine, backlog: Backlog) -> None:
        self._engine, self._stop = engine, threading.Event()
        self.watch = UploadWatch(engine.ledger)
        self.steps = Steps(engine, backlog, self.watch, self._stop)
        # One job at a time changes the ledger. Meanwhile, another can be mapped and previewed.
        self._writer, self._reader = ThreadPoolExecutor(1, "upload"), ThreadPoolExecutor(1, "upload-preview")
        self._jobs: dict[str, Job] = {}
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        self._folder = TemporaryDirectory(prefix="debate-uploads-")
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._engine.setup.meter.halt(INTERRUPTED)
        for worker in (self._writer, self._reader):
            worker.shutdown(cancel_futures=True)
        self._folder.cleanup()

    def start(self, job: Job, contents: Sequence[BinaryIO], work: Work, *, writes: bool = False) -> None:
        """`contents` are those of its files."""
        job.folder = Path(self._folder.name, job.id)
        with self._lock:
            if job.id in self._jobs and not self._jobs[job.id].idle.is_set():
                return
            self._require_room()
            self._jobs.pop(job.id, None)
            if len(self._jobs) >= MOST_KEPT:
                idle = (other for other in self._jobs.values() if other.idle.is_set())
                self.forget(max(idle, key=lambda other: other.confirmed))  # the oldest report, if there is one
            self._jobs[job.id] = job
        try:
            job.folder.mkdir(exist_ok=True)
            for number, content in enumerate(contents):
                with job.file(number).open("wb") as saved:
                    shutil.copyfileobj(content, saved)
        except OSError as error:
            job.problem = f"{job.name} could not be saved: {error.strerror}. Nothing was stored."
            job.idle.set()
        else:
            (self._writer if writes else self._reader).submit(self._work, job, work)

    def advance(self, job: Job, work: Work, *, writes: bool = False) -> None:
        """Does nothing if the job is busy or done, so a second click does no harm."""
        with self._lock:
            if job.idle.is_set() and not job.confirmed and job.id in self._jobs:
                self._require_room()
                job.idle.clear()
                job.problem, job.progress = None, ("wait", 0, None)
                (self._writer if writes else self._reader).submit(self._work, job, work)

    def resume(self, upload: uploads.UnfinishedUpload) -> Job:
        """Reads its file again from the start, since what is stored already is not stored twice."""
        job = Job(upload.name, upload.sender, upload.replace, upload.id, files=[upload.name], confirmed=True)
        job.encoding, job.columns, job.step = upload.encoding, upload.columns, "report"
        with self._engine.reading() as ledger:
            content = BytesIO(uploads.file_of(ledger, upload.id))
            if upload not in uploads.unfinished(ledger):  # read as an empty file, it would replace all its claims
                raise InputError("that upload has been finished meanwhile")
        self.start(job, [content], partial(self.steps.carry_out, is_resumed=True), writes=True)
        return self._jobs.get(job.id, job)

    def forget(self, job: Job) -> None:
        with self._lock:
            if job.idle.is_set() and job.id in self._jobs:
                del self._jobs[job.id]
                shutil.rmtree(job.folder, ignore_errors=True)

    def seen_by(self, visitor: Visitor) -> dict[str, Job]:
        """Latest first."""
        with self._lock:
            jobs = reversed(self._jobs.values())
            return {job.id: job for job in jobs if may_handle(visitor, job.sender)}

    def _require_room(self) -> None:
        if sum(not job.idle.is_set() for job in self._jobs.values()) >= MOST_BUSY:
            raise HTTPException(429, f"{MOST_BUSY} files are being read or waiting. Try again when one is done.")

    def _work(self, job: Job, work: Work) -> None:
        try:
            work(job)
        except ServerStopping:
            job.problem = _ending(job, "The server was stopped")
        except UndecodableFile as error:
            job.previews = previews(job.file().read_bytes())
            job.step = "encoding" if job.previews else "unread"
            job.problem = _ending(job, error.cause) + " Save it as UTF-8, and try again." * (not job.previews)
        except (InputError, SettingsError) as error:
            job.problem = _ending(job, for_the_browser(str(error)))
        except Exception as error:  # a full disk, say: the page has to tell of it
            _log.exception("an upload failed")
            cause = self._cause(error) if isinstance(error, OrchestratorError) else "the server's log says why"
            job.problem = _ending(job, f"{job.name} could not be finished: {cause}")
        finally:
            if job.confirmed:
                job.drop_files()
            job.idle.set()

    def _cause(self, error: OrchestratorError) -> str:
        db = self._engine.ledger.db
        return str(error).removeprefix(f"{db.path}: ").removeprefix(f"{db.name}: ")


def _ending(job: Job, cause: str) -> str:
    ending = "What was stored is safe" if job.confirmed else "Nothing was stored" if job.files else "Nothing was saved"
    return f"{cause.rstrip('.')}. {ending}."
