"""Brings a server's track records up to date while nobody is writing, since single submissions do not."""

import logging
import threading
import time

from orchestrator.deciding.learning import is_due
from orchestrator.errors import OrchestratorError
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.tallies import count_claims
from orchestrator.services.upkeep import update_track_records

_QUIET_SECONDS = 5
_MOST_CLAIMS = 50_000  # past this it takes minutes, and would slow the pages for as long
_REST = 10  # times as long as the learning took, so that a trickle of claims does not keep a core busy

_log = logging.getLogger(__name__)


def relearn_when_quiet(ledger: Ledger, stop: threading.Event) -> None:
    head, pause, complaint = None, 0.0, ""
    while not stop.wait(pause):
        started = time.monotonic()
        try:
            before, head = head, ledger.head()
            if head == before and is_due(ledger) and count_claims(ledger) <= _MOST_CLAIMS:
                update_track_records(ledger)
        except OrchestratorError as error:
            if not stop.is_set() and complaint != (complaint := str(error)):
                _log.warning("track records, and so leaders, may be out of date: %s", error)
        pause = max(_QUIET_SECONDS, _REST * (time.monotonic() - started))
