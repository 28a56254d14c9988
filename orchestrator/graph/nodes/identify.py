"""Finds which names are of one entity, which can make one topic of several, or several of one."""

from collections.abc import Mapping
from contextlib import nullcontext
from functools import partial

from langgraph.runtime import Runtime

from orchestrator.deciding.dossiers import take_dossiers
from orchestrator.deciding.identifying import identify_all, identify_one, is_due, is_urgent
from orchestrator.graph.context import Context
from orchestrator.graph.state import State
from orchestrator.schema.claim import Claim
from orchestrator.schema.identity import Dossier


def identify(state: State, runtime: Runtime[Context]) -> State:
    """A batch ends with the entities up to date. A single submission only looks up those that are known."""
    context, receipts, touched = runtime.context, state["receipts"], set(state["touched"])
    ledger, matcher = context.ledger, context.matcher
    if not context.does("compare"):
        return {}
    is_batch = context.finish or receipts.is_batch or state["verdicts_before"] is not None
    if is_due(ledger) if is_batch else is_urgent(ledger):
        touched |= identify_all(ledger, matcher, partial(_dossiers, context, receipts.claims), context.adoption.require)
    else:
        with ledger.db.transaction(write=True) if len(receipts.claims) > 1 else nullcontext():  # one commit for a group
            for claim in receipts.claims.values():
                touched |= identify_one(ledger, matcher, claim)
    return {"touched": set(ledger.topics_at(touched).values())}


def _dossiers(context: Context, at_hand: Mapping[str, Claim], topics: list[str]) -> dict[str, Dossier | None]:
    taken: dict[str, Dossier | None] = {}
    own = context.share("identify", topics)
    while own:
        taken |= take_dossiers(context.ledger, context.matcher, own, at_hand)
        own = context.shards.take()
    return taken | context.shards.answers()
