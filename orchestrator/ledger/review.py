"""What the review queue asks of a ledger."""

from orchestrator.ledger.ledger import Ledger


def revisions_to_review(ledger: Ledger) -> dict[str, str]:
    """The topics with a concern, each with the hash of the event that last changed it."""
    sql = """SELECT id, hash FROM topics CROSS JOIN events
        WHERE events.seq = topics.revision AND json_extract(document, '$.concerns[0].kind') IS NOT NULL"""
    return {topic: link.hex() for topic, link in ledger.db.rows(sql)}


def conclusions_by_topic(ledger: Ledger) -> dict[str, int]:
    """How many claims elsewhere have a premise in each topic."""
    sql = """SELECT given.topic, COUNT(DISTINCT premises.claim) FROM premises
        CROSS JOIN claims AS given CROSS JOIN claims AS drawn
        WHERE given.id = premises.premise AND drawn.id = premises.claim
        AND drawn.topic != given.topic AND given.position IS NOT NULL AND drawn.position IS NOT NULL
        GROUP BY given.topic"""
    return dict(ledger.db.rows(sql))
