"""Reads the result of each claim back from the ledger, in the order in which the claims were given."""

from langgraph.runtime import Runtime

from orchestrator.deciding.results import advise, each_result
from orchestrator.deciding.tally import RunTally
from orchestrator.graph.context import Context
from orchestrator.graph.state import State
from orchestrator.intake.verdicts import changed_since
from orchestrator.models.chat.tracing import MOST_TRACED
from orchestrator.schema.result import Result
from orchestrator.text import count

_RESOLVED_AGAIN = "the settings or the release differ from the last run's, so the whole ledger was resolved again"


def report(state: State, runtime: Runtime[Context]) -> State:
    context, ledger, controls = runtime.context, runtime.context.ledger, runtime.context.controls
    entries, before, tally = state["receipts"].entries, state["verdicts_before"], RunTally()
    kept: list[Result] = []
    taken = entries[:MOST_TRACED] if controls.only_count else entries
    is_advised, is_streamed = controls.advise and not controls.only_count, controls.receive is not None
    with ledger.db.transaction():
        stored = (entry for entry in entries if isinstance(entry, str)) if is_advised else ()
        advice = advise(ledger, stored, context.matcher, context.settings.rubric, at_once=is_streamed)
        for result in each_result(ledger, taken, advice):
            tally.add(result)
            if not controls.only_count:
                (controls.receive or kept.append)(result)
            if tally.rows <= MOST_TRACED:
                context.traced_results.append(result)
        tally.add_unread(ledger, entries[len(taken) :])
        changed = changed_since(before, ledger) if before else []
    warnings = state["warnings"]
    if before:
        warnings = [f"{_RESOLVED_AGAIN}: {count(len(changed), 'verdict')} changed", *warnings]
    return {"results": kept, "tally": tally, "changed_verdicts": changed, "warnings": warnings}
