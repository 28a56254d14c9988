"""What a form says of the group that it was drawn for, whose members can change with nothing done to any of them."""

from collections.abc import Sequence

from orchestrator.schema.review import ReviewItem
from orchestrator.text import digest


def group_seen(members: Sequence[ReviewItem]) -> str:
    return digest(sorted(item.topic for item in members))[:16]
