"""What goes into the graph, travels through it, and comes out."""

from collections.abc import Iterable
from typing import TypedDict

from orchestrator.debate.proceedings import Debate
from orchestrator.graph.admission import Receipts
from orchestrator.graph.controls import Controls
from orchestrator.graph.matter import Matter
from orchestrator.schema.outcome import Result


class Input(TypedDict, total=False):
    claims: Iterable[object]
    finish: bool  # also take up whatever earlier runs left unfinished
    reopened: Iterable[str]  # also take up these topics
    controls: Controls


class Output(TypedDict):
    results: list[Result]


class State(Input, total=False):
    receipts: Receipts
    settings_changed: bool
    touched: set[str]  # the topics of this run's claims, as against those that it only has to look at again
    warnings: list[str]
    queue: list[str]  # topics not yet looked at
    matched: dict[str, Matter]  # some of them, which learning has had to match already
    total: int
    page: list[Matter]  # just matched
    waiting: list[Matter]  # for a batch of debates to fill
    ready: list[Matter]  # to be recorded, after `debates` if they are among them
    debates: list[Debate]
    held: int
    results: list[Result]
