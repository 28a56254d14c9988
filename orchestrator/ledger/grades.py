"""The grades given outside debates."""

from orchestrator.ledger.events import GradeGiven
from orchestrator.ledger.ledger import Ledger


def stored_grade(ledger: Ledger, key: str) -> GradeGiven | None:
    rows = ledger.db.rows("SELECT body FROM grades JOIN events ON events.seq = grades.seq WHERE grades.id = ?", key)
    return next((GradeGiven.model_validate_json(body) for (body,) in rows), None)
