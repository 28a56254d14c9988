"""The library's documents, and research in them."""

from typing import Annotated

from fastapi import Path, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from orchestrator.research.searching import LONGEST_SEARCH
from orchestrator.schema.base import Frozen
from orchestrator.schema.library import DocumentEntry, FoundPassage, LibraryChange
from orchestrator.schema.result import Result
from orchestrator.text import mend
from orchestrator.web.access.roles import Agent, Reader, Reviewer
from orchestrator.web.api.bodies import Json, checked
from orchestrator.web.api.errors import refusal
from orchestrator.web.api.openapi import Responses, json_body, refusals, resource
from orchestrator.web.api.paging import PAGE, Cursor, Limit, Page, cut, key_in
from orchestrator.web.site import ThisSite
from orchestrator.web.uploads.documents import FIELDS, add_from_form, without_options

MAX_DOCUMENTS = 10_000  # in one request

_KEY = TypeAdapter(str)
_CHANGED = "What was changed."
_UNFINISHED: Responses = {
    202: {"model": LibraryChange, "description": "It is stored. Some topics are still being resolved again."}
}
_UNREADABLE = {422: "No document can be read. If only some cannot, they are named in `problems`."}
_FORM_FIELDS = {"file": {"type": "array", "minItems": 1, "items": {"type": "string", "format": "binary"}}}
_FORM = {
    "type": "object",
    "required": ["file"],
    "properties": _FORM_FIELDS | {name: {"type": "string"} for name in FIELDS},
}

router = resource("library")


class NewDocument(BaseModel):
    """A document, with any other field of a source."""

    model_config = ConfigDict(extra="allow")

    text: str
    id: str | None = Field(None, description="By default, a hash of its text. It replaces any that has this id.")
    title: str | None = None
    author: str | None = None
    year: int | str | None = None
    tier: str | None = None


class DocumentPage(Page[DocumentEntry]):
    """Documents, in the order of their ids."""


class Passages(BaseModel):
    items: list[FoundPassage] = Field(description="The best first.")


class ResearchRequest(Frozen):
    ids: list[str] = Field(min_length=1, max_length=100, description="Of claims, positions or topics.")


@router.get("/library", response_description="A page of documents.")
def list_documents(_: Reader, site: ThisSite, limit: Limit = PAGE, cursor: Cursor = None) -> DocumentPage:
    """Each with its citation, and the number of its passages."""
    after = key_in(cursor, _KEY) if cursor else ""
    entries = sorted((entry for entry in site.library.list() if entry.id > after), key=lambda entry: entry.id)
    items, more = cut([(entry.id, entry) for entry in entries[: limit + 1]], limit)
    return DocumentPage(items=items, next=more)


@router.post(
    "/library",
    responses=_UNFINISHED | refusals(_UNREADABLE, body=True),
    openapi_extra=json_body(
        NewDocument | Annotated[list[NewDocument], Field(max_length=MAX_DOCUMENTS)],
        {"one": {"title": "Harbour log", "author": "A. Pilot", "year": 1892, "text": "The Fram was launched in 1892."}},
    ),
    response_description=_CHANGED,
)
def add_documents(_: Reviewer, body: Json, site: ThisSite, response: Response) -> LibraryChange:
    """Add one document or a list of them, and research the contested topics that they bear on."""
    records = body if isinstance(body, list) else [body]
    if len(records) > MAX_DOCUMENTS:
        raise refusal(413, f"{len(records):,} documents are over the limit of {MAX_DOCUMENTS:,}; send several lists")
    if not all(isinstance(record, dict) for record in records):  # a string would be taken for a path
        raise refusal(422, 'a document is an object, such as {"title": "...", "text": "..."}')
    return _answer(without_options(site.library.add(*records)), response)


@router.post(
    "/library/files",
    responses=_UNFINISHED | refusals(_UNREADABLE),
    openapi_extra={"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _FORM}}}},
    response_description=_CHANGED,
)
async def add_files(_: Reviewer, request: Request, site: ThisSite, response: Response) -> LibraryChange:
    """Add text, Markdown, HTML, PDF, Word, TEI or JSON Lines files. A BibTeX or RIS file among them cites them."""
    return _answer(await add_from_form(request, site.library), response)


@router.get("/library/search", response_description="The passages that were found.")
def search_library(
    _: Reader,
    site: ThisSite,
    q: Annotated[str, Query(min_length=1, max_length=LONGEST_SEARCH, description="A few words, or a question.")],
    limit: Annotated[int, Query(ge=1, le=100, description="The most passages to give.")] = 10,
) -> Passages:
    """The passages that hold all the words or, failing that, the most of them."""
    return Passages(items=list(site.library.search(mend(q), limit)))


@router.delete(
    "/library/{id:path}",
    responses=_UNFINISHED | refusals({404: "No document has this id."}),
    response_description=_CHANGED,
)
def remove_document(
    _: Reviewer, id: Annotated[str, Path(description="Percent-encoded.")], site: ThisSite, response: Response
) -> LibraryChange:
    """Remove a document, and withdraw what was found in it."""
    return _answer(site.library.remove(mend(id)), response)


@router.post(
    "/research",
    responses={202: {"model": list[Result], "description": "What was found is stored, but a debate is `pending`."}}
    | refusals({404: "An id names nothing.", 409: "The library is empty."}, body=True),
    openapi_extra=json_body(ResearchRequest, {"one": {"ids": ["c1"]}}),
    response_description="The result of each claim of those positions.",
)
def research(_: Agent, body: Json, site: ThisSite, response: Response) -> list[Result]:
    """Search the library for and against these, whether or not they are in dispute. What is found enters as claims."""
    results = list(site.library.research(map(mend, checked(ResearchRequest, body).ids)))
    if any(result.decision == "pending" for result in results):
        response.status_code = 202
    return results


def _answer(change: LibraryChange, response: Response) -> LibraryChange:
    if change.pending:
        response.status_code = 202
    return change
