"""The record of one debate: a document that stands alone."""

from typing import Annotated, Any, Final, Literal

from pydantic import Field

from orchestrator.schema.anchored import AnchoredRubric, Grades
from orchestrator.schema.argument import Argument, Check, Ruling, Step, Verdict
from orchestrator.schema.base import SPARSE, Exact, Frozen
from orchestrator.schema.calls import Reply
from orchestrator.schema.case import CaseFile
from orchestrator.schema.expert import Role
from orchestrator.schema.outcome import Breakdown, Concern, Standing
from orchestrator.schema.research import MOST_REQUESTS, Request
from orchestrator.schema.rubric import Rubric
from orchestrator.schema.topic import Position, Topic

TRANSCRIPT_VERSION: Final = 3  # it only adds fields to version 2, so one model reads both
BUILT_IN: Final = "builtin"

Stop = Literal["nothing_new", "concession", "budget", "nothing_to_argue"]


class Seat(Frozen):
    """A member of the panel."""

    role: Role
    expert: str
    title: str
    looks_for: str
    position: str | None = None
    """The one that an advocate speaks for."""
    opposes: tuple[str, ...] = ()
    """The positions that it argues against."""
    model: str | None = None
    """Null for a built-in member."""
    prompts: dict[str, str] = Field(default_factory=dict)
    """The SHA-256 of each template."""


class Seating(Frozen):
    """Who took part."""

    name: str
    speakers: tuple[Seat, ...]
    judge: Seat
    both_orders: bool = False
    """For a judge that might be swayed by which position it reads first."""
    closes_at_once: Annotated[bool, SPARSE] = False
    """The panel found nothing in the case file to argue, so nobody spoke and the judge only graded."""

    @property
    def heard(self) -> tuple[str, ...]:
        """The positions that have an advocate."""
        return tuple(seat.position for seat in self.speakers if seat.position)


class Contribution(Frozen):
    """What a model adds to the record. Both fields are empty for the built-in panel."""

    replies: tuple[Reply, ...] = ()
    """The last one was used; any before it could not be."""
    left_out: dict[str, int] = Field(default_factory=dict)
    """How much was dropped from the prompt, to keep that within bounds."""


class Turn(Contribution):
    """What one speaker said in a round, and what the check made of it."""

    speaker: int
    """An index into the panel's speakers."""
    argument: Argument
    check: Check = Check()


class Hearing(Contribution):
    """The judge's verdict, with the positions shown in one order."""

    order: tuple[str, ...]
    verdict: Verdict


class Round(Frozen):
    """The speakers' turns, the judge's hearings, and what came of them."""

    turns: tuple[Turn, ...]
    hearings: tuple[Hearing, ...] = ()
    rulings: tuple[Ruling, ...] = ()
    grades: Grades = Field(default_factory=dict)
    """By position, then by rubric."""
    scores: dict[str, Exact] = Field(default_factory=dict)
    """By position, at the end of the round."""


class Scored(Frozen):
    """A score, and how it came about."""

    score: Exact
    breakdown: Breakdown


class Transcript(Frozen):
    """The record of one debate, which replays without a ledger or a model. A key at its default is left out."""

    format: Literal["debate-transcript"]
    """Tells a transcript from other JSON."""
    version: int
    """Of the format. Version 3 only adds fields to version 2."""
    id: str
    """Taken from the case file, the rules and the panel."""
    case_file: CaseFile
    """All the evidence that the debate could use."""
    other_positions: tuple[Position, ...]
    """The rest of the topic: unseen by the panel, but part of the merge."""
    rubric: Rubric
    """The numbers that were in force."""
    anchored_rubrics: dict[str, AnchoredRubric]
    """The scales on which the judge graded, by name."""
    panel: Seating
    """Who took part."""
    scores_before: dict[str, Scored]
    """By position."""
    rounds: tuple[Round, ...] = Field(min_length=1)
    """In the order in which they were held."""
    stopped: Stop
    """Why it ended: a round upheld nothing new, a side conceded, the rounds ran out, or there was nothing to argue."""
    scores_after: dict[str, Scored]
    """By position."""
    support: dict[str, Exact] = Field(default_factory=dict)
    """Each position's weight, by the track records of the time."""
    outcome: dict[str, Standing]
    """Where each position stood at the time. `rejected` includes `superseded`."""
    synthesis: tuple[Step, ...]
    """A short account in marked steps, written by code."""
    concerns: tuple[Concern, ...]
    """The reasons for a person to look at the topic."""
    digest: str = ""
    """The SHA-256 of all the rest, as compact ASCII JSON with sorted keys."""

    def document(self) -> dict[str, Any]:
        """As JSON data, without the many fields that are at their defaults."""
        return self.model_dump(mode="json", exclude_defaults=True)

    @property
    def requests(self) -> tuple[Request, ...]:
        """The searches that its speakers asked for, as many as are allowed, and each one's first before any second."""
        turns = [(self.panel.speakers[turn.speaker], turn.argument.searches) for turn in self.rounds[0].turns]
        asked = sorted((rank, words, seat.title) for seat, searches in turns for rank, words in enumerate(searches))
        return tuple({words: Request(words=words, by=by) for _, words, by in asked}.values())[:MOST_REQUESTS]

    @property
    def topic(self) -> Topic:
        positions = sorted((*self.case_file.positions, *self.other_positions), key=lambda position: position.id)
        case = self.case_file
        return Topic(id=case.id, question=case.question, positions=tuple(positions), edition=case.edition)
