"""Waits for a model to answer, when a run has nothing else to do."""

from langgraph.runtime import Runtime

from orchestrator.graph.context import Context
from orchestrator.graph.state import State


def wait(state: State, runtime: Runtime[Context]) -> State:
    runtime.context.calls.wait()
    return {}
