"""Anchored rubrics, and the grades given on them."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from orchestrator.schema.base import Exact, Frozen

RATIONALE_LIMIT = 200
MOST_NOTES = 3  # of a model's own

Measure = Literal["sources", "authoritative", "secondary", "cited", "stating", "doubts", "unsourced", "words"]
Certainty = Literal["high", "medium", "low", "unknown"]
NullReason = Literal["not_found_in_evidence", "ambiguous_in_evidence", "not_applicable"]
_Point = Annotated[Exact, Field(ge=-(10**12), le=10**12)]


def plain(number: Exact) -> str:
    """With no exponent and no trailing zeros."""
    return f"{number.normalize():f}"


class Condition(Frozen):
    """Bounds on what is counted in the evidence."""

    at_least: dict[Measure, int] = Field(default_factory=dict)
    at_most: dict[Measure, int] = Field(default_factory=dict)


class Anchor(Frozen):
    """A value of an ordinal scale, or the range `value` to `up_to` of a continuous one."""

    value: _Point
    up_to: _Point | None = None
    label: str
    description: str
    when: tuple[Condition, ...] = ()

    @property
    def top(self) -> Exact:
        return self.value if self.up_to is None else self.up_to

    @property
    def key(self) -> str:
        return plain(self.value) if self.up_to is None else f"{plain(self.value)}-{plain(self.up_to)}"


class AnchoredRubric(Frozen):
    """A scale whose values are each tied to a description."""

    scale: Literal["ordinal", "continuous"]
    question: str
    precision: Annotated[Exact, Field(ge=Exact("1e-9"))] = Exact(1)
    anchors: Annotated[tuple[Anchor, ...], Field(min_length=2)]

    def __hash__(self) -> int:
        return hash(self.question)  # its conditions have no hash

    @model_validator(mode="after")
    def _covers_its_scale(self) -> Self:
        for anchor in self.anchors:
            if self.scale == "ordinal" and (anchor.up_to is not None or anchor.value % 1):
                raise ValueError(f"anchors: {anchor.key} is not one whole value")
            if self.scale == "continuous" and (anchor.up_to is None or anchor.up_to < anchor.value):
                raise ValueError(f"anchors: {anchor.key} needs an up_to no lower than its value")
        if faults := list(self._faults()):
            raise ValueError(f"anchors: {'; '.join(faults)}")
        return self

    def _faults(self) -> Iterator[str]:
        reach, *others = self.ascending  # the anchor that reaches highest so far
        for anchor in others:
            pair, step = f"{reach.key} and {anchor.key}", anchor.value - reach.top
            if step <= 0:
                yield f"{pair} overlap at {plain(anchor.value)}"
            elif step > self.precision:
                yield f"{pair} leave a gap after {plain(reach.top)}"
            elif step < self.precision:
                yield f"{pair} are closer than the precision, {plain(self.precision)}"
            reach = max(reach, anchor, key=lambda anchor: anchor.top)

    @property
    def ascending(self) -> list[Anchor]:
        return sorted(self.anchors, key=lambda anchor: anchor.value)


class AppliedAnchor(Frozen):
    """The anchor that a grade rests on."""

    key: str
    description: str


class Grade(Frozen):
    """A score on an anchored rubric, or null with the reason."""

    score: Exact | None
    anchor_applied: AppliedAnchor | None = None
    evidence_refs: tuple[str, ...] = ()
    confidence: Certainty
    rationale: Annotated[str, Field(max_length=RATIONALE_LIMIT)] | None = None
    extraction_notes: tuple[str, ...] = ()
    nulls_with_reasons: dict[str, NullReason] = Field(default_factory=dict)


# Position id, then rubric name.
Grades = dict[str, dict[str, Grade]]
