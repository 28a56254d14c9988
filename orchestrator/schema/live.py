"""What a listener is told while claims are being decided. `type` tells the events apart."""

from typing import Literal

from orchestrator.schema.argument import Argument, Check, Ruling, Step
from orchestrator.schema.base import Exact, Frozen
from orchestrator.schema.outcome import Standing
from orchestrator.schema.result import Result
from orchestrator.schema.transcript import Seat, Seating, Stop


class Convened(Frozen):
    type: Literal["convened"] = "convened"
    debate: str
    question: str
    positions: dict[str, str]  # id: label
    scores: dict[str, Exact]
    panel: Seating


class Argued(Frozen):
    """One speaker's turn, with what the check made of it."""

    type: Literal["argued"] = "argued"
    debate: str
    round: int
    speaker: Seat
    argument: Argument
    check: Check


class Ruled(Frozen):
    """The end of a round."""

    type: Literal["ruled"] = "ruled"
    debate: str
    round: int
    rulings: tuple[Ruling, ...]
    scores: dict[str, Exact]


class Closed(Frozen):
    type: Literal["closed"] = "closed"
    debate: str
    stopped: Stop
    outcome: dict[str, Standing]
    synthesis: tuple[Step, ...]


class Interrupted(Frozen):
    """The debate stays pending. When it goes on, its events start again from `convened`."""

    type: Literal["adjourned"] = "adjourned"
    debate: str
    reason: str


class Decided(Frozen):
    """One for each claim, in order, once all are stored."""

    type: Literal["decided"] = "decided"
    result: Result


DebateEvent = Convened | Argued | Ruled | Closed | Interrupted
Event = DebateEvent | Decided
