"""Finds which names are of one entity, which can make one topic of several, or several of one."""

from contextlib import nullcontext

from langgraph.runtime import Runtime

from orchestrator.deciding.identifying import identify_all, identify_one, is_due, is_urgent
from orchestrator.graph.context import Context
from orchestrator.graph.state import State


def identify(state: State, runtime: Runtime[Context]) -> State:
    """A batch ends with the entities up to date. A single submission only looks up those that are known."""
    context, receipts, touched = runtime.context, state["receipts"], set(state["touched"])
    ledger, matcher = context.ledger, context.matcher
    if not context.does("compare"):
        return {}
    is_batch = context.finish or receipts.is_batch or state["verdicts_before"] is not None
    if is_due(ledger) if is_batch else is_urgent(ledger):
        touched |= identify_all(ledger, matcher, receipts.claims, context.adoption.require)
    else:
        with ledger.db.transaction(write=True) if len(receipts.claims) > 1 else nullcontext():  # one commit for a group
            for claim in receipts.claims.values():
                touched |= identify_one(ledger, matcher, claim)
    return {"touched": set(ledger.topics_at(touched).values())}
