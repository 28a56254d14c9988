"""Who may do what through a server."""

from typing import Literal

from orchestrator.schema.base import Frozen

AccessRole = Literal["reader", "agent", "reviewer"]  # each may do all that the one before may


class Visitor(Frozen):
    """`name` is that of the token. With none, it is the user of a loopback server that has no tokens."""

    name: str | None
    role: AccessRole
