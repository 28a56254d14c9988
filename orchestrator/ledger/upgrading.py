"""What is left of a migration once its tables are made: packing what the old ones hold, and making the views again.

It is part of the migration's one transaction, so a ledger is either upgraded whole or left as it was. The text of each
event stays the same, and with it every hash.
"""

from contextlib import suppress

from orchestrator.ledger.database import Database, chunks
from orchestrator.ledger.migrations import REPACKED
from orchestrator.ledger.views import rebuild_views

_ROWS_AT_ONCE = 500


def carry_over(db: Database) -> None:
    events = "SELECT seq, type, version, at, hash, body, chain, follows FROM former_events ORDER BY seq"
    for page in chunks(db.stream(events), _ROWS_AT_ONCE):
        packed = db.packer.pack([(row[1], row[5].encode()) for row in page])
        db.packer.store_shared(packed)
        both = zip(page, packed, strict=True)
        db.insert("events", [(*row[:4], _as_bytes(row[4]), each.body, *row[6:]) for row, each in both])
    for cache in ("polls", "dossiers"):
        rows = db.stream(f"SELECT id, document FROM former_{cache}")
        db.insert_packed(cache, ((key, text.encode()) for key, text in rows))
    rebuild_views(db)
    for table in REPACKED:
        db.write(f"DROP TABLE former_{table}")


def _as_bytes(digits: str) -> bytes:
    """One that was edited into something else is still for `verify` to find."""
    with suppress(ValueError):
        if len(found := bytes.fromhex(digits)) == 32:
            return found
    return bytes(32)
