"""Notes which source gives which answer on each topic of the page. Track records are learned from these polls."""

from langgraph.runtime import Runtime

from orchestrator.graph.context import Context
from orchestrator.graph.state import State


def poll(state: State, runtime: Runtime[Context]) -> State:
    polling, matched, shards = state["polling"], state["matched"], runtime.context.shards
    assert polling
    for working in state["page"]:
        polling.take(working, matched)
    polling.left = polling.left or shards.take()
    total = len(polling.polls)
    runtime.context.controls.progress("learn", total - len(polling.left) - shards.left, total)
    return {"page": [], "polling": polling, "matched": matched}
