"""Notes which source gives which answer on each topic of the page. Track records are learned from these polls."""

from langgraph.runtime import Runtime

from orchestrator.deciding.working_topic import CLAIMS_KEPT
from orchestrator.graph.context import Context
from orchestrator.graph.state import State


def poll(state: State, runtime: Runtime[Context]) -> State:
    polling, matched = state["polling"], state["matched"]
    assert polling
    for working in state["page"]:
        polling.take(working)
        if working.stored.state != "settled" and polling.unsettled_claims <= CLAIMS_KEPT:
            matched[working.topic.id] = working  # as many as memory allows are not matched twice
    runtime.context.controls.progress("learn", len(polling.polls) - len(polling.left), len(polling.polls))
    return {"page": [], "polling": polling, "matched": matched}
