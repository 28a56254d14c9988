"""What a command does before it reports on leaders."""

from orchestrator.cli.console import complain
from orchestrator.errors import LedgerError
from orchestrator.ledger.ledger import Ledger
from orchestrator.services.upkeep import update_track_records


def bring_up_to_date(ledger: Ledger) -> bool:
    """As `update_track_records`, but a ledger that cannot be written is still read."""
    try:
        return update_track_records(ledger)
    except LedgerError as error:
        complain("warning", f"track records, and so leaders, may be out of date: {error}")
        return True
