"""Calls to language models: how they are set up, and what is kept of them."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field, JsonValue, model_validator

from orchestrator.schema.base import Exact, Frozen
from orchestrator.schema.rubric import Positive

Seconds = Annotated[float, Field(gt=0, le=86_400)]
Finish = Literal["complete", "cut_off", "refused"]


class ModelSpec(Frozen):
    name: str  # PROVIDER:NAME, or `builtin`
    base_url: str | None = None
    key_env: str | None = None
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
    timeout: Seconds = 120
    attempts: Positive = 6  # of one request, when the server or the network fails
    backoff: Seconds = 1  # the first wait between those attempts, which then doubles
    asks: Positive = 3  # for one turn, when the reply cannot be used
    reply_tokens: Positive = 4096
    prompt_chars: Annotated[int, Field(ge=8000)] = 24_000  # of case data, on top of the instructions
    advocates: Annotated[int, Field(ge=2, le=12)] = 4


class Price(Frozen):
    """For a million tokens."""

    input: Annotated[Exact, Field(ge=0)]
    output: Annotated[Exact, Field(ge=0)]


class Reply(Frozen):
    """What a model sent back, word for word."""

    model: str
    text: str
    finish: Finish = "complete"
    input_tokens: int
    output_tokens: int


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
    error: str | None = None
    seconds: float


class Usage(Frozen):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            calls=self.calls + other.calls,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
        )

    def __sub__(self, other: "Usage") -> "Usage":
        return Usage(**{name: value - getattr(other, name) for name, value in self})

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


def cost_of(usage: Mapping[str, Usage], prices: Mapping[str, Price]) -> float | None:
    """None unless every model that was used has a price."""
    if not usage or not usage.keys() <= prices.keys():
        return None
    costs = (u.input_tokens * prices[name].input + u.output_tokens * prices[name].output for name, u in usage.items())
    return float(sum(costs) / 1_000_000)
