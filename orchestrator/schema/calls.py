"""Calls to language models: how they are set up, and what is kept of them."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field, JsonValue, model_validator

from orchestrator.schema.base import SPARSE, Exact, Frozen
from orchestrator.schema.rubric import Positive

Seconds = Annotated[float, Field(gt=0, le=86_400)]
Money = Annotated[Exact, Field(ge=0)]
Finish = Literal["complete", "cut_off", "refused"]


class ModelSpec(Frozen):
    name: str  # PROVIDER:NAME, or `builtin`
    base_url: str | None = None
    key_env: str | None = None
    effort: Annotated[str, Field(pattern="^[a-z]+$")] | None = None  # of reasoning, in the provider's own words
    options: dict[str, JsonValue] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: object) -> object:
        return {"name": given} if isinstance(given, str) else given


class Models(Frozen):
    default: ModelSpec | None = None
    advocate: ModelSpec | None = None
    challenger: ModelSpec | None = None
    judge: ModelSpec | None = None


class CallRules(Frozen):
    concurrency: Annotated[Positive, Field(le=512)] = 8
    timeout: Seconds = 300
    attempts: Positive = 6  # of one request, when the server or the network fails
    backoff: Seconds = 1  # the first wait between those attempts, which then doubles
    asks: Positive = 3  # for one turn, when the reply cannot be used
    reply_tokens: Positive = 4096  # at first, for a model that is not known to reason
    most_reply_tokens: Positive = 64_000
    prompt_chars: Annotated[int, Field(ge=8000)] = 24_000  # of case data, on top of the instructions
    advocates: Annotated[int, Field(ge=2, le=12)] = 4


class Price(Frozen):
    """For a million tokens. A kind that has no price of its own costs as much as other input, or other output."""

    input: Money
    output: Money
    cached: Money | None = None
    cache_write: Money | None = None
    reasoning: Money | None = None

    def of(self, used: "Usage") -> Decimal:
        kinds = (
            (used.cached_tokens, self.cached, self.input),
            (used.cache_write_tokens, self.cache_write, self.input),
            (used.reasoning_tokens, self.reasoning, self.output),
        )
        differences = sum(tokens * (own - usual) for tokens, own, usual in kinds if own is not None)
        return (used.input_tokens * self.input + used.output_tokens * self.output + differences) / 1_000_000


class Reply(Frozen):
    """What a model sent back, word for word."""

    model: str
    text: str
    finish: Finish = "complete"
    input_tokens: int
    output_tokens: int
    cached_tokens: Annotated[int, SPARSE] = 0
    cache_write_tokens: Annotated[int, SPARSE] = 0
    reasoning_tokens: Annotated[int, SPARSE] = 0

    @property
    def usage(self) -> "Usage":
        return Usage(calls=1, **{name: value for name, value in self if name in Usage.model_fields})


class Message(Frozen):
    role: Literal["system", "user"]
    content: str


class Call(Frozen):
    """One request, with its reply or its error: an entry of the journal."""

    turn: str  # equal for all the requests that one question took
    debate: str
    role: str
    model: str
    request: tuple[Message, ...]
    reply: Reply | None = None
    error: str | None = None  # with a reply, why that must not be used
    seconds: float


class Usage(Frozen):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: Annotated[int, SPARSE] = 0  # of the input, those read from the provider's cache
    cache_write_tokens: Annotated[int, SPARSE] = 0  # and those put into it
    reasoning_tokens: Annotated[int, SPARSE] = 0  # of the output

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: value + getattr(other, name) for name, value in self})

    def __sub__(self, other: "Usage") -> "Usage":
        return Usage(**{name: value - getattr(other, name) for name, value in self})

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


def cost_of(usage: Mapping[str, Usage], prices: Mapping[str, Price]) -> float | None:
    """None unless every model that was used has a price."""
    if not usage or not usage.keys() <= prices.keys():
        return None
    return float(sum(prices[name].of(used) for name, used in usage.items()))
