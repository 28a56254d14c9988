"""What a form says of the page that it was on, so that a stale page decides nothing."""

from collections.abc import Sequence

from orchestrator.schema.outcome import PositionRecord, TopicRecord
from orchestrator.schema.review import ReviewItem
from orchestrator.text import digest


def topic_seen(topic: TopicRecord, positions: Sequence[PositionRecord]) -> str:
    """It changes with the topic's claims, leaders or rulings."""
    standings = sorted(f"{position.id} {len(position.claims)} {position.leading}" for position in positions)
    return digest([standings, len(topic.concerns), max(topic.interventions, default=0)])[:16]


def group_seen(members: Sequence[ReviewItem]) -> str:
    return digest([f"{item.topic} {item.claims}" for item in members])[:16]
