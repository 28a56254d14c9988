"""Works out what stands and what leads, on the topics that need no debate and those whose debate has ended."""

from langgraph.runtime import Runtime

from orchestrator.deciding.conclusion import Conclusion
from orchestrator.deciding.recording import Resolved
from orchestrator.graph.context import Context
from orchestrator.graph.debate.stepping import taken
from orchestrator.graph.state import State


def resolve(state: State, runtime: Runtime[Context]) -> State:
    context = runtime.context
    ready, debating = list(state["ready"]), dict(state["debating"])
    for debate in taken(state["debates"]):
        ready.append(working := debating.pop(debate.id))
        working.take_outcome_of(debate)
    conclusions = (Conclusion(working, context.matcher, context.settings) for working in ready)
    resolved = [Resolved(found.working, found.event(), list(found.notation_log())) for found in conclusions]
    return {"ready": [], "debates": [], "debating": debating, "resolved": resolved}
