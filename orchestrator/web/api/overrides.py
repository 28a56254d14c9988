"""A marker set by hand, asked for and answered as with `debate override`."""

from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, Field, model_validator

from orchestrator.deciding.recall import claim_markers
from orchestrator.ledger import overrides, queries
from orchestrator.ledger.ledger import Ledger
from orchestrator.review.acts import carry_out
from orchestrator.review.meanwhile import require_seen, scope_of_target
from orchestrator.review.overriding import undo_last_override
from orchestrator.schema.acts import NO_REASON, Id, SetMarker, Why
from orchestrator.schema.marks import Override
from orchestrator.schema.topic import Marker
from orchestrator.services.upkeep import resolve_again
from orchestrator.web.access.roles import Reviewer
from orchestrator.web.api.acts import ACT_REFUSED, SignedBody
from orchestrator.web.api.bodies import Json, checked
from orchestrator.web.api.errors import no_such
from orchestrator.web.api.openapi import json_body, resource
from orchestrator.web.site import ThisSite

_EXAMPLES = {
    "override": {"id": "c1", "to": "V", "why": "Checked against the Loeb edition."},
    "undo": {"id": "c1", "undo": True},
}

router = resource("interventions")


def _bare(marker: object) -> object:
    """A result prints a marker in brackets."""
    return marker.strip("[]* ").upper() if isinstance(marker, str) else marker


class NewOverride(SignedBody):
    """Either `to` and `why`, or `undo`."""

    id: Id = Field(description="A claim or stored step; or a position, for all its claims.")
    to: Annotated[Marker | None, BeforeValidator(_bare)] = Field(None, description="The marker that it is to have.")
    why: Why | None = Field(None, description="The reason, which is kept.")
    undo: bool = Field(False, description="Take back its last override.")

    @model_validator(mode="after")
    def _asks_one_thing(self) -> Self:
        if (self.to is None) != self.undo:
            raise ValueError('give one of "to" (V, S or ~) and "undo"')
        if self.to and not self.why:
            raise ValueError("why: is missing, and an override needs its reason")
        return self


class MarkedClaim(BaseModel):
    claim: str
    marker: str = Field(description="Its own marker now.", examples=["[V*]"])
    notes: list[str]
    position: str | None
    position_marker: str | None = Field(description="That of the position's best claim.")
    history: list[Override]


class MarkedClaims(BaseModel):
    """For a position with several claims."""

    claims: list[MarkedClaim]


@router.post(
    "/overrides",
    responses=ACT_REFUSED,
    openapi_extra=json_body(NewOverride, _EXAMPLES),
    response_description="How the claim is marked now.",
)
def override_marker(visitor: Reviewer, body: Json, site: ThisSite) -> MarkedClaim | MarkedClaims:
    """Move a claim to another marker, or undo that. What rests on it follows, and no agent can change it back."""
    given = checked(NewOverride, body)
    with site.engine.reading() as ledger:
        if given.seen:  # checked again with the write; this says why a position is gone
            require_seen(ledger, given.seen, scope_of_target(ledger, given.id))
        claims = _claims(ledger, given.id)
    if given.to and given.why:
        act = SetMarker(action="override", target=given.id, marker=given.to, why=given.why)
        site.backlog.submit(reopened=carry_out(site.engine.ledger, act, given.signer(visitor), seen=given.seen).topics)
    else:
        ledger, who = site.engine.ledger, given.signer(visitor)
        resolve_again(ledger, undo_last_override(ledger, claims, who, given.why or NO_REASON, seen=given.seen))
    with site.engine.reading() as ledger:
        marked = _marked(ledger, claims)
    return marked[0] if len(marked) == 1 else MarkedClaims(claims=marked)


def _claims(ledger: Ledger, key: str) -> list[str]:
    if ledger.topics_of([key]):
        return [key]
    if position := queries.position_records(ledger, [key]).get(key):
        return list(position.claims)
    raise no_such("claim or position", key)


def _marked(ledger: Ledger, claims: list[str]) -> list[MarkedClaim]:
    results = queries.results(ledger, claims)
    return [
        MarkedClaim(
            claim=claim,
            marker=own.tag,
            notes=list(own.notes),
            position=results[claim].position,
            position_marker=results[claim].marker,
            history=overrides.history(ledger, [claim]),
        )
        for claim, own in claim_markers(ledger, claims).items()
    ]
