"""The shape of each reply of a model. Replies are read with these, and `reply_schemas` asks for them from these."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    model_validator,
)

from orchestrator.schema.anchored import MOST_NOTES, RATIONALE_LIMIT, Certainty
from orchestrator.schema.argument import MOST_MOTIONS, MOST_STEPS, Action
from orchestrator.schema.research import MOST_REQUESTS
from orchestrator.text import clip, mend


@dataclass(frozen=True)
class Ask:
    """What a model is asked to keep to. What is read is held to less, so that a reply is seldom paid for twice."""

    most: int = 0  # characters of a text, or items of a list
    least: int = 0  # items
    required: bool = False  # though a reply is read without it


_Text = Annotated[str, BeforeValidator(lambda text: mend(text) if isinstance(text, str) else text)]
_Prose = Annotated[_Text, AfterValidator(lambda text: clip(" ".join(text.split()), 1000))]
_Name = Annotated[_Text, AfterValidator(lambda text: clip(text.strip(), 100))]


class _Loose(BaseModel):
    """Keys that were not asked for, such as a score of the model's own, are ignored."""

    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: Any) -> Any:
        if isinstance(given, dict):
            return {key: value for key, value in given.items() if value not in (None, "") or key == "score"}
        return given


class CiteReply(_Loose):
    ref: _Name
    quote: Annotated[Annotated[_Text, Field(max_length=5000)] | None, Ask(300)] = None


_Cite = Annotated[CiteReply, BeforeValidator(lambda cite: {"ref": cite} if isinstance(cite, str) else cite)]


class StepReply(_Loose):
    marker: Annotated[Literal["V", "S", "~"], BeforeValidator(lambda marker: str(marker).strip("[] ").upper())]
    text: Annotated[_Prose, Ask(300)]
    cites: Annotated[list[_Cite], Ask(3)] = Field([], max_length=12)
    premises: Annotated[list[int], Ask(4)] = Field([], max_length=2 * MOST_STEPS)
    doubt: Annotated[_Prose | None, Ask(200)] = None
    to_verify: Annotated[_Prose | None, Ask(200)] = None
    answers: Annotated[Annotated[_Name, BeforeValidator(str)] | None, Ask(12)] = None


class MotionReply(_Loose):
    action: Action
    position: _Name
    source: _Name | None = None
    modifier: _Name | None = None
    tier: _Name | None = None
    steps: Annotated[list[int], Ask(4, required=True)] = Field([], max_length=2 * MOST_STEPS)


class ArgumentReply(_Loose):
    steps: Annotated[list[StepReply], Ask(MOST_STEPS)] = Field(max_length=2 * MOST_STEPS)
    motions: Annotated[list[MotionReply], Ask(MOST_MOTIONS, required=True)] = Field([], max_length=2 * MOST_MOTIONS)
    searches: Annotated[list[_Name], Ask(MOST_REQUESTS)] = []


class OpeningReply(ArgumentReply):
    steps: Annotated[list[StepReply], Ask(MOST_STEPS, least=1)] = Field(min_length=1, max_length=2 * MOST_STEPS)


class RulingReply(_Loose):
    reason: Annotated[_Prose, Ask(300)]
    upheld: StrictBool


def _notes(given: object) -> list[str]:
    notes = given if isinstance(given, list) else [given]
    return [note for note in notes if isinstance(note, str) and note.strip()][:MOST_NOTES]


class GradeReply(_Loose):
    rationale: Annotated[_Prose | None, Ask(RATIONALE_LIMIT, required=True)] = None
    evidence_refs: Annotated[list[_Name], Ask(required=True)] = []
    score: Annotated[float, Field(strict=True)] | None
    confidence: Annotated[Certainty, Ask(required=True)] = "unknown"
    extraction_notes: Annotated[list[_Prose], BeforeValidator(_notes), Ask(MOST_NOTES)] = []
    null_reason: Any = None


class VerdictReply(_Loose):
    rulings: Annotated[dict[str, RulingReply], BeforeValidator(lambda rulings: rulings or {})] = {}
    grades: dict[str, dict[str, GradeReply]] = Field(min_length=1)


class ProposalsReply(_Loose):
    claims: list[Any]
