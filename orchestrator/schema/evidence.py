"""What is graded outside a debate, and the grade as a user gets it."""

from typing import NamedTuple

from pydantic import Field

from orchestrator.schema.anchored import Grade, Measure
from orchestrator.schema.base import Frozen
from orchestrator.schema.claim import Source


class DocumentPart(NamedTuple):
    """A paragraph, a step or a JSON value. A source in it has a `passage` or `paraphrase` if its words are given."""

    ref: str
    text: str
    sources: tuple[Source, ...] = ()
    needs_source: bool = True  # a heading, code or an inference does not
    doubts: tuple[str, ...] = ()


class GradedDocument(NamedTuple):
    parts: list[DocumentPart]
    listed: list[tuple[str | None, Source]]  # sources that stand alone, as in a bibliography, each with any ref
    is_prose: bool


class Item(Frozen):
    ref: str
    text: str


class Evidence(Frozen):
    """A case file for one grade. It holds all that a grader is told, and so is what a stored grade is found by."""

    items: tuple[Item, ...]  # in the work's own order
    bearing: tuple[str, ...]  # the refs behind the measures, the most telling first
    measures: dict[Measure, int]
    doubts: tuple[str, ...] = ()  # what makes up that measure
    untiered: tuple[str, ...] = ()
    is_prose: bool = False
    positions: int = 0  # how many the measures are the median of


class GradeReport(Grade):
    """`evidence` has the start of what each reference stands for."""

    score: int | float | None  # type: ignore[assignment]
    rubric: str
    grader: str
    measures: dict[Measure, int]
    evidence: dict[str, str]
    warnings: list[str] = Field(default_factory=list)
