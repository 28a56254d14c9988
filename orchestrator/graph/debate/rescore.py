"""Scores the positions again with the motions that were upheld, and tells whether there is another round."""

from langgraph.runtime import Runtime

from orchestrator.debate import rulings
from orchestrator.graph.context import DebateContext
from orchestrator.graph.debate.stepping import advance
from orchestrator.graph.state import DebateState


def rescore(state: DebateState, runtime: Runtime[DebateContext]) -> DebateState:
    return advance(state, runtime, rulings.rescore)
