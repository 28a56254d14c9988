"""Takes a file of claims, and tells how far it has got and what became of it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse, HTMLResponse, Response
from starlette.datastructures import UploadFile

from orchestrator.read.authorship import agent_of
from orchestrator.schema.access import Visitor
from orchestrator.web.access.roles import Agent
from orchestrator.web.pages.rendering import page, redirect
from orchestrator.web.site import Site, ThisSite
from orchestrator.web.uploads.jobs import MOST_KEPT, MOST_UNFINISHED, TooManyUploads, UploadJob, Uploads
from orchestrator.web.uploads.names import plain_name

_MOMENT = 1  # seconds, in which a small file is done, and so needs no page of progress

_BUSY = f"{MOST_UNFINISHED} files are being read or waiting. Try again when one of them is done."

_TEMPLATE = """\ufeff\
subject,predicate,object,text,source,tier,exclusive
Hadrian,date of death,10 July 138,,"Historia Augusta, Hadrian",primary,yes
,,,Hadrian visited Britain in 122,A general history of Rome,secondary_populist,
"""


@asynccontextmanager
async def _taking_uploads(app: FastAPI) -> AsyncIterator[None]:
    with Uploads(app.state.site) as app.state.uploads:
        yield


async def _uploads(request: Request) -> Uploads:
    uploads: Uploads = request.app.state.uploads
    return uploads


TheUploads = Annotated[Uploads, Depends(_uploads)]


async def _job(id: str, uploads: TheUploads, visitor: Agent) -> UploadJob:
    if job := uploads.seen_by(visitor).get(id):
        return job
    raise HTTPException(
        404,
        f"The report of this upload is gone: the server keeps the last {MOST_KEPT}, until it is restarted. "
        "The claims that were stored are still in the ledger.",
    )


ThisJob = Annotated[UploadJob, Depends(_job)]

router = APIRouter(lifespan=_taking_uploads)


@router.get("/upload")
def form(request: Request, site: ThisSite, visitor: Agent) -> HTMLResponse:
    return _form(request, site, visitor)


@router.post("/upload")
async def upload(request: Request, site: ThisSite, uploads: TheUploads, visitor: Agent) -> Response:
    # As a parameter, the file would be read before the role is checked.
    async with request.form(max_files=1, max_fields=8) as fields:
        file = fields.get("file")
        if not isinstance(file, UploadFile) or not file.filename:
            return await run_in_threadpool(_form, request, site, visitor, 422, "Choose a file first.")
        try:
            name, replace = plain_name(file.filename), "replace" in fields
            job = await run_in_threadpool(uploads.start, name, file.file, visitor, replace=replace)
        except TooManyUploads:
            return await run_in_threadpool(_form, request, site, visitor, 429, _BUSY)
    await run_in_threadpool(job.ended.wait, _MOMENT)
    return redirect(f"/upload/{job.id}")


@router.get("/upload/template.csv")
async def template(_: Agent) -> Response:
    disposition = {"Content-Disposition": 'attachment; filename="claims.csv"'}
    return Response(_TEMPLATE, media_type="text/csv", headers=disposition)


@router.get("/upload/{id}")
def report(request: Request, job: ThisJob) -> HTMLResponse:
    if not job.ended.is_set():
        return page(request, "upload_progress.html", job=job)
    return page(request, "upload_encoding.html" if job.previews else "upload_report.html", job=job)


@router.post("/upload/{id}/encoding")
async def choose_encoding(request: Request, job: ThisJob, uploads: TheUploads) -> Response:
    async with request.form(max_files=0, max_fields=8) as fields:
        try:
            uploads.read_as(job, fields.get("encoding"))
        except TooManyUploads:
            raise HTTPException(429, _BUSY) from None
    await run_in_threadpool(job.ended.wait, _MOMENT)
    return redirect(f"/upload/{job.id}")


@router.get("/upload/{id}/bad-rows.csv")
def bad_rows(job: ThisJob, uploads: TheUploads) -> FileResponse:
    if job.outcome is None:
        raise HTTPException(404, "This upload has no list of bad rows, since it has not been read to its end.")
    return FileResponse(uploads.bad_rows(job), media_type="text/csv", filename="bad-rows.csv")


def _form(request: Request, site: Site, visitor: Visitor, status: int = 200, problem: str = "") -> HTMLResponse:
    return page(
        request,
        "upload.html",
        status,
        problem=problem,
        jobs=request.app.state.uploads.seen_by(visitor).values(),
        agent=agent_of(visitor),
        tiers=site.engine.settings.rubric.tiers,
        megabytes=site.policy.max_upload,
    )
