"""What goes into the graph, travels through it, and comes out."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, TypedDict, get_origin

from langgraph.channels import LastValue

from orchestrator.debate.proceedings import Debate
from orchestrator.deciding.tally import RunTally
from orchestrator.deciding.working_topic import WorkingTopic
from orchestrator.graph.controls import Controls
from orchestrator.intake.admission import Receipts
from orchestrator.intake.verdicts import Verdicts
from orchestrator.panel.calls import PanelCalls
from orchestrator.schema.claim import Claim
from orchestrator.schema.outcome import Result
from orchestrator.schema.run import ChangedVerdict


class _Claims(LastValue[object]):
    """A user's state may hold one claim where there could be a list, or None."""

    def update(self, values: Sequence[object]) -> bool:
        return super().update([[v] if isinstance(v, Claim | Mapping | str) else v for v in values if v is not None])


class _OnlyOurs(LastValue[object]):
    """A node is handed the whole of a user's state, in which this key may mean something else."""

    def update(self, values: Sequence[object]) -> bool:
        return super().update([value for value in values if isinstance(value, get_origin(self.typ) or self.typ)])


class Input(TypedDict, total=False):
    claims: Annotated[Iterable[object], _Claims]
    finish: bool  # also take up whatever earlier runs left unfinished
    reopened: Annotated[Iterable[str], _OnlyOurs]  # also take up these topics
    controls: Annotated[Controls, _OnlyOurs]


class Output(TypedDict):
    results: list[Result]


class State(Input, total=False):
    receipts: Receipts
    settings_changed: bool
    verdicts_before: Verdicts | None  # if they did
    changed_verdicts: list[ChangedVerdict]
    touched: set[str]  # the topics of this run's claims, as against those that it only has to look at again
    warnings: list[str]
    queue: list[str]  # topics not yet looked at
    matched: dict[str, WorkingTopic]  # some of them, which learning has had to match already
    total: int
    page: list[WorkingTopic]  # just matched
    waiting: list[WorkingTopic]  # for room on the floor
    debating: dict[str, WorkingTopic]  # those whose debates have begun, by debate
    floor: PanelCalls
    debates: list[Debate]  # into the subgraph, those that begin; out of it, those that have ended
    ready: list[WorkingTopic]  # to be recorded without a debate
    held: int
    tally: RunTally
    results: list[Result]
