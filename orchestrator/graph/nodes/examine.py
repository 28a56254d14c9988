"""Runs the experts' checks, which hold each position of the page against what is undisputed on other topics."""

from langgraph.runtime import Runtime

from orchestrator.graph.context import Context
from orchestrator.graph.state import State


def examine(state: State, runtime: Runtime[Context]) -> State:
    runtime.context.examiner.examine(state["page"])
    return {"page": state["page"]}
