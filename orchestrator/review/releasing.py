"""Finds the positions that a release names, among those that are held as misread."""

from collections.abc import Sequence

from orchestrator.errors import CannotBeDone, UnknownId
from orchestrator.ledger import queries
from orchestrator.ledger.ledger import Ledger
from orchestrator.review.queue import review_queue
from orchestrator.schema.outcome import PositionRecord
from orchestrator.text import clip

_MISREAD = "SELECT position FROM claims WHERE topic IN (?) AND json_extract(remarks, '$.misread') IS NOT NULL"


def held_among(ledger: Ledger, ids: Sequence[str]) -> list[PositionRecord]:
    """Of a group, only what its own agent misread in its own way."""
    queue = review_queue(ledger) if any(key.startswith("g-") for key in ids) else None
    groups = {group.id: group for group in queue.groups} if queue else {}
    chosen: set[str] = set()
    for key in ids:
        if queue and (group := groups.get(key)):
            concerns = (concern for item in queue.members[key] for concern in item.concerns)
            chosen.update(
                c.position for c in concerns if c.position and (c.agent, c.cause) == (group.agent, group.cause)
            )
        else:
            chosen |= _held_in(ledger, key)
    if not chosen:
        raise CannotBeDone("nothing there is held as misread; `debate rule` lets a position in that is held as weak")
    return list(queries.position_records(ledger, sorted(chosen)).values())


def _held_in(ledger: Ledger, key: str) -> set[str]:
    places = queries.places_of(ledger, [key]) or [(t, p) for p, t in queries.position_topics(ledger, [key]).items()]
    topics = [topic for topic, _ in places] or list(ledger.revisions(ledger.topics_at([key]).values()))
    if not topics:
        raise UnknownId(f'there is no group, topic, position or claim "{clip(key, 80)}"')
    held = {position for (position,) in ledger.db.rows_for(_MISREAD, topics) if position}
    return held.intersection(position for _, position in places) if places else held
