"""Anchored rubrics, and the grades given on them."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from orchestrator.schema.base import Exact, Frozen

RATIONALE_LIMIT = 200

Measure = Literal["sources", "authoritative", "secondary", "cited", "stating", "doubts"]
Certainty = Literal["high", "medium", "low", "unknown"]
NullReason = Literal["not_found_in_evidence", "ambiguous_in_evidence", "not_applicable"]


class Condition(Frozen):
    at_least: dict[Measure, int] = Field(default_factory=dict)
    at_most: dict[Measure, int] = Field(default_factory=dict)


class Anchor(Frozen):
    """A value of an ordinal scale, or the range `value` to `up_to` of a continuous one."""

    value: Exact
    up_to: Exact | None = None
    label: str
    description: str
    when: tuple[Condition, ...] = ()

    @property
    def top(self) -> Exact:
        return self.value if self.up_to is None else self.up_to

    @property
    def key(self) -> str:
        low, high = f"{float(self.value):g}", f"{float(self.top):g}"
        return low if self.up_to is None else f"{low}-{high}"


class AnchoredRubric(Frozen):
    scale: Literal["ordinal", "continuous"]
    question: str
    precision: Annotated[Exact, Field(gt=0)] = Exact(1)
    anchors: Annotated[tuple[Anchor, ...], Field(min_length=2)]

    @model_validator(mode="after")
    def _covers_its_scale(self) -> Self:
        for anchor in self.anchors:
            if self.scale == "ordinal" and (anchor.up_to is not None or anchor.value % 1):
                raise ValueError(f"anchors: {anchor.key} is not one whole value")
            if self.scale == "continuous" and (anchor.up_to is None or anchor.up_to < anchor.value):
                raise ValueError(f"anchors: {anchor.key} needs an up_to no lower than its value")
        for lower, higher in pairwise(self.ascending):
            if (step := higher.value - lower.top) != self.precision:
                fault = "leave a gap" if step > self.precision else "overlap"
                raise ValueError(f"anchors: {lower.key} and {higher.key} {fault}")
        return self

    @property
    def ascending(self) -> list[Anchor]:
        return sorted(self.anchors, key=lambda anchor: anchor.value)


class AppliedAnchor(Frozen):
    key: str
    description: str


class Grade(Frozen):
    score: Exact | None
    anchor_applied: AppliedAnchor | None = None
    evidence_refs: tuple[str, ...] = ()
    confidence: Certainty
    rationale: Annotated[str, Field(max_length=RATIONALE_LIMIT)] | None = None
    extraction_notes: tuple[str, ...] = ()
    nulls_with_reasons: dict[str, NullReason] = Field(default_factory=dict)


# Position id, then rubric name.
Grades = dict[str, dict[str, Grade]]
