"""Marks the claims that rest on premises. A marker moves no status, so the topics that it queues do not return."""

from langgraph.runtime import Runtime

from orchestrator.deciding.marking import mark_again
from orchestrator.graph.context import Context
from orchestrator.graph.state import State


def mark(state: State, runtime: Runtime[Context]) -> State:
    context, ledger = runtime.context, runtime.context.ledger
    if not context.does("mark"):
        return {"queue": []}
    touched = set(ledger.topics_at(state["touched"]).values())
    again = mark_again(ledger, context.matcher, None if context.finish else touched) | ledger.open_among(touched)
    return {"touched": touched, "queue": sorted(again), "total": state["total"] + len(again)}
