"""Picks the topics that this run has to resolve, and those that it has to poll for new track records."""

from langgraph.runtime import Runtime

from orchestrator.deciding.learning import is_due, is_urgent, start_polling
from orchestrator.graph.context import Context
from orchestrator.graph.state import State


def plan(state: State, runtime: Runtime[Context]) -> State:
    context = runtime.context
    queue = sorted(
        topic
        for topic, progress, panel in context.ledger.topic_states(state["touched"] if context.does("resolve") else ())
        if progress != "settled"
        or context.controls.research  # it was asked for
        or (context.panel_was_chosen and panel not in (None, context.panel.name))
    )
    if state["receipts"].is_batch and not state["receipts"].new and context.does("resolve"):
        queue = sorted({*queue, *context.ledger.left_open()})  # it may be the repeat of a run that was cut short
    polling = start_polling(context.ledger) if _should_learn(state, context) else None
    nothing_yet: State = {"page": [], "waiting": [], "debating": {}, "is_enriched": False}
    total, matched = len(queue), context.matched or {}
    if polling:
        polling.left = context.share("poll", polling.left)
    else:
        queue = context.share_queue(queue, state["touched"])
    return {"queue": queue, "total": total, "polling": polling, "matched": matched, **nothing_yet}


def _should_learn(state: State, context: Context) -> bool:
    """A batch brings the track records up to date. A single submission or correction does not wait for that."""
    is_batch = context.finish or state["receipts"].is_batch
    is_wanted = (is_batch and is_due(context.ledger)) or (bool(context.reopened) and is_urgent(context.ledger))
    return is_wanted and context.does("learn")
