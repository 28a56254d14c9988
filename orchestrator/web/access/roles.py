"""The role that a route asks for, as the type of one of its parameters."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPBearer

from orchestrator.schema.access import AccessRole, Visitor
from orchestrator.web.access.guard import unauthorized

# Only to show in the OpenAPI document: the guard has read the token already.
_BEARER = HTTPBearer(
    scheme_name="token",
    description="From `debate token create`. A server on loopback needs none until its ledger has one.",
    auto_error=False,
)


class LacksRole(HTTPException):
    def __init__(self, role: AccessRole, visitor: Visitor) -> None:
        super().__init__(403, f"This needs the role {role}, and the token of {visitor.name} has {visitor.role}.")
        self.role = role


def _at_least(role: AccessRole) -> Callable[..., Awaitable[Visitor]]:
    async def check(request: Request, _: Annotated[object, Depends(_BEARER)]) -> Visitor:
        visitor: Visitor | None = request.state.visitor
        if visitor is None:
            raise unauthorized()
        if not visitor.may_act_as(role):
            raise LacksRole(role, visitor)
        return visitor

    return check


Reader = Annotated[Visitor, Depends(_at_least("reader"))]
Agent = Annotated[Visitor, Depends(_at_least("agent"))]
Reviewer = Annotated[Visitor, Depends(_at_least("reviewer"))]
