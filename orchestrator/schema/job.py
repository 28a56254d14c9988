"""A batch that the workers of a cluster share. Nothing here may be a secret."""

from pydantic import Field

from orchestrator.schema.base import Frozen
from orchestrator.schema.calls import CallRules, Price, Usage
from orchestrator.schema.expert import Role


class WantedModel(Frozen):
    name: str
    base_url: str | None = None
    effort: str | None = None
    fingerprint: str | None = None  # stands for a setup that may hold a secret, which each worker has to have


class Terms(Frozen):
    """What a worker has to know beyond the ledger's settings."""

    models: dict[Role, WantedModel]  # empty if no panel was chosen
    calls: CallRules
    instructions: str  # the digest of the experts and their prompts
    words_only: bool
    max_calls: int | None
    max_tokens: int | None
    prices: dict[str, Price]


class Spent(Frozen):
    """Against the caps. A request counts before it is sent, so that the death of its worker hides nothing."""

    calls: int = 0
    tokens: int = 0
    reserved: int = 0  # tokens, for requests that have not been heard of since
    overdue_at: float = 0  # when the last of those must have ended
    is_exhausted: bool = False


class Totals(Frozen):
    claims: int = 0
    new_claims: int = 0
    debates: int = 0
    usage: dict[str, Usage] = Field(default_factory=dict)  # by model


class Job(Frozen):
    id: str
    name: str  # what it read
    terms: Terms
    started_at: float
    after_event: int  # the last one before it
    batches: int = 0  # each command that hands it claims adds one
    spent: Spent = Field(default_factory=Spent)
    totals: Totals = Field(default_factory=Totals)
    listed: Totals = Field(default_factory=Totals)  # how much of that the ledger's list of runs has
