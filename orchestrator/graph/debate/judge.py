"""Asks the judge to rule on the motions that passed the check, and to grade each side."""

from functools import partial

from langgraph.runtime import Runtime

from orchestrator.debate.proceedings import Debate
from orchestrator.debate.rulings import dockets
from orchestrator.graph.context import DebateContext
from orchestrator.graph.debate.stepping import collect, running
from orchestrator.graph.state import DebateState
from orchestrator.schema.transcript import Hearing, Round


def judge(state: DebateState, runtime: Runtime[DebateContext]) -> DebateState:
    panel, hearings = runtime.context.panel, runtime.context.calls.hearings
    for debate in running(state):
        hearings.ask(debate, {order: partial(panel.judge, docket) for order, docket in enumerate(dockets(debate))})
    return collect(state, hearings, _heard)


def _heard(debate: Debate, hearings: tuple[Hearing, ...]) -> Round:
    assert debate.current
    return Round(turns=debate.current.turns, hearings=hearings)
