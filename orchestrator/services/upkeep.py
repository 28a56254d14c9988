"""Work on a ledger that brings no new claims. It is done under the ledger's own settings, and with no model."""

import threading
from collections.abc import Collection
from weakref import WeakKeyDictionary

from orchestrator.deciding import identifying
from orchestrator.deciding.learning import is_due, learn_again
from orchestrator.ledger.kept_settings import is_matched_as_today, ledger_matcher, ledger_settings
from orchestrator.ledger.ledger import Ledger

_LEARNING: WeakKeyDictionary[Ledger, threading.Lock] = WeakKeyDictionary()


def update_track_records(ledger: Ledger) -> bool:
    """And the entities first. False for a ledger that an earlier release matched: reading it leaves it as it is."""
    with _LEARNING.setdefault(ledger, threading.Lock()):  # the threads of a server then learn once, and not each
        if is_due(ledger) or identifying.is_due(ledger):
            if not is_matched_as_today(ledger):
                return False
            matcher = ledger_matcher(ledger)
            reopened = identifying.identify_all(ledger, matcher) if identifying.is_due(ledger) else set()
            if reopened := reopened | learn_again(ledger, matcher):
                resolve_again(ledger, reopened)
    return True


def resolve_again(ledger: Ledger, topics: Collection[str]) -> None:
    from orchestrator.services.setup import ModelChoice, Setup  # LangGraph is slow to import

    Setup(ledger_settings(ledger), ModelChoice()).graph(ledger).run(reopened=topics)
