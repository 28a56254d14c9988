"""Claims in, results out."""

import logging
from collections.abc import Callable, Sequence
from typing import Annotated
from urllib.parse import quote

from fastapi import Path, Query, Response
from pydantic import Field, JsonValue
from starlette.convertors import PathConvertor, register_url_convertor

from orchestrator.deciding.results import recall_results
from orchestrator.errors import InputError
from orchestrator.graph.bound import Run
from orchestrator.read.authorship import agent_of, signed
from orchestrator.read.origin import Origin, origin_of
from orchestrator.schema.access import Visitor
from orchestrator.schema.result import Result
from orchestrator.web.access.roles import Agent, Reader
from orchestrator.web.api.bodies import Json
from orchestrator.web.api.claim_schema import EXAMPLES, NewClaim
from orchestrator.web.api.errors import no_such, refusal
from orchestrator.web.api.openapi import Responses, json_body, refusals, resource
from orchestrator.web.site import ThisSite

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


@router.post("/claims", responses=_PENDING | _REFUSED, openapi_extra=_BODY, response_description="All is decided.")
def submit_claims(
    visitor: Agent, body: Json, site: ThisSite, response: Response, document: Document = None, replace: Replace = False
) -> Result | list[Result]:
    """Store and decide one claim, or a list of them, which gives a list of results in the same order.

    Sending a claim again changes nothing, and gives its result.
    """
    try:
        origin = origin_of(document, replace=replace, visitor=visitor)
    except InputError as error:
        raise refusal(422, str(error)) from None
    answer = _decide(site.backlog.submit, body, visitor, origin)
    if isinstance(answer, list):
        response.status_code = 202 if any(result.decision == "pending" for result in answer) else 200
    elif answer.decision == "pending":
        response.status_code = 202
        response.headers["Location"] = f"/v1/claims/{quote(answer.claim or '', safe='')}"
    return answer


@router.post("/preview", responses=_REFUSED, openapi_extra=_BODY, response_description="What would become of them.")
def preview_claims(visitor: Agent, body: Json, site: ThisSite) -> Result | list[Result]:
    """The results that submitting would give. Nothing is stored, and no model is called."""
    return _decide(site.engine.preview, body, visitor)


@router.get("/claims/{id:text}", responses=refusals({404: "No claim has this id."}), response_description="Its result.")
def get_claim(_: Reader, id: Annotated[str, Path(description="Percent-encoded.")], site: ThisSite) -> StoredClaim:
    """What became of a claim. Its `decision` is `pending` until its debate is finished."""
    with site.engine.reading() as ledger:
        claim = ledger.claims([id]).get(id)
        if claim is None:
            raise no_such("claim", id)
        result = recall_results(ledger, [id])[id]
    return StoredClaim(**dict(result), submitted=claim.model_dump(mode="json", exclude_defaults=True))


def _decide(
    decide: Callable[[list[object]], Run], body: object, visitor: Visitor, origin: Sequence[Origin] = ()
) -> Result | list[Result]:
    claims = body if isinstance(body, list) else [body]
    if len(claims) > MAX_CLAIMS:
        raise refusal(413, f"{len(claims):,} claims are over the limit of {MAX_CLAIMS:,}; send them in several lists")
    done = decide([*origin, *(signed(claim, agent_of(visitor)) for claim in claims)])
    for warning in done.warnings:
        _log.warning("%s", warning)
    if isinstance(body, list):
        return done.results
    [result] = done.results
    if result.decision == "invalid":
        raise refusal(409 if result.claim else 422, result.reason)  # it has an id only if that is what is wrong
    return result
