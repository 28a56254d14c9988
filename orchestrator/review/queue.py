"""The review queue: one for the command, the API and the page. It only reads."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from orchestrator.errors import InputError
from orchestrator.ledger import review as stored
from orchestrator.ledger.database import chunks
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.queries import positions_by_topic, topic_records
from orchestrator.ledger.track_records import in_force
from orchestrator.review.ranking import Doubt, doubt_of, rank
from orchestrator.schema.review import ReviewQueue
from orchestrator.schema.track import TrackRecords

_TOPICS_PER_PAGE = 500


class _Ranked(NamedTuple):
    head: tuple[int, str]
    records: TrackRecords  # by which probabilities change, though no revision does
    doubts: dict[tuple[str, str], Doubt]  # by topic and revision
    queue: ReviewQueue


# An event's hash stands for the whole log up to it, so none of this can be mistaken for another ledger's.
_last: _Ranked | None = None


def review_queue(ledger: Ledger) -> ReviewQueue:
    """Most consequential first. Of a ledger that was just ranked, only the topics that changed are read again."""
    global _last
    with ledger.db.transaction():
        head, last = ledger.head(), _last
        if last and last.head == head:
            return last.queue
        _, records = in_force(ledger)
        known = last.doubts if last and last.records is records else {}
        revisions = stored.revisions_to_review(ledger)
        doubts = {key: known[key] for key in revisions.items() if key in known}
        for page in chunks((key[0] for key in revisions.items() if key not in known), _TOPICS_PER_PAGE):
            doubts |= {(doubt.topic.id, revisions[doubt.topic.id]): doubt for doubt in _read(ledger, page)}
        queue = rank(doubts.values(), stored.conclusions_by_topic(ledger))
    _last = _Ranked(head, records, doubts, queue)
    return queue


def one_group(queue: ReviewQueue, name: str) -> ReviewQueue:
    """The part of the queue that is the group with this id, or with an id that starts so."""
    groups = [group for group in queue.groups if name and group.id.startswith(name)]
    if len(groups) != 1:
        cause = "starts the id of more than one group" if groups else "is no group"
        raise InputError(f'"{name}" {cause} of the review queue, which lists those that it has now')
    return ReviewQueue(items=tuple(queue.members[groups[0].id]), groups=tuple(groups))


def _read(ledger: Ledger, ids: Sequence[str]) -> Iterator[Doubt]:
    topics, positions = topic_records(ledger, ids).values(), positions_by_topic(ledger, ids)
    return (doubt_of(topic, positions[topic.id]) for topic in topics)
