"""Learns the track records from the polls, and queues the topics whose leaders they may change."""

from dataclasses import replace

from langgraph.runtime import Runtime

from orchestrator.deciding.learning import learn_from
from orchestrator.graph.context import Context
from orchestrator.graph.state import State


def learn(state: State, runtime: Runtime[Context]) -> State:
    context, polling = runtime.context, state["polling"]
    assert polling
    polling.polls |= context.shards.answers()
    reopened = learn_from(context.ledger, polling)
    queue = sorted(reopened.union(state["queue"])) if context.does("resolve") else []
    own, receipts = context.share_queue(queue, state["touched"]), replace(state["receipts"], claims={})
    return {"polling": None, "queue": own, "total": len(queue), "receipts": receipts}
