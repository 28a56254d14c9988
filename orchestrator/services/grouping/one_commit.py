"""A run commits three or four times, and waits for the disk each time. For a group of quick claims, once will do."""

from collections.abc import Callable
from contextlib import suppress

from orchestrator.errors import LedgerError
from orchestrator.graph.bound import Run
from orchestrator.graph.context import Context
from orchestrator.graph.controls import Controls
from orchestrator.ledger.index import Index

RunClaims = Callable[[list[object], Controls], Run]

_MOST_REOPENED = 100  # topics besides the claims' own, such as those that rest on them


class _TakesLong(Exception):
    """Every other writer is waiting, so the transaction is given up."""


def run_in_one_commit(context: Context, run: RunClaims, claims: list[object]) -> Run | None:
    """None, with nothing stored, if that would keep other writers out for long. PostgreSQL's need never be."""

    def give_up_if_long(_stage: str, _done: int, total: int | None) -> None:
        if total and total > len(claims) + _MOST_REOPENED:
            raise _TakesLong

    ledger = context.ledger
    if not ledger.db.path:
        return None
    with suppress(_TakesLong), ledger.db.transaction(write=True):
        may_use_models = context.settings.text_models and Index(ledger).is_needed()  # for the claims of others
        if not may_use_models and _has_its_settings(context):
            return run(claims, Controls(give_up_if_long, is_group=True))
    return None


def _has_its_settings(context: Context) -> bool:
    """New ones would have the whole ledger resolved again."""
    with suppress(LedgerError):
        context.adoption.require()
        return True
    return False
