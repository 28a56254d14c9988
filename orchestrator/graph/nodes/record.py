"""Writes what was resolved to the ledger, and any translated notation to the profile's log.

A topic that another writer has changed meanwhile is queued again.
"""

from langgraph.runtime import Runtime

from orchestrator.deciding.recording import write_resolved
from orchestrator.errors import SettingsError
from orchestrator.graph.context import Context
from orchestrator.graph.state import State
from orchestrator.settings.notation import log_conflicts


def record(state: State, runtime: Runtime[Context]) -> State:
    context, resolved, warnings = runtime.context, state["resolved"], state["warnings"]
    if (profile := context.settings.notation_file) and not context.controls.trial:
        try:
            log_conflicts(profile, (entry for topic in resolved for entry in topic.notation_log))
        except SettingsError as error:  # no reason to leave claims undecided
            warnings = list(dict.fromkeys([*warnings, str(error)]))

    held, overtaken = write_resolved(context.ledger, resolved, context.adoption.require)
    if not (queue := state["queue"] + overtaken or context.shards.take()):
        held += sum(context.shards.answers().values())
    left = len(queue) + len(state["waiting"]) + len(state["debating"]) + context.shards.left
    context.controls.progress("resolve", state["total"] - left, state["total"])
    return {"resolved": [], "queue": queue, "held": state["held"] + held, "warnings": warnings}
