"""Reads what is sent. As a parameter after the role, a body is read only once its sender is known."""

import json
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request
from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool

from orchestrator.read.limits import MAX_NESTING
from orchestrator.schema.base import explain
from orchestrator.text import listing
from orchestrator.web.api.errors import refusal

T = TypeVar("T", bound=BaseModel)

_QUICK_TO_PARSE = 20_000  # bytes, which take less time than handing them to a thread


async def _read(request: Request) -> Any:
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if kind != "application/json":
        raise refusal(415, "send the body as JSON, with the header Content-Type: application/json")
    body = await request.body()
    return _parse(body) if len(body) <= _QUICK_TO_PARSE else await run_in_threadpool(_parse, body)


async def _read_if_sent(request: Request) -> Any:
    return await _read(request) if await request.body() else {}


def _parse(body: bytes) -> Any:
    """As lenient as with a file: a byte order mark is skipped, and NaN is left for its field to judge."""
    try:
        return json.loads(body)
    except json.JSONDecodeError as error:
        cause = f"not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}"
    except UnicodeDecodeError as error:
        cause = f"not UTF-8 at byte {error.start}"
    except ValueError:
        cause = "JSON with a number too long to read"
    except RecursionError:
        cause = f"nested more than {MAX_NESTING} levels deep"
    raise refusal(400, f"the body is {cause if body.strip() else 'empty'}")


def fields_of(body: object) -> dict[str, Any]:
    if not isinstance(body, dict):
        raise refusal(422, "the body should be a JSON object")
    return body


def checked(model: type[T], body: object) -> T:
    try:
        return model.model_validate(fields_of(body))
    except ValidationError as error:
        is_unknown = any(mistake["type"] == "extra_forbidden" for mistake in error.errors())
        raise refusal(422, explain(error) + f"; the keys are {listing(model.model_fields, 10)}" * is_unknown) from None


Json = Annotated[Any, Depends(_read)]
OptionalJson = Annotated[Any, Depends(_read_if_sent)]
