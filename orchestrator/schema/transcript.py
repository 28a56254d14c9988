"""The record of one debate: a document that stands alone."""

from typing import Any, Final, Literal

from pydantic import Field

from orchestrator.schema.anchored import AnchoredRubric, Grades
from orchestrator.schema.argument import Argument, Check, Ruling, Step, Verdict
from orchestrator.schema.base import Exact, Frozen
from orchestrator.schema.calls import Reply
from orchestrator.schema.case import CaseFile
from orchestrator.schema.expert import Role
from orchestrator.schema.outcome import Breakdown, Concern, Standing
from orchestrator.schema.rubric import Rubric
from orchestrator.schema.topic import Position, Topic

TRANSCRIPT_VERSION: Final = 2  # it only adds fields to version 1, so one model reads both
BUILT_IN: Final = "builtin"

Stop = Literal["nothing_new", "concession", "budget"]


class Seat(Frozen):
    role: Role
    expert: str
    title: str
    looks_for: str
    position: str | None = None  # the one that an advocate speaks for
    opposes: tuple[str, ...] = ()
    model: str | None = None
    prompts: dict[str, str] = Field(default_factory=dict)  # template: its SHA-256


class Bench(Frozen):
    """Who took part."""

    name: str
    speakers: tuple[Seat, ...]
    judge: Seat
    both_orders: bool = False  # for a judge that might be swayed by which position it reads first

    @property
    def heard(self) -> tuple[str, ...]:
        """The positions that have an advocate."""
        return tuple(seat.position for seat in self.speakers if seat.position)


class Contribution(Frozen):
    """What a model adds to the record. Both fields are empty for the built-in panel."""

    replies: tuple[Reply, ...] = ()  # the last one was used; any before it could not be
    left_out: dict[str, int] = Field(default_factory=dict)  # of its prompt, to keep that within bounds


class Turn(Contribution):
    speaker: int  # index into the panel's speakers
    argument: Argument
    check: Check = Check()


class Hearing(Contribution):
    """The judge's verdict, with the positions shown in one order."""

    order: tuple[str, ...]
    verdict: Verdict


class Round(Frozen):
    turns: tuple[Turn, ...]
    hearings: tuple[Hearing, ...] = ()
    rulings: tuple[Ruling, ...] = ()
    grades: Grades = Field(default_factory=dict)
    scores: dict[str, Exact] = Field(default_factory=dict)


class Scored(Frozen):
    score: Exact
    breakdown: Breakdown


class Transcript(Frozen):
    format: Literal["debate-transcript"]
    version: int
    id: str
    case_file: CaseFile
    other_positions: tuple[Position, ...]  # of the topic: unseen by the panel, but part of the merge
    rubric: Rubric
    anchored_rubrics: dict[str, AnchoredRubric]
    panel: Bench
    scores_before: dict[str, Scored]
    rounds: tuple[Round, ...] = Field(min_length=1)
    stopped: Stop
    scores_after: dict[str, Scored]
    support: dict[str, Exact] = Field(default_factory=dict)  # by the track records of the time
    outcome: dict[str, Standing]
    synthesis: tuple[Step, ...]
    concerns: tuple[Concern, ...]
    digest: str = ""  # of all the rest

    def document(self) -> dict[str, Any]:
        """As JSON data, without the many fields that are at their defaults."""
        return self.model_dump(mode="json", exclude_defaults=True)

    @property
    def topic(self) -> Topic:
        positions = sorted((*self.case_file.positions, *self.other_positions), key=lambda position: position.id)
        return Topic(id=self.case_file.id, question=self.case_file.question, positions=tuple(positions))
