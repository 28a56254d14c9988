"""What the OpenAPI document needs that FastAPI cannot see: bodies that are read by hand, and refusals."""

from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request
from pydantic import BaseModel, Field, TypeAdapter

from orchestrator.text import clip, listing

_ABOUT = """\
Submit claims, and learn whether they stand, what they conflict with, and what evidence would change that.

Send a token as `Authorization: Bearer TOKEN`. A server on loopback that has no tokens asks for none.
Responses may gain fields, which a client should ignore."""
_ANY_ROUTE = {
    400: "The request cannot be read.",
    401: "The token is missing, unknown or revoked.",
    403: "The token's role does not allow this, or the request comes from another site.",
    413: "The body is too large.",
    422: "A parameter is unknown, or not valid.",
    429: "Too many requests. `Retry-After` says how long to wait.",
    503: "The ledger cannot be read or written. What was stored is safe, and the request can be sent again.",
}
_WITH_BODY = {400: "The body is not JSON.", 415: "The body was not sent as `application/json`."}
# Spelled out, since FastAPI would give a model the media type of its route, which may be an event stream.
_PROBLEM = {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}}

Responses = dict[int | str, dict[str, Any]]


class Problem(BaseModel):
    """Why a request was refused."""

    detail: str = Field(examples=["confidence: should be less than or equal to 1 (got 7)"])


def resource(tag: str) -> APIRouter:
    """A generated client gets a method with the name of each route's function."""
    return APIRouter(
        prefix="/v1",
        tags=[tag],
        dependencies=[Depends(_only_known_parameters)],
        responses=refusals(_ANY_ROUTE),
        generate_unique_id_function=lambda route: route.name,
    )


async def _only_known_parameters(request: Request) -> None:
    """To ignore `?preview=true` would store the claim, and to ignore `?offset=` would give one page for ever."""
    known = [parameter.alias for parameter in request.scope["route"].dependant.query_params]
    for name in request.query_params.keys() - known:
        hint = f"it takes {listing(known, 10) or 'none'}{'; see POST /v1/preview' * (name == 'preview')}"
        raise HTTPException(422, f'"{clip(name, 60)}" is no parameter of this route: {hint}')


def refusals(causes: Mapping[int, str], *, body: bool = False) -> Responses:
    every = {**(_WITH_BODY if body else {}), **causes}
    return {status: {"description": cause, "content": _PROBLEM} for status, cause in every.items()}


def json_body(shape: Any, examples: Mapping[str, object], *, required: bool = True) -> dict[str, Any]:
    """The `openapi_extra` of a route that takes `bodies.Json`."""
    schema = TypeAdapter(shape).json_schema(ref_template="#/components/schemas/{model}")
    content = {"schema": schema, "examples": {name: {"value": value} for name, value in examples.items()}}
    return {"requestBody": {"required": required, "content": {"application/json": content}}}


def complete_openapi(app: FastAPI) -> None:
    draft = app.openapi

    def openapi() -> dict[str, Any]:
        return app.openapi_schema or _complete(draft())

    app.description = _ABOUT
    app.openapi = openapi  # type: ignore[method-assign]


def _complete(document: dict[str, Any]) -> dict[str, Any]:
    schemas = document["components"]["schemas"]
    for schema in schemas.values():  # so far only those of responses, which may gain fields
        if schema.get("additionalProperties") is False:
            del schema["additionalProperties"]
    for operation in (operation for path in document["paths"].values() for operation in path.values()):
        for content in operation.get("requestBody", {}).get("content", {}).values():
            for name, schema in content["schema"].pop("$defs", {}).items():
                schemas.setdefault(name, schema)
        operation["responses"] = dict(sorted(operation["responses"].items()))
    schemas["Problem"] = Problem.model_json_schema()
    return document
