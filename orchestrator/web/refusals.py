"""The form that a refusal takes: a page for a person in a browser, and JSON for everyone else."""

import json
from collections.abc import Awaitable, Callable
from typing import Any, cast
from urllib.parse import parse_qsl, urlsplit

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException

from orchestrator.web.access.guard import bearer_token, is_api, json_refusal
from orchestrator.web.access.roles import LacksRole
from orchestrator.web.api import errors
from orchestrator.web.html.addresses import is_own_address, url
from orchestrator.web.pages.rendering import error_page, page, redirect

Handler = Callable[[Request, Any], Awaitable[Response]]


def register(app: FastAPI) -> None:
    """The API words each error, and a browser is shown the same words."""
    errors.register(app)
    for kind, handler in app.exception_handlers.items():
        app.exception_handlers[kind] = _or_as_page(cast(Handler, handler))


def refusal(request: Request, error: HTTPException) -> Response:
    if not _wants_page(request):
        return json_refusal(request, error)
    if error.status_code == 401 and bearer_token(request) is None:
        return redirect(url("/sign-in", next=_way_back(request)))
    if "CSRF" in str(error.detail) and (way_on := _past_a_stale_form(request)):
        return way_on
    response = error_page(request, error.status_code, str(error.detail))
    response.headers.update(error.headers or {})
    return response


def _past_a_stale_form(request: Request) -> Response | None:
    """Nobody should have to puzzle over a restarted server to sign in or out."""
    if request.scope["path"] == "/sign-in":
        then = dict(parse_qsl(urlsplit(_referrer(request) or "").query)).get("next")
        return redirect(url("/sign-in", next=then), "That page was out of date. Please sign in again.")
    visitor = request.state.visitor
    if request.scope["path"] == "/sign-out" and not (visitor and visitor.is_signed_in):
        return redirect("/sign-in", "You are signed out.")
    return None


def _or_as_page(handler: Handler) -> Handler:
    async def handle(request: Request, error: Exception) -> Response:
        if isinstance(error, LacksRole) and _wants_page(request):
            back, then = _came_from(request), _way_back(request)
            return page(request, "lacks_role.html", 403, role=error.role, back=back, then=then)
        answer = await handler(request, error)
        if answer.status_code < 400 or not _wants_page(request):
            return answer
        headers = {name: value for name, value in answer.headers.items() if not name.startswith("content-")}
        return refusal(request, HTTPException(answer.status_code, json.loads(bytes(answer.body))["detail"], headers))

    return handle


def _wants_page(request: Request) -> bool:
    return not is_api(request) and "text/html" in request.headers.get("accept", "")


def _way_back(request: Request) -> str | None:
    """Where to go on after signing in. A form cannot be sent again, so that is the page that it was on."""
    if request.method != "GET":
        return _came_from(request)
    path, query = request.scope["raw_path"], request.scope["query_string"]
    address: str = (path + b"?" + query if query else path).decode("latin-1")
    return None if address == "/" else address


def _came_from(request: Request) -> str | None:
    """Unless that was itself the answer to a form, or the way in."""
    address = _referrer(request)
    return None if address is None or address.startswith(("/act/decide", "/act/undo", "/sign-")) else address


def _referrer(request: Request) -> str | None:
    """As an address on this server, if it is one."""
    before, host, address = request.headers.get("referer", "").partition(f"://{request.headers.get('host')}")
    return address if host and before in ("http", "https") and is_own_address(address) else None
