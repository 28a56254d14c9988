"""The work behind each step of an upload. Each leaves the job at the step that its sender sees next."""

import threading
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from orchestrator.errors import InputError
from orchestrator.graph.controls import Controls
from orchestrator.intake.verdicts import Verdicts
from orchestrator.ledger import uploads
from orchestrator.library.files import Upload
from orchestrator.library.formats.choosing import BIBLIOGRAPHIES, DOCUMENTS, JSON
from orchestrator.read.authorship import agent_of, signed
from orchestrator.read.columns import Columns
from orchestrator.read.origin import Origin
from orchestrator.read.rows import UndecodableFile
from orchestrator.schema.result import Result
from orchestrator.services.backlog import Backlog
from orchestrator.services.drafting.guesses import header_rank
from orchestrator.services.engine import REHEARSAL, Engine
from orchestrator.services.library import Library
from orchestrator.settings.amendment import Amendment
from orchestrator.web.uploads.choices import choices_for_file
from orchestrator.web.uploads.columns import propose
from orchestrator.web.uploads.documents import add_documents
from orchestrator.web.uploads.job import Job
from orchestrator.web.uploads.outcome import Outcome, Reading, outcome_of
from orchestrator.web.uploads.reading import claim_rows, note_bad_rows, own_rows
from orchestrator.web.uploads.unfinished import UploadWatch

_MAY_HOLD_CLAIMS = (".txt", ".text", ".xml")


class ServerStopping(Exception):
    pass


class Steps:
    def __init__(self, engine: Engine, backlog: Backlog, watch: UploadWatch, stop: threading.Event) -> None:
        self._engine, self._backlog, self._watch, self._stop = engine, backlog, watch, stop

    def sort(self, job: Job) -> None:
        """Several files are documents. So is one that is named like a document, unless it is plainly a table."""
        suffix = Path(job.name).suffix.lower()
        is_document = suffix in (*DOCUMENTS, *BIBLIOGRAPHIES) and suffix not in JSON
        if len(job.files) > 1 or (is_document and not (suffix in _MAY_HOLD_CLAIMS and self._holds_claims(job))):
            job.step = "documents"
        else:
            self.look(job)

    def look(self, job: Job) -> None:
        self._progress(job, "look")
        job.step, settings = "unread", self._engine.settings
        rank = partial(header_rank, Columns(settings.config.columns))
        try:
            rows = list(own_rows(job, settings.config, rank))
        except UndecodableFile:
            raise
        except InputError:  # a header may be a row of years
            rows = list(own_rows(job, settings.config, lambda cells, after: rank(cells, after) or _is_filled(cells)))
        if not rows:
            raise InputError(f"{job.name} has no rows")
        with self._engine.reading() as ledger:
            job.layout = propose(rows, settings, uploads.layouts(ledger))
        if job.layout.columns:
            job.step = "columns"
        else:
            self.survey(job)

    def survey(self, job: Job) -> None:
        self._progress(job, "look")
        settings = self._engine.settings
        job.columns = job.layout.mapping(settings.config.columns)
        job.choices, job.answers, job.amendment = None, {}, Amendment()
        if job.sender.role == "reviewer" and not self._engine.has_own_settings:
            job.choices = choices_for_file(list(claim_rows(job, settings.config, Reading())), settings)
        if job.choices:
            job.step = "meaning"
        else:
            self.preview(job)

    def preview(self, job: Job) -> None:
        self._progress(job, "copy")
        job.previewed_under = self._engine.ledger.settings_digest()
        with self._engine.rehearsal(job.amendment) as (engine, before):
            job.outcome, job.step = self._run(job, engine, before, REHEARSAL), "preview"

    def carry_out(self, job: Job, *, is_resumed: bool = False) -> None:
        """Until it ends, the ledger has the file, so that it can be finished whatever becomes of this server."""
        self._progress(job, "read")
        engine = self._engine
        if job.step == "preview" and job.previewed_under not in (None, engine.ledger.settings_digest()):
            self.preview(job)
            raise InputError("Someone has changed the settings meanwhile, so here is the preview again")
        with self._watch.holding(job.id):
            before = engine.amend(job.amendment) if job.amendment else None
            job.confirmed, job.step, job.outcome = True, "report", None
            if job.files and not is_resumed:
                self._keep(job)
            job.outcome = self._run(job, engine, before, Controls(), finish=is_resumed)
            for upload in uploads.unfinished(engine.ledger):
                # To finish a version that this one has replaced would bring its claims back.
                if upload.id == job.id or (job.replace and _origin(upload).id == _origin(job).id):
                    uploads.end(engine.ledger, upload.id)

    def shelve(self, job: Job, citation: Mapping[str, str | None]) -> None:
        self._progress(job, "shelve")
        files = [Upload(name, job.file(number).read_bytes()) for number, name in enumerate(job.files)]
        job.library_change = add_documents(Library(self._engine, backlog=self._backlog), files, citation)
        job.confirmed, job.step = True, "report"

    def _holds_claims(self, job: Job) -> bool:
        with job.file().open("rb") as file:
            if b"\t" in file.readline(10_000).strip():
                return True
        try:
            first = next(claim_rows(job, self._engine.settings.config, Reading()), None)
        except InputError:
            return False
        return first is not None and isinstance(first.content, dict)

    def _keep(self, job: Job) -> None:
        upload = uploads.UnfinishedUpload(
            id=job.id, name=job.name, sender=job.sender, replace=job.replace, encoding=job.encoding, columns=job.columns
        )
        with job.file().open("rb") as file:
            uploads.begin(self._engine.ledger, upload, file)
        if job.layout.columns:
            uploads.remember_layout(self._engine.ledger, job.layout.fields())

    def _run(
        self, job: Job, engine: Engine, before: Verdicts | None, controls: Controls, *, finish: bool = False
    ) -> Outcome:
        config, read = engine.settings.config, Reading()

        def claims() -> Iterator[object]:
            yield _origin(job)
            for row in claim_rows(job, config, read):
                read.places.append(row.place)
                yield signed(row.content, agent_of(job.sender))

        def receive(result: Result) -> None:
            if result.claim and result.decision not in ("invalid", "skipped"):
                read.stored.append(result.claim)

        progress = partial(self._progress, job)
        controls = replace(controls, progress=progress, stop=self._stop, advise=False, receive=receive)
        done = engine.run_batch(job.name, claims() if job.files else (), controls, finish=finish or bool(before))
        progress("report")
        bad = note_bad_rows(job, config, read, done.tally.invalid) if job.files else []
        if engine is self._engine:
            self._backlog.add(engine.ledger.unfinished_among(done.topics))
        return outcome_of(engine, done, before, read, bad)

    def _progress(self, job: Job, stage: str, done: int = 0, total: int | None = None) -> None:
        if self._stop.is_set():
            raise ServerStopping
        job.progress = stage, done, total


def _origin(upload: Job | uploads.UnfinishedUpload) -> Origin:
    return Origin.of_name(upload.name, replace=upload.replace, visitor=upload.sender)


def _is_filled(cells: list[str]) -> int:
    return int(sum(map(bool, cells)) > 1)
