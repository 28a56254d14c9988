"""What is said in a debate, and what the check and the judge make of it."""

from typing import Annotated, Literal

from pydantic import Field

from orchestrator.schema.anchored import Grades
from orchestrator.schema.base import SPARSE, Frozen
from orchestrator.schema.topic import Marker

Action = Literal["add_modifier", "remove_modifier", "retier", "discount", "concede"]

# What a model may bring in one turn.
MOST_STEPS = 6
MOST_MOTIONS = 4


class Reference(Frozen):
    """A fact of the case file, or one of its sources with the words quoted."""

    ref: str
    quote: str | None = None


class Answered(Frozen):
    """A step of an earlier round. Rounds and steps are counted from 1, and `speaker` is an index into the panel's."""

    round: int
    speaker: int
    step: int


class Step(Frozen):
    """One marked statement of an argument."""

    marker: Marker
    text: str
    cites: tuple[Reference, ...] = ()
    premises: tuple[int, ...] = ()
    """Earlier steps of the same argument, counted from 1."""
    doubt: str | None = None
    """Why it is speculative."""
    to_verify: str | None = None
    """What would verify or refute it."""
    answers: Annotated[Answered | None, SPARSE] = None
    """In a rebuttal: the step that it answers."""


class Motion(Frozen):
    """A request to change how a position is scored, or a concession."""

    action: Action
    position: str
    source: str | None = None
    modifier: str | None = None
    tier: str | None = None
    steps: tuple[int, ...] = ()
    """Those that it rests on, counted from 1."""

    @property
    def key(self) -> tuple[str, ...]:
        """Equal for two motions that ask for the same thing."""
        return (self.position, self.action, self.modifier or "", self.tier or "", self.source or "")


class Argument(Frozen):
    """Marked steps, and the motions that rest on them."""

    steps: tuple[Step, ...] = ()
    motions: tuple[Motion, ...] = ()
    searches: Annotated[tuple[str, ...], SPARSE] = ()
    """The words that a model asks to have sought in the library."""


class StepCheck(Frozen):
    """The marker that a step has earned."""

    marker: Marker
    reason: str | None = None
    """Why it was demoted."""


class MotionCheck(Frozen):
    """Whether a motion is void, and so never reaches the judge."""

    void: bool = False
    reason: str | None = None


class Check(Frozen):
    """One entry for each step and each motion of an argument."""

    steps: tuple[StepCheck, ...] = ()
    motions: tuple[MotionCheck, ...] = ()


class Ruling(Frozen):
    """The judge's word on one motion."""

    motion: Motion
    upheld: bool
    reason: str


class Verdict(Frozen):
    """The rulings and grades of one hearing."""

    rulings: tuple[Ruling, ...] = ()
    grades: Grades = Field(default_factory=dict)
