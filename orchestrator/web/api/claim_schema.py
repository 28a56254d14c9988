"""A claim as the OpenAPI document describes it. Nothing is checked against this: `read.intake` does that."""

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from orchestrator.read.limits import MAX_ID_LENGTH

_DEATH = {"subject": "Julius Caesar", "predicate": "date of death"}
_SUETONIUS = {"author": "Suetonius", "title": "Life of Caesar", "year": 121, "locator": "82", "tier": "primary"}
EXAMPLES = {
    "triple": _DEATH | {"object": "15 March 44 BCE", "sources": [_SUETONIUS]},
    "sentence": {"text": "The siege of Alesia was militarily decisive", "confidence": 0.88},
    "list": [
        _DEATH | {"object": "44 BCE", "source": "A school atlas", "tier": "tertiary"},
        _DEATH | {"object": "43 BCE", "source": "A quiz book", "tier": "tertiary"},
    ],
}


class NewSource(BaseModel):
    """Where a claim comes from. With `author`, `title`, `year` and a `passage`, it can verify the claim."""

    model_config = ConfigDict(extra="allow")

    name: str | None = Field(None, description="A short name, which the configuration may complete.")
    author: str | None = None
    title: str | None = None
    year: int | str | None = None
    date: str | int | None = Field(None, description="The day from which a date such as `yesterday` is counted.")
    locator: str | None = Field(None, description="The page, chapter or theorem.")
    url: str | None = Field(None, description="It is stored, and never fetched.")
    tier: str | None = Field(None, description="As for a claim, which gives the default.")
    passage: str | None = Field(None, description="The source's own words.")
    paraphrase: bool | str | None = Field(None, description="True if the passage is not exact; or the paraphrase.")
    derived_from: list[str] | None = Field(
        None, description="The sources that it repeats, with which it counts as one."
    )
    meta: dict[str, JsonValue] | None = None


class NewClaim(BaseModel):
    """One statement by one agent: `text`, or all of `subject`, `predicate` and `object`. Other fields go to `meta`."""

    model_config = ConfigDict(extra="allow")

    id: str | None = Field(None, max_length=MAX_ID_LENGTH, description="By default, a hash of its content.")
    agent: str | None = Field(None, description="Who made it. With an agent's token, it is always the token's name.")
    text: str | None = Field(None, description="The statement as a sentence.")
    subject: str | None = None
    predicate: str | None = None
    object: str | float | bool | None = None
    valid_from: str | int | None = Field(None, description="The date from which it holds.")
    valid_to: str | int | None = Field(None, description="The date until which it holds.")
    sources: list[NewSource | str] | None = Field(None, description="Citations, or bare names.")
    source: NewSource | str | None = Field(None, description="Short for `sources` with one item.")
    tier: str | None = Field(
        None,
        description="For the sources that give none. In the default rubric, best first: `primary`, "
        "`secondary_academic`, `llm_high_consensus`, `secondary_populist`, `tertiary`, `llm_conflicting`, "
        "`inference`, `speculation`.",
    )
    modifiers: list[str] | None = Field(None, description="Names from the rubric, such as `contemporary_source`.")
    confidence: float | None = Field(None, ge=0, le=1, description="It counts only where no source has a tier.")
    facet: str | None = Field(None, description="The field of expertise, such as `military`, which picks the advocate.")
    exclusive: bool | None = Field(None, description="True if no other value can hold at the same time.")
    premises: list[str] | None = Field(None, description="The ids of the claims that it follows from.")
    reasoning: str | None = Field(None, description="How it follows from them.")
    explicit_reasoning: bool | None = Field(None, description="True asks for a CRMinf reasoning chain.")
    meta: dict[str, JsonValue] | None = Field(None, description="Anything else.")
