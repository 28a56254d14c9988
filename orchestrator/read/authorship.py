"""Who made a claim, when a server knows better than the claim does."""

import getpass
from collections.abc import Mapping

from orchestrator.schema.access import Visitor
from orchestrator.schema.claim import Claim
from orchestrator.text import mend


def agent_of(visitor: Visitor) -> str | None:
    """An agent's token fixes the name. A reviewer, or a caller with no token, may pass on the claims of others."""
    return visitor.name if visitor.role == "agent" else None


def signed(claim: object, agent: str | None) -> object:
    """The claim as made by `agent`, whatever it says. Sign before intake, since a default id depends on the agent."""
    if agent is None:
        return claim
    if isinstance(claim, Claim):
        return claim.model_copy(update={"agent": agent})
    return {**claim, "agent": agent} if isinstance(claim, Mapping) else claim


def login_name() -> str | None:
    try:
        return mend(getpass.getuser())
    except (KeyError, OSError):  # as in a container whose user has no name
        return None
