"""Chooses the expert who speaks for each position, and the judge."""

from dataclasses import replace

from langgraph.runtime import Runtime

from orchestrator.graph.context import DebateContext
from orchestrator.graph.debate.stepping import advance
from orchestrator.graph.state import DebateState


def convene(state: DebateState, runtime: Runtime[DebateContext]) -> DebateState:
    panel = runtime.context.panel
    return advance(state, runtime, lambda debate: replace(debate, seating=panel.convene(debate)))
