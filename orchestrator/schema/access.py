"""Who may do what through a server."""

from typing import Literal, get_args

from orchestrator.schema.base import Frozen

AccessRole = Literal["reader", "agent", "reviewer"]  # each may do all that the one before may
_ROLES = get_args(AccessRole)


class Visitor(Frozen):
    """`name` is that of the token. With none, it is the person who runs a server on loopback."""

    name: str | None
    role: AccessRole
    is_signed_in: bool = False  # to the pages, and so can sign out

    def may_act_as(self, role: AccessRole) -> bool:
        return _ROLES.index(self.role) >= _ROLES.index(role)


class Token(Frozen):
    """What is known of a token, which is all but its secret."""

    id: str
    name: str
    role: AccessRole
    created: str
    revoked: str | None = None
