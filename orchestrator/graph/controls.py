"""How one invocation of the graph is watched and steered."""

import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Literal, get_args

from orchestrator.intake.admission import Receipts
from orchestrator.schema.live import DebateEvent
from orchestrator.schema.result import Result

# The stage (`read`, `compare`, `learn` or `resolve`), how much of it is done, and its total where known.
Progress = Callable[[str, int, int | None], None]
Listener = Callable[[DebateEvent], None]

Stage = Literal["read", "compare", "learn", "resolve", "debate", "mark"]


@dataclass(frozen=True)
class RunPart:
    """What falls to this invocation, of a run that several processes share. By default, all of it."""

    stages: Collection[Stage] = get_args(Stage)
    topics: Collection[str] = ()  # to be decided, as if their claims had just been read
    hand_over: Callable[[Receipts], None] = lambda _: None  # called once every claim is stored


@dataclass(frozen=True)
class Controls:
    progress: Progress = lambda *_: None
    listener: Listener | None = None  # besides LangGraph's `custom` stream
    defer: str | None = None  # leave pending, for this reason, the debates that need a model
    stop: threading.Event = field(default_factory=threading.Event)  # once set, no further turn is taken
    advise: bool = True  # whether results get their rivals and what would strengthen them
    receive: Callable[[Result], object] | None = None  # is handed each result in turn, and then none is kept
    only_count: bool = False  # nobody takes the results, so the run gives just their tally
    is_group: bool = False  # each claim is another caller's single submission, so together they are no batch
    trial: bool = False  # the ledger will be rolled back, so nothing else may be written
    research: Collection[str] = ()  # positions to look up in the library, whether or not they are in dispute
    part: RunPart = field(default_factory=RunPart)
