"""What the review queue asks of a ledger."""

from collections import defaultdict
from collections.abc import Iterable

from orchestrator.record.ledger import Ledger
from orchestrator.schema.outcome import PositionRecord


def revisions_to_review(ledger: Ledger) -> dict[str, int]:
    return dict(ledger.db.rows("""SELECT id, revision FROM topics WHERE document NOT LIKE '%"concerns":[]%'"""))


def positions_by_topic(ledger: Ledger, topics: Iterable[str]) -> dict[str, list[PositionRecord]]:
    """Leaders first, then by score."""
    found = defaultdict(list)
    sql = "SELECT topic, document FROM positions WHERE topic IN (?) ORDER BY is_leading DESC, score DESC, wording, id"
    for topic, document in ledger.db.rows_for(sql, topics):
        found[topic].append(PositionRecord.model_validate_json(document))
    return found


def conclusions_by_topic(ledger: Ledger) -> dict[str, int]:
    """How many claims elsewhere have a premise in each topic."""
    sql = """SELECT given.topic, COUNT(DISTINCT premises.claim) FROM premises
        CROSS JOIN claims AS given ON given.id = premises.premise
        CROSS JOIN claims AS drawn ON drawn.id = premises.claim
        WHERE drawn.topic != given.topic AND given.position IS NOT NULL AND drawn.position IS NOT NULL
        GROUP BY given.topic"""
    return dict(ledger.db.rows(sql))


def descends_from(ledger: Ledger, head: tuple[int, str]) -> bool:
    """Whether the log has this event, and so all that came before it."""
    return bool(ledger.db.rows("SELECT 1 FROM events WHERE seq = ? AND hash = ?", *head))


def positions_named(ledger: Ledger, ids: Iterable[str]) -> dict[str, PositionRecord]:
    rows = ledger.db.rows_for("SELECT id, document FROM positions WHERE id IN (?)", ids)
    return {position: PositionRecord.model_validate_json(document) for position, document in rows}


def has_claims(ledger: Ledger) -> bool:
    return bool(ledger.db.rows("SELECT 1 FROM claims LIMIT 1"))
