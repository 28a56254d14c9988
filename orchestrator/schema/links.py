"""What was found of two statements, or of a statement and a passage. It is recorded, so replay needs no model."""

from enum import StrEnum
from functools import lru_cache
from typing import Annotated, Literal

from orchestrator.schema.base import SPARSE, Frozen
from orchestrator.text import digest

BY_WORDS = "words"

# From the most that a passage can do for a statement to the least. Of several readings, the earliest here counts.
Extent = Literal["states", "reports", "denies", "unread", "silent"]
FirstEditionExtent = Literal["states_part", "contradicts"]  # only in what a release has stored
# What of a statement is not in its passage. `template` is a stand-in for a value, such as `Country`.
Lack = Literal["template", "figure", "name"]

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
    pair: Annotated[str | None, SPARSE] = None
    """Stands for the two spellings that were compared, so that the link can be dropped with them."""


class Bearing(Frozen):
    """What a passage does for a statement, and the sentence that decided it."""

    extent: Extent | FirstEditionExtent
    sentence: str | None = None
    difference: str | None = None
    """Why it does not state it, as a clause."""
    found_by: str = BY_WORDS
    lacks: Annotated[Lack | None, SPARSE] = None
    """What of the statement the passage does not hold."""
    strength: Annotated[int | None, SPARSE] = None
    """Where a model was asked: the chance that the statement follows, from 1 to 99 in a hundred."""
    echoes: Annotated[tuple[str, ...], SPARSE] = ()
    """A few other sentences that give the value."""
    is_misquoted: Annotated[bool, SPARSE] = False
    """Its words are not in the library's copy of the work that they are credited to."""

    @property
    def bears_out(self) -> bool:
        return self.extent in ("states", "reports")

    @property
    def gives_no_support(self) -> bool:
        return self.extent in ("denies", "silent")


@lru_cache(maxsize=4096)
def passage_key(passage: str) -> str:
    return digest(passage)[:16]
