"""Every refusal has one shape: `detail`, a sentence that names the cause."""

import logging

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.routing import Match

from orchestrator.errors import CannotBeDone, ClaimError, InputError, OrchestratorError, UnknownId
from orchestrator.text import clip, listing, mend
from orchestrator.web.api.openapi import complete_openapi

_STATUSES = {UnknownId: 404, CannotBeDone: 409, InputError: 422, ClaimError: 422}

_log = logging.getLogger(__name__)


def register(app: FastAPI) -> None:
    """Answer errors in that shape, and say so in the OpenAPI document."""
    app.exception_handler(RequestValidationError)(_bad_parameter)
    app.exception_handler(OrchestratorError)(_raised_on_purpose)
    app.exception_handler(405)(_wrong_method)
    complete_openapi(app)


def refusal(status: int, cause: str) -> HTTPException:
    """The cause may quote what was sent, which need not be text."""
    return HTTPException(status, mend(cause))


def no_such(thing: str, key: object) -> HTTPException:
    return refusal(404, f'there is no {thing} "{clip(str(key), 80)}"')


async def _bad_parameter(_: Request, error: RequestValidationError) -> JSONResponse:
    mistakes = (
        f"{'.'.join(map(str, mistake['loc'][1:2] or mistake['loc']))}: {mistake['msg'].removeprefix('Input ')}"
        for mistake in error.errors()[:3]
    )
    return JSONResponse({"detail": mend("; ".join(mistakes))}, 422)


async def _wrong_method(request: Request, _: Exception) -> JSONResponse:
    """FastAPI would name only the methods of the first route at this address."""
    allowed = [
        method
        for method in ("GET", "HEAD", "POST", "DELETE")
        if any(route.matches({**request.scope, "method": method})[0] is Match.FULL for route in request.app.routes)
    ]
    detail = f"this address takes {listing(allowed)}; /openapi.json describes the routes"
    return JSONResponse({"detail": detail}, 405, {"Allow": ", ".join(allowed)})


async def _raised_on_purpose(_: Request, error: OrchestratorError) -> JSONResponse:
    if status := next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), None):
        return JSONResponse({"detail": mend(str(error))}, status)
    _log.error("%s", error)  # a full disk, say: no fault of the caller's
    return JSONResponse({"detail": mend(str(error))}, 503, {"Retry-After": "10"})
