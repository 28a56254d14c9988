"""The answers that a page's route gives: a page, a move to another, or an error."""

from http import HTTPStatus
from urllib.parse import quote, unquote

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse

from orchestrator.render.html.environment import render
from orchestrator.text import clip, mend
from orchestrator.web.access.forms import csrf_token

# A cookie carries the notice, since anyone could write one into a link.
_NOTICE = "debate_notice"

_HEADINGS = {
    401: "Please sign in",
    403: "That is not allowed",
    404: "There is no such page",
    413: "That is too large",
    429: "Please wait a moment",
}


def page(request: Request, template: str, status: int = 200, **context: object) -> HTMLResponse:
    """Every template also has `visitor`, `csrf`, `notice`, and the path as `here`."""
    notice = unquote(request.cookies.get(_NOTICE, ""))
    shared = {
        "visitor": getattr(request.state, "visitor", None),
        "csrf": csrf_token(request),
        "notice": notice,
        "here": request.url.path,
    }
    response = HTMLResponse(render(template, served=True, **shared | context), status)
    if notice:
        response.delete_cookie(_NOTICE)
    return response


def redirect(address: str, notice: str = "") -> RedirectResponse:
    """After a form. The next page shows the notice, once."""
    response = RedirectResponse(address, 303)
    if notice:
        response.set_cookie(_NOTICE, quote(mend(clip(notice, 300))), max_age=60, httponly=True, samesite="strict")
    return response


def error_page(request: Request, status: int, message: str = "") -> HTMLResponse:
    heading = _HEADINGS.get(status, "That could not be done" if status < 500 else "Something went wrong")
    said = "" if message == HTTPStatus(status).phrase else clip(message, 1000)
    return page(request, "error.html", status, heading=heading, message=said)


def missing(request: Request, thing: str, key: str) -> HTMLResponse:
    return error_page(request, 404, f"This ledger has no {thing} “{clip(key, 80)}”")
