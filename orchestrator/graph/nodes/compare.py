"""Reads the new passages, and compares the new sentences with those that they may bear on.

That can make one topic of several, so only after it is it known which topics the run has touched.
"""

from langgraph.runtime import Runtime

from orchestrator.deciding.regrouping import rejoin
from orchestrator.graph.context import Context
from orchestrator.graph.state import State
from orchestrator.intake.linking import Linked

_LEFT = "{:,} earlier claims are still waiting for the text models; `debate run` with no file finishes them"


def compare(state: State, runtime: Runtime[Context]) -> State:
    context, receipts = runtime.context, state["receipts"]
    touched = {*receipts.topics, *context.reopened, *state.get("touched", ())}
    warnings = list(state.get("warnings", receipts.warnings))
    if context.does("compare"):
        if state["verdicts_before"] is None and (waiting := context.linker.left_waiting(receipts.entries)):
            touched -= set(waiting).difference(context.reopened)
            linked = Linked(warnings=[_LEFT.format(len(waiting))] * context.finish)
        else:
            linked = context.linker.catch_up(lambda done, total: context.controls.progress("compare", done, total))
        touched |= linked.topics
        warnings += [warning for warning in linked.warnings if warning not in warnings]
        if linked.afresh or state["verdicts_before"] is not None or context.finish or context.reopened:
            touched |= rejoin(context.ledger, context.matcher)
    return {"touched": set(context.ledger.topics_at(touched).values()), "warnings": warnings}
