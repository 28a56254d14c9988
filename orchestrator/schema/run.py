"""What the ledger keeps of a batch job."""

from pydantic import Field

from orchestrator.schema.base import Frozen
from orchestrator.schema.calls import Usage


class RunRecord(Frozen):
    name: str  # what it read
    claims: int
    new_claims: int
    debates: int
    seconds: float
    usage: dict[str, Usage] = Field(default_factory=dict)  # by model
    cost: float | None = None
