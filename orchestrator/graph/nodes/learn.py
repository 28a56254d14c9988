"""Learns the track records from the polls, and queues the topics whose leaders they may change."""

from dataclasses import replace

from langgraph.runtime import Runtime

from orchestrator.deciding.learning import learn_from
from orchestrator.graph.context import Context
from orchestrator.graph.state import State


def learn(state: State, runtime: Runtime[Context]) -> State:
    assert state["polling"]
    reopened = learn_from(runtime.context.ledger, state["polling"])
    queue = sorted(reopened.union(state["queue"])) if runtime.context.does("resolve") else []
    return {"polling": None, "queue": queue, "total": len(queue), "receipts": replace(state["receipts"], claims={})}
