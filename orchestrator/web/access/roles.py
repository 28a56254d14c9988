"""The role that a route asks for, as the type of one of its parameters."""

from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.openapi.models import HTTPBearer
from fastapi.security.base import SecurityBase

from orchestrator.schema.access import AccessRole, Visitor
from orchestrator.web.access.guard import unauthorized


class LacksRole(HTTPException):
    def __init__(self, role: AccessRole, visitor: Visitor) -> None:
        super().__init__(403, f"This needs the role {role}, and the token of {visitor.name} has {visitor.role}.")
        self.role = role


class _AtLeast(SecurityBase):
    """The guard has read the token already. This is a scheme of security only for the OpenAPI document."""

    scheme_name = "token"
    model = HTTPBearer(
        description="From `debate token create`. A server on loopback needs none until its ledger has one."
    )

    def __init__(self, role: AccessRole) -> None:
        self._role = role

    async def __call__(self, request: Request) -> Visitor:
        visitor: Visitor | None = request.state.visitor
        if visitor is None:
            raise unauthorized()
        if not visitor.may_act_as(self._role):
            raise LacksRole(self._role, visitor)
        return visitor


Reader = Annotated[Visitor, Depends(_AtLeast("reader"))]
Agent = Annotated[Visitor, Depends(_AtLeast("agent"))]
Reviewer = Annotated[Visitor, Depends(_AtLeast("reviewer"))]
