"""What the ledger keeps of a batch job."""

from pydantic import Field

from orchestrator.schema.base import Frozen
from orchestrator.schema.calls import Usage
from orchestrator.schema.outcome import Status


class RunRecord(Frozen):
    name: str  # what it read
    claims: int
    new_claims: int
    debates: int
    seconds: float
    usage: dict[str, Usage] = Field(default_factory=dict)  # by model
    cost: float | None = None


class PositionVerdict(Frozen):
    status: Status
    leading: bool
    score: float


class ChangedVerdict(Frozen):
    """A position that stands otherwise than it did before the settings changed."""

    position: str
    text: str
    before: PositionVerdict
    after: PositionVerdict
