"""Where a debate has got to. Only a finished one has a row of its own; the others are known by their topics."""

from typing import Literal

from pydantic import Field

from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.queries import topic_records
from orchestrator.schema.base import Frozen


class Pending(Frozen):
    """A debate that is not finished."""

    status: Literal["pending"] = "pending"
    debate: str
    topic: str
    reason: str = Field(description="Why it is not finished.")


class Lapsed(Frozen):
    """A debate that was pending when its case file changed."""

    status: Literal["lapsed"] = "lapsed"
    debate: str
    topic: str
    successor: str | None = Field(description="The debate that took its place; null if none is needed any more.")
    detail: str = Field(description="What happened, and what to do.")


def debated(ledger: Ledger, debate: str) -> str | None:
    """The topic on which it was held, as that was known at the time. None unless it is finished."""
    return next((topic for (topic,) in ledger.db.rows("SELECT topic FROM debates WHERE id = ?", debate)), None)


def unfinished(ledger: Ledger, debate: str, topic: str | None = None) -> Pending | Lapsed | None:
    """For a debate that is not stored; None if it is unknown."""
    topic = topic or _find_topic(ledger, debate)
    if topic is None:
        return None
    topic = ledger.topics_at([topic])[topic]
    record = topic_records(ledger, [topic]).get(topic)
    if record and record.debate == debate and record.pending:
        return Pending(debate=debate, topic=topic, reason=record.pending)
    successor = record.debate if record else None
    sequel = f"{successor} took its place: follow that" if successor else "no debate is needed now: look at its topic"
    detail = f"the case file changed before the debate was finished, and {sequel}, or ask for the claim again"
    return Lapsed(debate=debate, topic=topic, successor=successor, detail=detail)


def _find_topic(ledger: Ledger, debate: str) -> str | None:
    sql = "SELECT topic FROM resolutions WHERE debate = ? ORDER BY id DESC LIMIT 1"
    return next((topic for (topic,) in ledger.db.rows(sql, debate)), None)
