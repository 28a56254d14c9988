"""What was found of two statements, or of a statement and a passage. It is recorded, so replay needs no model."""

from enum import StrEnum
from typing import Literal

from orchestrator.schema.base import Frozen

BY_WORDS = "words"

Extent = Literal["states", "states_part", "silent", "contradicts"]

BY_A_PERSON = "a person"  # who found a relation


class Relation(StrEnum):
    DUPLICATE = "duplicate"
    REFINES = "refines"
    CONFLICT = "conflict"
    PERSPECTIVE = "perspective"
    UNRELATED = "unrelated"

    @property
    def overlaps(self) -> bool:
        return self is Relation.CONFLICT or self is Relation.PERSPECTIVE


class Comparison(Frozen):
    """How two statements relate. `found_by` is `words`, or the name of the model that was asked."""

    relation: Relation
    reason: str
    found_by: str
    finer: Literal["a", "b"] | None = None  # where one refines the other

    def reversed(self) -> "Comparison":
        return self.model_copy(update={"finer": "b" if self.finer == "a" else "a"}) if self.finer else self


class Link(Frozen):
    """A comparison of two statements, each known by the id of the position that it would be on its own."""

    a: str
    b: str
    comparison: Comparison


class Bearing(Frozen):
    """How much of a statement a passage gives, and its most telling sentence."""

    extent: Extent
    sentence: str | None = None
    difference: str | None = None  # where it contradicts
    found_by: str = BY_WORDS
