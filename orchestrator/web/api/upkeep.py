"""What a route does before it reports on leaders. On a large ledger that takes minutes, so the wait is bounded."""

import logging
import threading
import time
from weakref import WeakKeyDictionary

from fastapi import Response

from orchestrator.errors import OrchestratorError
from orchestrator.ledger.ledger import Ledger
from orchestrator.services.upkeep import update_track_records
from orchestrator.web.api.openapi import Responses

PATIENCE_SECONDS = 20

_HEADER = "Track-Records"
_MEANING = "`stale` if they are not up to date yet, so that `leading` may change. The learning goes on."
MAY_BE_STALE: Responses = {200: {"headers": {_HEADER: {"description": _MEANING, "schema": {"type": "string"}}}}}

_log = logging.getLogger(__name__)


class _Learning:
    """Readers who come together share one, and its deadline."""

    def __init__(self, ledger: Ledger) -> None:
        self.started, self.ended, self._succeeded = time.monotonic(), threading.Event(), False
        threading.Thread(target=self._learn, args=(ledger,), daemon=True).start()  # it is safe to cut short

    def wait(self) -> bool:
        return self.ended.wait(self.started + PATIENCE_SECONDS - time.monotonic()) and self._succeeded

    def _learn(self, ledger: Ledger) -> None:
        try:
            self._succeeded = update_track_records(ledger)
        except OrchestratorError as error:  # a ledger that cannot be written is still read
            _log.warning("track records, and so leaders, may be out of date: %s", error)
        finally:
            self.ended.set()


_lock = threading.Lock()
_latest: WeakKeyDictionary[Ledger, _Learning] = WeakKeyDictionary()


def bring_up_to_date(ledger: Ledger, response: Response) -> None:
    asked = time.monotonic()
    while (learning := _under_way(ledger)).wait():
        if learning.started >= asked:  # an earlier one may have missed the caller's last claim
            return
    response.headers[_HEADER] = "stale"


def _under_way(ledger: Ledger) -> _Learning:
    with _lock:
        if ledger not in _latest or _latest[ledger].ended.is_set():
            _latest[ledger] = _Learning(ledger)
        return _latest[ledger]
