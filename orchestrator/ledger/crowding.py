"""How many claims a topic has."""

from collections.abc import Iterable

from orchestrator.ledger.ledger import Ledger


def topic_sizes(ledger: Ledger, topics: Iterable[str]) -> dict[str, int]:
    return dict(ledger.db.rows_for("SELECT topic, count(*) FROM claims WHERE topic IN (?) GROUP BY topic", topics))
