"""What the review queue asks of a ledger."""

from collections import defaultdict
from collections.abc import Iterable

from orchestrator.record.ledger import Ledger
from orchestrator.schema.outcome import PositionRecord


def revisions_to_review(ledger: Ledger) -> dict[str, str]:
    """The topics with a concern, each with the hash of the event that last changed it."""
    sql = """SELECT id, hash FROM topics CROSS JOIN events ON events.seq = topics.revision
        WHERE document NOT LIKE '%"concerns":[]%'"""
    return dict(ledger.db.rows(sql))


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


def positions_named(ledger: Ledger, ids: Iterable[str]) -> dict[str, PositionRecord]:
    rows = ledger.db.rows_for("SELECT id, document FROM positions WHERE id IN (?)", ids)
    return {position: PositionRecord.model_validate_json(document) for position, document in rows}
