"""Every refusal has one shape: `detail`, a sentence that names the cause."""

import logging

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from orchestrator.errors import ClaimError, InputError, OrchestratorError
from orchestrator.text import clip, mend

_log = logging.getLogger(__name__)


class Problem(BaseModel):
    """Why a request was refused."""

    detail: str = Field(examples=["confidence: should be less than or equal to 1 (got 7)"])


def register(app: FastAPI) -> None:
    app.exception_handler(RequestValidationError)(_bad_parameter)
    app.exception_handler(OrchestratorError)(_raised_on_purpose)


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


async def _raised_on_purpose(_: Request, error: OrchestratorError) -> JSONResponse:
    if isinstance(error, ClaimError | InputError):
        return JSONResponse({"detail": mend(str(error))}, 422)
    _log.error("%s", error)  # a full disk, say: no fault of the caller's
    return JSONResponse({"detail": mend(str(error))}, 503, {"Retry-After": "10"})
