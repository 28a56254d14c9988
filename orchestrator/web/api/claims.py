"""Claims in, results out."""

import logging
from typing import Annotated
from urllib.parse import quote

from fastapi import Path, Query, Response
from pydantic import Field, JsonValue
from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool
from starlette.convertors import PathConvertor, register_url_convertor

from orchestrator.deciding.results import recall_results
from orchestrator.errors import InputError
from orchestrator.read.authorship import agent_of, signed
from orchestrator.read.origin import Origin, origin_of
from orchestrator.schema.access import Visitor
from orchestrator.schema.result import Result
from orchestrator.web.access.roles import Agent, Reader
from orchestrator.web.api.bodies import Json
from orchestrator.web.api.claim_schema import EXAMPLES, NewClaim
from orchestrator.web.api.errors import no_such, refusal
from orchestrator.web.api.openapi import Responses, json_body, refusals, resource
from orchestrator.web.site import Site, ThisSite

MAX_CLAIMS = 10_000  # in one request

_BODY = json_body(NewClaim | Annotated[list[NewClaim], Field(max_length=MAX_CLAIMS)], EXAMPLES)
_REFUSED = refusals(
    {
        409: "The claim's `id` already names a claim with other content.",
        413: f"The body is too large, or lists more than {MAX_CLAIMS:,} claims.",
        422: "The claim is not valid. In a list, it would get the decision `invalid` and stop no other.",
    },
    body=True,
)
_PENDING: Responses = {
    202: {
        "model": Result | list[Result],
        "description": "All is stored, but a debate is `pending`. Poll the claim, or follow the debate's events.",
        "headers": {"Location": {"description": "For one claim: where to poll it.", "schema": {"type": "string"}}},
    }
}

Document = Annotated[str | None, Query(description="The name of the file or document that makes these claims.")]
Replace = Annotated[
    bool,
    Query(
        description="Also withdraw what the document's earlier version claimed and this one does not. "
        "An agent's token reaches only the versions that it sent itself."
    ),
]

_log = logging.getLogger(__name__)
router = resource("claims")


class _AnyText(PathConvertor):
    regex = r"[\s\S]+"  # `path` stops at a line break


register_url_convertor("text", _AnyText())


class StoredClaim(Result):
    """A claim's decision on arrival, with the present state of its position."""

    submitted: dict[str, JsonValue] = Field(description="The claim as it is stored.")


@router.post(
    "/claims",
    response_model=Result | list[Result],
    responses=_PENDING | _REFUSED,
    openapi_extra=_BODY,
    response_description="All is decided.",
)
async def submit_claims(
    visitor: Agent, body: Json, site: ThisSite, document: Document = None, replace: Replace = False
) -> Response:
    """Store and decide one claim, or a list of them, which gives a list of results in the same order.

    Sending a claim again changes nothing, and gives its result.
    """
    try:
        origin = origin_of(document, replace=replace, visitor=visitor)
    except InputError as error:
        raise refusal(422, str(error)) from None
    if origin or (isinstance(body, list) and len(body) != 1):
        return await run_in_threadpool(_submit_batch, body, visitor, site, origin)
    result, warnings = await site.backlog.singles.asubmit(*_signed(body, visitor))
    return _submitted(body, [result], warnings)


@router.post(
    "/preview",
    response_model=Result | list[Result],
    responses=_REFUSED,
    openapi_extra=_BODY,
    response_description="What would become of them.",
)
def preview_claims(visitor: Agent, body: Json, site: ThisSite) -> Response:
    """The results that submitting would give. Nothing is stored, and no model is called."""
    done = site.engine.preview(_signed(body, visitor))
    return _reply(body, done.results, done.warnings)


@router.get("/claims/{id:text}", responses=refusals({404: "No claim has this id."}), response_description="Its result.")
def get_claim(_: Reader, id: Annotated[str, Path(description="Percent-encoded.")], site: ThisSite) -> StoredClaim:
    """What became of a claim. Its `decision` is `pending` until its debate is finished."""
    with site.engine.reading() as ledger:
        claim = ledger.claims([id]).get(id)
        if claim is None:
            raise no_such("claim", id)
        result = recall_results(ledger, [id])[id]
    return StoredClaim(**dict(result), submitted=claim.model_dump(mode="json", exclude_defaults=True))


def _submit_batch(body: object, visitor: Visitor, site: Site, origin: list[Origin]) -> Response:
    done = site.backlog.submit([*origin, *_signed(body, visitor)])
    return _submitted(body, done.results, done.warnings)


def _submitted(body: object, results: list[Result], warnings: list[str]) -> Response:
    response = _reply(body, results, warnings)
    if any(result.decision == "pending" for result in results):
        response.status_code = 202
        if not isinstance(body, list):
            response.headers["Location"] = f"/v1/claims/{quote(results[0].claim or '', safe='')}"
    return response


def _signed(body: object, visitor: Visitor) -> list[object]:
    claims = body if isinstance(body, list) else [body]
    if len(claims) > MAX_CLAIMS:
        raise refusal(413, f"{len(claims):,} claims are over the limit of {MAX_CLAIMS:,}; send them in several lists")
    return [signed(claim, agent_of(visitor)) for claim in claims]


def _reply(body: object, results: list[Result], warnings: list[str]) -> Response:
    """Written here, since FastAPI would check each result again, and write a long list on the event loop."""
    for warning in warnings:
        _log.warning("%s", warning)
    if isinstance(body, list):
        return Response(to_json(results), media_type="application/json")
    [result] = results
    if result.decision == "invalid":
        raise refusal(409 if result.claim else 422, result.reason)  # it has an id only if that is what is wrong
    return Response(to_json(result), media_type="application/json")
