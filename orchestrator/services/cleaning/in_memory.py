"""Decides a graph that a program holds, and gives it back."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any

from orchestrator.errors import ClaimError
from orchestrator.read.graphs.edges import claims_of
from orchestrator.read.origin import Origin
from orchestrator.read.validation import take
from orchestrator.schema.patch import Patch
from orchestrator.services.cleaning.live_graphs import Cleaned, live_graph
from orchestrator.services.cleaning.patch import patch_of
from orchestrator.services.cleaning.stored_edges import stored_edges
from orchestrator.services.engine import Engine
from orchestrator.services.upkeep import update_track_records


def clean(
    engine: Engine, graph: Any, agent: str | None, origin: Iterable[Origin], warn: Callable[[str], None]
) -> Cleaned:
    live = live_graph(graph)
    edges = [edge._replace(agent=edge.agent or agent) for edge in live.edges()]
    claims = list(claims_of(edges))
    names = [f'the edge from "{edge.source.id}" to "{edge.target.id}"' for edge in edges]
    for name, claim in zip(names, claims, strict=True):  # before any is stored
        try:
            take(claim)
        except ClaimError as error:
            raise ClaimError(f"{name}: {error}") from None
    done = engine.run(chain(origin, claims))
    for warning in done.warnings:
        warn(warning)
    for name, result in zip(names, done.results, strict=True):
        if result.decision in ("invalid", "skipped"):
            raise ClaimError(f"{name}: {result.reason}")
    stored = [result.claim or "" for result in done.results]
    patch = ledger_patch(engine, set(stored))
    changes = {change.claim: change for change in patch.edges}
    merged = {merge.id: merge.into for merge in patch.nodes if merge.action == "merge"}
    return Cleaned(live.patched([changes[claim] for claim in stored], merged), patch)


def ledger_patch(engine: Engine, only: set[str] | None = None) -> Patch:
    update_track_records(engine.ledger)
    with engine.reading() as ledger:
        return patch_of(ledger, stored_edges(ledger, only))
