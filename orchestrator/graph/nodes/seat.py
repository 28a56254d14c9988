"""Seats the close calls of the page for debate, and begins as many debates as the panel has room for."""

from langgraph.runtime import Runtime

from orchestrator.debate.seating import to_be_seated
from orchestrator.deciding.working_topic import WAITS_FOR_MODELS, WorkingTopic
from orchestrator.graph.context import Context
from orchestrator.graph.state import State
from orchestrator.schema.transcript import BUILT_IN


def seat(state: State, runtime: Runtime[Context]) -> State:
    context, page = runtime.context, state["page"]
    earlier = context.ledger.debates_by_case(working.topic.id for working in page)
    for working in page:
        if seated := to_be_seated(working.admitted, working.scores, context.settings.rubric):
            context.planner.prepare(working, seated, earlier, is_asked=_is_asked(working, state, context))
            if working.to_hold and working.is_unresearched:
                working.defer(WAITS_FOR_MODELS)
            elif working.to_hold and (reason := context.controls.defer) and context.panel.name != BUILT_IN:
                working.defer(reason)

    waiting = state["waiting"] + [working for working in page if working.to_hold and context.does("debate")]
    room = max(0, context.panel.batch_size() - len(state["debating"])) if waiting else 0
    starting = [(working, working.to_hold) for working in waiting[:room] if working.to_hold]
    return {
        "page": [],
        "waiting": waiting[room:],
        "debating": state["debating"] | {debate.id: working for working, debate in starting},
        "debates": [debate for _, debate in starting],
        "ready": [working for working in page if not working.to_hold],
    }


def _is_asked(working: WorkingTopic, state: State, context: Context) -> bool:
    """Whether this run was given the topic to decide. A person's act on it is no reason to pay for a debate again."""
    topic, before = working.topic.id, working.stored.record
    is_only_reopened = topic in context.reopened and topic not in state["receipts"].topics
    return topic in state["touched"] and (not is_only_reopened or bool(before and before.pending))
