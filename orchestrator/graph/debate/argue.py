"""Asks every speaker for this round's argument. None of them sees another's until the round is over."""

from functools import partial

from langgraph.runtime import Runtime

from orchestrator.graph.context import DebateContext
from orchestrator.graph.debate.stepping import collect, running
from orchestrator.graph.state import DebateState
from orchestrator.schema.transcript import Round


def argue(state: DebateState, runtime: Runtime[DebateContext]) -> DebateState:
    panel, turns = runtime.context.panel, runtime.context.calls.turns
    for debate in running(state):
        assert debate.seating
        turns.ask(debate, [partial(panel.argue, debate, speaker) for speaker in range(len(debate.seating.speakers))])
    return collect(state, turns, lambda _, said: Round(turns=said))
