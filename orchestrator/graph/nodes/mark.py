"""Follows what was resolved to the topics that rest on it: by a premise, or by the grounds of a check.

Neither a marker nor a check changes what another check is told, so the topics that it queues do not return.
"""

from langgraph.runtime import Runtime

from orchestrator.deciding.marking import mark_again
from orchestrator.graph.context import Context
from orchestrator.graph.state import State


def mark(state: State, runtime: Runtime[Context]) -> State:
    context, ledger = runtime.context, runtime.context.ledger
    if not context.does("mark"):
        return {"queue": []}
    touched = set(ledger.topics_at(state["touched"]).values())
    scope = None if context.finish else touched
    outdated = context.examiner.outdated(scope) - state["examined_again"]
    again = outdated | mark_again(ledger, context.matcher, scope and scope | state["examined_again"])
    again |= ledger.open_among(touched | state["examined_again"])
    return {
        "touched": touched,
        "examined_again": state["examined_again"] | outdated,
        "queue": sorted(again),
        "total": state["total"] + len(again),
    }
