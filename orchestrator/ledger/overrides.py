"""The markers that people have set."""

from collections.abc import Iterable

from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.marks import Override, standing_overrides


def history(ledger: Ledger, targets: Iterable[str]) -> list[Override]:
    """Every override and undo of these claims or steps, each one's oldest first."""
    rows = ledger.db.rows_for("SELECT document FROM overrides WHERE target IN (?) ORDER BY id", targets)
    return [Override.model_validate_json(document) for (document,) in rows]


def in_force(ledger: Ledger, targets: Iterable[str]) -> dict[str, Override]:
    return standing_overrides(history(ledger, targets))
