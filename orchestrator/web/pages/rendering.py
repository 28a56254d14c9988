"""The answers that a page's route gives: a page, a move to another, or an error."""

from http import HTTPStatus
from typing import Annotated
from urllib.parse import quote, unquote

from fastapi import Query, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import BaseModel, ValidationError

from orchestrator.text import clip, mend
from orchestrator.web.access.forms import csrf_token
from orchestrator.web.html.environment import render

PageNumber = Annotated[int, Query(alias="page")]

# A cookie carries the notice, since anyone could write one into a link.
_NOTICE = "debate_notice"
NAME_COOKIE = "debate_who"

_HEADINGS = {
    401: "Please sign in",
    403: "That is not allowed",
    404: "There is no such page",
    413: "That is too large",
    429: "Please wait a moment",
}
_OUT_OF_DATE = (
    "Nothing was changed. Go back with your browser’s Back button, and send the form again. "
    "(Its CSRF token, which guards against forms on other sites, was missing or too old.)"
)


class JustDone(BaseModel):
    """An act that this visitor has just made or undone."""

    undoable: int | None  # its number
    seen: str  # the version of the ledger that it left
    topic: str | None  # to link to


class _Notice(BaseModel):
    words: str
    done: JustDone | None


def page(request: Request, template: str, status: int = 200, **context: object) -> HTMLResponse:
    """Every template also has what is shared below."""
    notice = _notice(request)
    visitor = getattr(request.state, "visitor", None)
    shared = {
        "visitor": visitor,
        "unfinished_uploads": request.app.state.site.jobs.watch.unfinished(visitor) if visitor else [],
        "csrf": csrf_token(request),
        "notice": notice,
        "who": remembered_name(request),
        "here": request.url.path,
    }
    response = HTMLResponse(render(template, served=True, **shared | context), status)
    if request.method == "GET":  # or Back would show a topic as open that has just been decided
        response.headers["Cache-Control"] = "no-store"
    if notice:
        response.delete_cookie(_NOTICE)
    return response


def _notice(request: Request) -> _Notice | None:
    try:
        return _Notice.model_validate_json(unquote(request.cookies.get(_NOTICE, "")))
    except ValidationError:
        return None


def remembered_name(request: Request) -> str:
    return unquote(request.cookies.get(NAME_COOKIE, "")).strip()


def redirect(address: str, notice: str = "", done: JustDone | None = None) -> RedirectResponse:
    """The next page shows the notice, once, and offers to undo what was `done`."""
    response = RedirectResponse(address, 303)
    if notice:
        said = _Notice(words=mend(clip(notice, 300)), done=done).model_dump_json()
        response.set_cookie(_NOTICE, quote(said), max_age=60, httponly=True, samesite="strict")
    return response


def error_page(request: Request, status: int, message: str = "") -> HTMLResponse:
    heading = _HEADINGS.get(status, "That could not be done" if status < 500 else "Something went wrong")
    said = "" if message == HTTPStatus(status).phrase else clip(message, 1000)
    if "CSRF" in said:  # as a rule because the server was restarted
        heading, said = "That page was out of date", _OUT_OF_DATE
    return page(request, "error.html", status, heading=heading, message=said)


def missing(request: Request, thing: str, key: str) -> HTMLResponse:
    return error_page(request, 404, f"This ledger has no {thing} “{clip(key, 80)}”")
