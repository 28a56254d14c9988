"""Takes the run's settings and claims into the ledger: all before any is resolved, so a topic is debated once."""

from collections.abc import Iterable, Mapping
from itertools import chain

from langgraph.runtime import Runtime

from orchestrator.graph.context import Context
from orchestrator.graph.shards.sharing import MANY_ROWS
from orchestrator.graph.state import State
from orchestrator.intake.admission import Admission, Receipts
from orchestrator.schema.claim import Claim


def read(state: State, runtime: Runtime[Context]) -> State:
    context, controls = runtime.context, runtime.context.controls
    if context.does("read") and not controls.defer:
        context.panel.begin()
    verdicts_before = context.adoption.adopt() if context.does("read") else None

    receipts = Receipts(topics=set(controls.part.topics), is_group=controls.is_group)

    def note_progress(rows: int) -> None:
        controls.progress("read", rows, None)
        if rows >= MANY_ROWS:  # so that they are ready by the time that all is read
            context.shards.start()

    Admission(context.ledger, context.matcher, context.adoption.require).admit(
        chain(as_several(state.get("claims")), context.rows),
        receipts,
        note_progress,
    )
    if verdicts_before is not None or (context.finish and (context.does("read") or context.does("compare"))):
        receipts.topics.update(context.ledger.unfinished_topics())
    controls.part.hand_over(receipts)
    nothing_yet: State = {"held": 0, "findings": 0, "examined_again": set()}
    return {"claims": None, "receipts": receipts, "verdicts_before": verdicts_before, **nothing_yet}


def as_several(claims: Iterable[object] | None) -> Iterable[object]:
    """A user's state may hold one claim where there could be a list, or None."""
    return [] if claims is None else one_or_several(claims)


def one_or_several(claims: Iterable[object]) -> Iterable[object]:
    return [claims] if isinstance(claims, Claim | Mapping | str) else claims
