"""Searches the library for and against the positions in dispute.

What it finds enters as claims, so a topic that gets any goes back to be matched and scored with them.
"""

from langgraph.runtime import Runtime

from orchestrator.errors import ModelsUnavailable
from orchestrator.graph.context import Context
from orchestrator.graph.state import State
from orchestrator.intake.linking import without_models
from orchestrator.ledger import library


def research(state: State, runtime: Runtime[Context]) -> State:
    context, page = runtime.context, state["page"]
    if not library.has_documents(context.ledger):
        return {}
    try:
        entered = context.researcher.look_up(page, context.controls.research)
    except ModelsUnavailable as error:
        context.researcher.put_off(page, context.controls.research)
        return {"warnings": list(dict.fromkeys([*state["warnings"], without_models(error)]))}
    return {
        "page": [working for working in page if working.topic.id not in entered],
        "queue": [*entered, *state["queue"]],
        "findings": state["findings"] + sum(entered.values()),
        "is_enriched": state["is_enriched"] or bool(entered),
    }
