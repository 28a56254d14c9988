"""Drives the graph with no new claims, under the ledger's own settings, and with no model."""

from collections.abc import Collection

from orchestrator.graph.recall import ledger_settings
from orchestrator.record.ledger import Ledger


def resolve_again(ledger: Ledger, topics: Collection[str] = ()) -> None:
    from orchestrator.graph.assembly import Assembly, ModelChoice  # LangGraph is slow to import
    from orchestrator.graph.pipeline import run

    run(Assembly(ledger_settings(ledger), ModelChoice()).graph(ledger), (), topics=topics)
