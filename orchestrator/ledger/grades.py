"""The grades given outside debates."""

from orchestrator.ledger import log
from orchestrator.ledger.events import GradeGiven
from orchestrator.ledger.ledger import Ledger


def stored_grade(ledger: Ledger, key: str) -> GradeGiven | None:
    sql = "SELECT body FROM grades JOIN events USING (seq) WHERE id = ?"
    return next(iter(log.selected(ledger.db, GradeGiven, sql, key)), None)
