"""Takes a file, and shows the step that it has reached."""

from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse, HTMLResponse, Response
from starlette.datastructures import UploadFile

from orchestrator.ledger import uploads
from orchestrator.library.wording import change_sentences
from orchestrator.read.authorship import agent_of
from orchestrator.schema.access import Visitor
from orchestrator.web.access.roles import Agent
from orchestrator.web.pages.rendering import page, redirect
from orchestrator.web.site import Site, ThisSite
from orchestrator.web.uploads.choices import SHOWN
from orchestrator.web.uploads.columns import FIELDS
from orchestrator.web.uploads.documents import MOST_FILES
from orchestrator.web.uploads.job import Job
from orchestrator.web.uploads.jobs import MOST_KEPT
from orchestrator.web.uploads.names import plain_name

_MOMENT = 1  # seconds, in which a small file is done, and so needs no page of progress

_TEMPLATE = """\ufeff\
subject,predicate,object,text,source,tier,exclusive
Hadrian,date of death,10 July 138,,"Historia Augusta, Hadrian",primary,yes
,,,Hadrian visited Britain in 122,A general history of Rome,secondary_populist,
"""


async def _job(id: str, site: ThisSite, visitor: Agent) -> Job:
    if job := site.jobs.seen_by(visitor).get(id):
        return job
    raise HTTPException(
        404,
        f"This page is gone: the server keeps the last {MOST_KEPT} uploads and changes, until it is restarted. "
        "What was stored is still in the ledger. If you had not confirmed it, please begin again.",
    )


def _unfinished(id: str, site: ThisSite, visitor: Agent) -> uploads.UnfinishedUpload:
    for upload, is_running, is_own in site.jobs.watch.unfinished(visitor):
        if upload.id == id and is_own and not is_running:
            return upload
    raise HTTPException(404, "That upload is no longer waiting: it is running, or has been finished.")


ThisJob = Annotated[Job, Depends(_job)]
Interrupted = Annotated[uploads.UnfinishedUpload, Depends(_unfinished)]

router = APIRouter()


@router.get("/upload")
def form(request: Request, site: ThisSite, visitor: Agent) -> HTMLResponse:
    return _form(request, site, visitor)


@router.post("/upload")
async def upload(request: Request, site: ThisSite, visitor: Agent) -> Response:
    # As a parameter, the files would be read before the role is checked.
    async with request.form(max_files=MOST_FILES, max_fields=8) as fields:
        files = [file for file in fields.getlist("file") if isinstance(file, UploadFile) and file.filename]
        if not files:
            return await run_in_threadpool(_form, request, site, visitor, 422, "Choose a file first.")
        names = [plain_name(file.filename or "") for file in files]
        name = names[0] if len(names) == 1 else f"{len(names)} files"
        job = Job(name, visitor, "replace" in fields, files=names)
        await run_in_threadpool(site.jobs.start, job, [file.file for file in files], site.jobs.steps.sort)
    return await run_in_threadpool(onwards, job)


@router.get("/upload/template.csv")
async def template(_: Agent) -> Response:
    disposition = {"Content-Disposition": 'attachment; filename="claims.csv"'}
    return Response(_TEMPLATE, media_type="text/csv", headers=disposition)


@router.get("/upload/{id}")
@router.get("/settings/changes/{id}")
def current_step(request: Request, site: ThisSite, job: ThisJob, step: str = "") -> HTMLResponse:
    """Or an earlier one, to go back to."""
    if not job.idle.is_set():
        return page(request, "upload/progress.html", job=job, step=None)
    step = step if step in job.earlier_steps else job.step
    change = job.library_change
    return page(
        request,
        f"upload/{step}.html",
        job=job,
        step=step,
        fields=FIELDS,
        shown=SHOWN,
        rubric=site.engine.settings.rubric,
        is_fixed=site.engine.has_own_settings,
        shelved=" ".join(change_sentences(change)) if change else "",
    )


@router.get("/upload/{id}/bad-rows.csv")
def bad_rows(job: ThisJob) -> FileResponse:
    if job.outcome is None or not job.files or not job.idle.is_set():
        raise HTTPException(404, "This upload has no list of bad rows, since it has not been read to its end.")
    return FileResponse(job.bad_rows, media_type="text/csv", filename="bad-rows.csv")


@router.post("/upload/{id}/finish")
def finish(site: ThisSite, upload: Interrupted) -> Response:
    return onwards(site.jobs.resume(upload))


@router.post("/upload/{id}/give-up")
def give_up(site: ThisSite, upload: Interrupted) -> Response:
    uploads.end(site.engine.ledger, upload.id)
    site.backlog.add(site.engine.ledger.unfinished_topics())
    return redirect("/", f"The rest of {upload.name} will not be added. What was stored of it stays.")


def onwards(job: Job) -> Response:
    job.idle.wait(_MOMENT)
    return redirect(job.address)


def _form(request: Request, site: Site, visitor: Visitor, status: int = 200, problem: str = "") -> HTMLResponse:
    return page(
        request,
        "upload/start.html",
        status,
        problem=problem,
        jobs=[job for job in site.jobs.seen_by(visitor).values() if job.files],
        agent=agent_of(visitor),
        megabytes=site.policy.max_upload,
    )
