"""Gathers the experts' turns, and holds each argument against the case file, in code."""

from dataclasses import replace

from langgraph.runtime import Runtime

from orchestrator.debate.check import check_argument
from orchestrator.debate.proceedings import Debate
from orchestrator.graph.context import DebateContext
from orchestrator.graph.debate.stepping import advance, collect
from orchestrator.graph.state import DebateState
from orchestrator.schema.transcript import Round


def check(state: DebateState, runtime: Runtime[DebateContext]) -> DebateState:
    argued = collect(state, runtime.context.calls.turns, lambda _, said: Round(turns=said))
    return advance(argued, runtime, _checked)


def _checked(debate: Debate) -> Debate:
    assert debate.seating
    assert debate.current
    if not any(turn.argument.steps or turn.argument.motions for turn in debate.current.turns):
        return debate
    speakers = debate.seating.speakers
    turns = tuple(
        turn.model_copy(update={"check": check_argument(turn.argument, speakers[turn.speaker], debate)})
        for turn in debate.current.turns
    )
    return replace(debate, current=Round(turns=turns))
