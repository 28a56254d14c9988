"""Takes the answer to each step of an upload. One that comes out of turn, or twice, only shows the step reached."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from orchestrator.errors import InputError
from orchestrator.read.limits import MAX_COLUMNS
from orchestrator.text import mend
from orchestrator.web.access.roles import Agent, Reviewer
from orchestrator.web.pages.rendering import redirect
from orchestrator.web.pages.upload import ThisJob, onwards
from orchestrator.web.site import ThisSite
from orchestrator.web.uploads.choices import amendment_from
from orchestrator.web.uploads.documents import FIELDS
from orchestrator.web.uploads.job import Job


async def _answers(request: Request, _: Agent) -> dict[str, list[str]]:
    async with request.form(max_files=0, max_fields=2 * MAX_COLUMNS + 8) as form:
        return {name: [mend(str(value)) for value in form.getlist(name)] for name in form}


Answers = Annotated[dict[str, list[str]], Depends(_answers)]

router = APIRouter()


@router.post("/upload/{id}/encoding")
def choose_encoding(site: ThisSite, job: ThisJob, answers: Answers) -> Response:
    def work(job: Job) -> None:
        job.encoding = answers["encoding"][0]
        site.jobs.steps.look(job)

    if any([preview.encoding] == answers.get("encoding") for preview in job.previews):
        site.jobs.advance(job, work)
    return onwards(job)


@router.post("/upload/{id}/kind")
def choose_kind(site: ThisSite, job: ThisJob, answers: Answers) -> Response:
    """For a file that was taken for claims and is a document, or the other way round."""

    def work(job: Job) -> None:
        if answers.get("kind") == ["claims"] and len(job.files) == 1:
            site.jobs.steps.look(job)
        else:
            job.step = "documents"

    if job.files:
        site.jobs.advance(job, work)
    return onwards(job)


@router.post("/upload/{id}/documents")
def add_documents(_: Reviewer, site: ThisSite, job: ThisJob, answers: Answers) -> Response:
    if job.step == "documents":
        citation = {name: answers[name][0].strip() or None for name in FIELDS if name in answers}
        site.jobs.advance(job, partial(site.jobs.steps.shelve, citation=citation), writes=True)
    return onwards(job)


@router.post("/upload/{id}/columns")
def map_columns(site: ThisSite, job: ThisJob, answers: Answers) -> Response:
    def work(job: Job) -> None:
        job.layout, job.step = job.layout.chosen(answers.get("field", []), answers.get("property", [])), "columns"
        if problem := job.layout.problem():
            raise InputError(problem)
        site.jobs.steps.survey(job)

    if "columns" in (job.step, *job.earlier_steps):
        site.jobs.advance(job, work)
    return onwards(job)


@router.post("/upload/{id}/meaning")
def give_meaning(_: Reviewer, site: ThisSite, job: ThisJob, answers: Answers) -> Response:
    at_once = "at-once" in answers

    def work(job: Job) -> None:
        assert job.choices
        untiered = (source.name for source in job.choices.sources if source.lacks_tier)
        job.step, job.answers, job.amendment = "meaning", answers, amendment_from(answers, untiered)
        (site.jobs.steps.carry_out if at_once else site.jobs.steps.preview)(job)

    if "meaning" in (job.step, *job.earlier_steps):
        site.jobs.advance(job, work, writes=at_once)
    return onwards(job)


@router.post("/upload/{id}/confirm")
def confirm(site: ThisSite, job: ThisJob) -> Response:
    if job.step == "preview":
        site.jobs.advance(job, site.jobs.steps.carry_out, writes=True)
    return onwards(job)


@router.post("/upload/{id}/cancel")
def cancel(site: ThisSite, job: ThisJob) -> Response:
    if job.confirmed or not job.idle.is_set():
        return onwards(job)
    site.jobs.forget(job)
    return redirect("/upload" if job.files else "/settings", "That was cancelled, and nothing was changed.")
