"""A ledger in figures: what it holds, what waits, and what its runs cost."""

from collections import Counter, defaultdict
from typing import NamedTuple, get_args

from orchestrator.ledger.events import RunFinished
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.queries import count_withdrawn
from orchestrator.schema.calls import Usage
from orchestrator.schema.outcome import Status, TopicRecord
from orchestrator.schema.run import RunRecord


class Holdings(NamedTuple):
    claims: int
    withdrawn: int  # of the claims
    debates: int
    statuses: Counter[str]  # of the positions
    contested: list[str]  # topics, in the order of the export
    unresolved: int  # topics that have yet to take in a claim or a change of settings


def holdings(ledger: Ledger) -> Holdings:
    [(claims, debates, unresolved)] = ledger.db.rows(
        """SELECT (SELECT count(*) FROM claims), (SELECT count(*) FROM debates),
        (SELECT count(*) FROM topics WHERE state IN ('open', 'stale'))"""
    )
    statuses = get_args(Status)
    # One pass over the index, where GROUP BY would sort it.
    columns = ", ".join(["count(*) FILTER (WHERE status = ?)"] * len(statuses))
    [counts] = ledger.db.rows(f"SELECT {columns} FROM positions", *statuses)
    rows = ledger.db.rows("SELECT topic FROM positions WHERE status = 'contested' ORDER BY subject, wording, id")
    contested = list(dict.fromkeys(topic for (topic,) in rows))
    by_status = Counter(dict(zip(statuses, counts, strict=True)))
    return Holdings(claims, count_withdrawn(ledger), debates, by_status, contested, unresolved)


def count_claims(ledger: Ledger) -> int:
    return int(ledger.db.rows("SELECT count(*) FROM claims")[0][0])


def has_positions(ledger: Ledger) -> bool:
    return bool(ledger.db.rows("SELECT 1 FROM positions LIMIT 1"))


def pending_by_reason(ledger: Ledger) -> dict[str, list[TopicRecord]]:
    """The topics whose debates are unfinished. The commonest reason is first."""
    found = defaultdict(list)
    for (document,) in ledger.db.stream("SELECT document FROM topics WHERE state = 'pending'"):
        topic = TopicRecord.model_validate_json(document)
        found[topic.pending or ""].append(topic)
    return dict(sorted(found.items(), key=lambda item: -len(item[1])))


def recent_runs(ledger: Ledger, limit: int) -> list[tuple[str, RunRecord]]:
    """Each with the time at which it ended, latest first."""
    rows = ledger.db.rows("SELECT at, body FROM runs JOIN events ON seq = runs.id ORDER BY runs.id DESC LIMIT ?", limit)
    return [(at, RunFinished.model_validate_json(body).run) for at, body in ledger.db.unpacked(rows)]


def spending(ledger: Ledger) -> dict[str, Usage]:
    """Every call that was ever made, by model."""
    rows = ledger.db.rows(f"SELECT id, {', '.join(Usage.model_fields)} FROM spending ORDER BY id")
    return {model: Usage(**dict(zip(Usage.model_fields, counts, strict=True))) for model, *counts in rows}
