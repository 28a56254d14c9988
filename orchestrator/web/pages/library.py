"""The library's page, and the button that looks a topic up in it."""

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from orchestrator.errors import InputError, UnknownId
from orchestrator.library.formats.choosing import BIBLIOGRAPHIES, DOCUMENTS
from orchestrator.library.wording import change_sentences, excerpt, marked
from orchestrator.schema.library import DocumentEntry, LibraryChange
from orchestrator.schema.research import cite
from orchestrator.text import fold, mend
from orchestrator.web.access.roles import Agent, Reader, Reviewer
from orchestrator.web.html.addresses import topic_url
from orchestrator.web.pages.rendering import PageNumber, page, redirect
from orchestrator.web.site import Site, ThisSite
from orchestrator.web.uploads.documents import add_from_form

_PER_PAGE = 50
_PASSAGES = 20

router = APIRouter()


@router.get("/library")
def library(request: Request, site: ThisSite, _: Reader, q: str = "", number: PageNumber = 1) -> Response:
    return _page(request, site, words=mend(q).strip(), number=number)


@router.post("/library")
async def add(request: Request, site: ThisSite, _: Reviewer) -> Response:
    """It answers with the report itself, since sending the same files again changes nothing."""
    try:
        change = await add_from_form(request, site.library)
    except InputError as error:
        return await run_in_threadpool(_page, request, site, 422, problem=str(error))
    return await run_in_threadpool(_page, request, site, change=change)


@router.get("/library/remove")
def confirm_removal(request: Request, site: ThisSite, _: Reviewer, id: str = "") -> Response:
    for entry in site.library.list():
        if entry.id == id:
            return page(request, "library/remove.html", entry=entry)
    raise UnknownId("that document is no longer in the library")


@router.post("/library/remove")
def remove(site: ThisSite, _: Reviewer, id: str = "") -> Response:
    return redirect("/library", " ".join(change_sentences(site.library.remove(mend(id)))))


@router.post("/topics/{key}/research")
def research(key: str, site: ThisSite, _: Agent) -> Response:
    site.library.research(mend(key))
    return redirect(f"{topic_url(key)}#library")


def _page(
    request: Request,
    site: Site,
    status: int = 200,
    *,
    words: str = "",
    number: int = 1,
    change: LibraryChange | None = None,
    problem: str = "",
) -> Response:
    entries = sorted(site.library.list(), key=_shelf_order)
    pages = max(1, -(-len(entries) // _PER_PAGE))
    number = min(max(number, 1), pages)
    return page(
        request,
        "library/page.html",
        status,
        words=words,
        passages=site.library.search(words, _PASSAGES) if words else [],
        marked=marked,
        excerpt=excerpt,
        entries=entries[(number - 1) * _PER_PAGE : number * _PER_PAGE],
        total=len(entries),
        number=number,
        pages=pages,
        change=change,
        done=" ".join(change_sentences(change)) if change else "",
        problem=problem,
        tiers=[("", "As in the file"), *((tier, tier) for tier in site.engine.settings.rubric.tiers)],
        endings=",".join((*DOCUMENTS, *BIBLIOGRAPHIES)),
        megabytes=site.policy.max_upload,
    )


def _shelf_order(entry: DocumentEntry) -> str:
    return fold(cite(entry.source))
