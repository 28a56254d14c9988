"""What a route does before it reports on leaders."""

import logging
import threading

from orchestrator.errors import LedgerError
from orchestrator.graph.upkeep import update_track_records
from orchestrator.web.site import Site

_log = logging.getLogger(__name__)
_learning = threading.Lock()  # so that readers who come together learn the track records once


def bring_up_to_date(site: Site) -> None:
    try:
        with _learning:
            update_track_records(site.engine.ledger)
    except LedgerError as error:  # a ledger that cannot be written is still read
        _log.warning("track records, and so leaders, may be out of date: %s", error)
