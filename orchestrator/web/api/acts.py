"""A reviewer's acts, their history, and their undoing."""

from functools import reduce
from operator import or_
from typing import Annotated, Any, get_args

from fastapi import Query, Response
from pydantic import BaseModel, Field, NonNegativeInt, TypeAdapter, create_model

from orchestrator.read.authorship import login_name
from orchestrator.review import acts
from orchestrator.schema.access import Visitor
from orchestrator.schema.acts import NO_REASON, Act, ActRecord, Who, Why, read_act
from orchestrator.schema.base import Frozen
from orchestrator.web.access.roles import Reader, Reviewer
from orchestrator.web.api.bodies import Json, OptionalJson, checked, fields_of
from orchestrator.web.api.errors import refusal
from orchestrator.web.api.openapi import Responses, json_body, refusals, resource
from orchestrator.web.api.paging import PAGE, Cursor, Limit, Page, cut, key_in
from orchestrator.web.api.versions import reading
from orchestrator.web.site import Site, ThisSite

PATIENCE_SECONDS = 10

ACT_REFUSED = refusals(
    {
        404: "It names something that is not in the ledger.",
        409: "It makes no sense as the ledger stands, or what it bears on has changed since `seen`.",
        422: "A field is missing or not valid.",
    },
    body=True,
)
_UNFINISHED: Responses = {
    202: {"model": ActRecord, "description": "It is recorded. What depends on it is still being resolved again."}
}
_EXAMPLES = {
    "rule": {"action": "rule", "position": "p-0123456789abcdef0123", "why": "The inscription settles it."},
    "withdraw": {"action": "withdraw_source", "source": "A quiz book", "why": "It is a parody."},
}
_OLDER = TypeAdapter(NonNegativeInt)  # a cursor counts the older ones, which new acts do not change

router = resource("interventions")


class SignedBody(Frozen):
    who: Who | None = Field(
        None, description="Ignored with a token, whose name is recorded. By default, the login name."
    )
    seen: str | None = Field(
        None,
        min_length=1,
        description="The `Ledger-Version` header of the reply that you decided on. "
        "If what the act bears on has changed since, it is refused with an account of the changes.",
    )

    def signer(self, visitor: Visitor) -> str:
        if who := visitor.name or self.who or login_name():
            return who
        raise refusal(422, "who: is missing, and there is no login name to record")


class Undo(SignedBody):
    why: Why = NO_REASON


class ActPage(Page[ActRecord]):
    """Newest first, with those that were undone."""


def _signed_acts() -> Any:
    """For the OpenAPI document: each kind of act, with `who` and `seen`."""
    kinds: tuple[type[BaseModel], ...] = get_args(get_args(Act)[0])
    signed = (create_model(f"New{kind.__name__}", __base__=(SignedBody, kind), __doc__=kind.__doc__) for kind in kinds)
    return Annotated[reduce(or_, signed), Field(discriminator="action")]


@router.post(
    "/interventions",
    responses=_UNFINISHED | ACT_REFUSED,
    openapi_extra=json_body(_signed_acts(), _EXAMPLES),
    response_description="It is recorded, and in force.",
)
def intervene(visitor: Reviewer, body: Json, site: ThisSite, response: Response) -> ActRecord:
    """Rule, correct a relation, withdraw claims, or override a marker. What depends on it is resolved again."""
    fields = dict(fields_of(body))
    given = checked(SignedBody, {name: fields.pop(name, None) for name in SignedBody.model_fields})
    done = acts.carry_out(site.engine.ledger, read_act(fields), given.signer(visitor), seen=given.seen)
    return _take_effect(done, site, response)


@router.post(
    "/interventions/{number}/undo",
    responses=_UNFINISHED | ACT_REFUSED,
    openapi_extra=json_body(Undo, {"undo": {"why": "The inscription is a forgery."}}, required=False),
    response_description="The act, now with `undone`.",
)
def undo_intervention(
    visitor: Reviewer, number: int, body: OptionalJson, site: ThisSite, response: Response
) -> ActRecord:
    """Take one act back. It stays in the history, and later ones stay in force."""
    given = checked(Undo, body)
    done = acts.undo(site.engine.ledger, number, given.signer(visitor), given.why, seen=given.seen)
    return _take_effect(done, site, response)


@router.get(
    "/interventions", responses=refusals({404: "No topic has this id."}), response_description="A page of the history."
)
def list_interventions(
    _: Reader,
    site: ThisSite,
    response: Response,
    topic: Annotated[str | None, Query(description="Only those that bear on the topic with this id.")] = None,
    limit: Limit = PAGE,
    cursor: Cursor = None,
) -> ActPage:
    """Who did what, when and why."""
    with reading(site, response) as ledger:
        total = acts.history(ledger, topic=topic, limit=0).total
        left = min(key_in(cursor, _OLDER), total) if cursor else total
        found = acts.history(ledger, topic=topic, limit=limit + 1, offset=total - left).interventions
    items, more = cut([(left - given, item) for given, item in enumerate(found, 1)], limit)
    return ActPage(items=items, next=more)


def _take_effect(done: acts.Done, site: Site, response: Response) -> ActRecord:
    if not site.backlog.reopen(done.topics, PATIENCE_SECONDS):
        response.status_code = 202
    return done.act_record
