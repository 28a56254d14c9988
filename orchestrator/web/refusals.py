"""The form that a refusal takes: a page for a person in a browser, and JSON for everyone else."""

import json
from collections.abc import Awaitable, Callable
from typing import Any, cast

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException

from orchestrator.web.access.guard import bearer_token, is_api, json_refusal
from orchestrator.web.api import errors
from orchestrator.web.html.addresses import url
from orchestrator.web.pages.rendering import error_page, redirect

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
    response = error_page(request, error.status_code, str(error.detail))
    response.headers.update(error.headers or {})
    return response


def _or_as_page(handler: Handler) -> Handler:
    async def handle(request: Request, error: Exception) -> Response:
        answer = await handler(request, error)
        if answer.status_code < 400 or not _wants_page(request):
            return answer
        headers = {name: value for name, value in answer.headers.items() if not name.startswith("content-")}
        return refusal(request, HTTPException(answer.status_code, json.loads(bytes(answer.body))["detail"], headers))

    return handle


def _wants_page(request: Request) -> bool:
    return not is_api(request) and "text/html" in request.headers.get("accept", "")


def _way_back(request: Request) -> str | None:
    path, query = request.scope["raw_path"], request.scope["query_string"]
    address: str = (path + b"?" + query if query else path).decode("latin-1")
    return address if request.method == "GET" and address != "/" else None
