"""The two kinds of database that can hold a ledger. All that differs between them is in this package."""

import os

from orchestrator.errors import LedgerError, needs_extra
from orchestrator.ledger.backends.addresses import is_postgresql, public_name
from orchestrator.ledger.backends.interface import Backend
from orchestrator.ledger.backends.sqlite import SQLite


def backend_for(location: str | os.PathLike[str], *, may_upgrade: bool = True) -> Backend:
    """Connects to nothing yet. Without `may_upgrade`, a SQLite file of an older format is left as it is."""
    name = os.fspath(location)
    if not is_postgresql(name):
        return SQLite(name, may_upgrade=may_upgrade)
    try:
        from orchestrator.ledger.backends.postgresql import PostgreSQL
    except ImportError as error:
        raise LedgerError(f"{public_name(name)}: a PostgreSQL ledger {needs_extra('postgresql')}") from error
    return PostgreSQL(name)
