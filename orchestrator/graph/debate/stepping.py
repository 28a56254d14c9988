"""What the nodes of a debate share."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from langgraph.runtime import Runtime

from orchestrator.debate.live import latest_events
from orchestrator.debate.proceedings import Adjourned, Debate
from orchestrator.graph.context import DebateContext
from orchestrator.graph.state import DebateState
from orchestrator.panel.calls import OpenCalls
from orchestrator.schema.transcript import Round

T = TypeVar("T")


def running(state: DebateState) -> list[Debate]:
    return [debate for debate in state["debates"] if debate.is_running]


def taken(debates: list[Debate]) -> list[Debate]:
    """Empties the list. Nodes that run side by side leave their state in a cycle, which is seldom collected."""
    moved = debates.copy()
    debates.clear()
    return moved


def advance(state: DebateState, runtime: Runtime[DebateContext], step: Callable[[Debate], Debate]) -> DebateState:
    """Take one step in each debate that is running."""
    debates = taken(state["debates"])
    return {"debates": [announce(step(debate), runtime) if debate.is_running else debate for debate in debates]}


def announce(debate: Debate, runtime: Runtime[DebateContext]) -> Debate:
    listener = runtime.context.controls.listener
    for event in latest_events(debate):
        runtime.stream_writer(event)
        if listener:
            listener(event)
    return debate


def collect(
    state: DebateState, calls: OpenCalls[T], round_with: Callable[[Debate, tuple[T, ...]], Round]
) -> DebateState:
    """The debates that have ended, and those whose answers are in. One with a failed call is adjourned."""
    debates = [debate for debate in taken(state["debates"]) if not debate.is_running]
    for debate, answers in calls.collect():
        given = tuple(answer for answer in answers if not isinstance(answer, Adjourned))
        if len(given) < len(answers):
            debates.append(replace(debate, adjourned=next(str(a) for a in answers if isinstance(a, Adjourned))))
        else:
            debates.append(replace(debate, current=round_with(debate, given)))
    return {"debates": debates}
