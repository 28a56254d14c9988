"""Brings the track records up to date, and finds the topics whose leaders that may change."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from orchestrator.deciding.working_topic import CLAIMS_KEPT, TOPICS_PER_PAGE, WorkingTopic
from orchestrator.ledger import track_records
from orchestrator.ledger.acts import BLANKET
from orchestrator.ledger.database import chunks
from orchestrator.ledger.events import TrackRecordsLearned
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.queries import topic_records
from orchestrator.match.matcher import Matcher
from orchestrator.schema.claim import Claim
from orchestrator.schema.track import Poll, TrackRecords
from orchestrator.trust.learning import learn
from orchestrator.trust.polls import poll_of
from orchestrator.trust.weights import verdicts


@dataclass
class Learning:
    reopened: set[str] = field(default_factory=set)
    matched: dict[str, WorkingTopic] = field(default_factory=dict)  # as many as memory allows, not to be matched twice


def is_due(ledger: Ledger) -> bool:
    return track_records.last_evidence(ledger) > ledger.bookmark("polls")


def is_urgent(ledger: Ledger) -> bool:
    """Whether a whole agent or source has gone or come back, which is as much of a change as a batch."""
    return track_records.last_act(ledger, BLANKET) > ledger.bookmark("polls")


def learn_again(
    ledger: Ledger, matcher: Matcher, progress: Callable[[int, int], None], at_hand: Mapping[str, Claim] | None = None
) -> Learning:
    reach = ledger.watermark()
    with ledger.db.transaction():
        changed = track_records.topics_changed(ledger, ledger.bookmark("polls"))
    learning, room = Learning(), CLAIMS_KEPT
    taken: dict[str, Poll | None] = dict.fromkeys(changed)
    for number, page in enumerate(chunks(changed, TOPICS_PER_PAGE)):
        progress(number * TOPICS_PER_PAGE, len(changed))
        for stored in ledger.load_topics(page, at_hand):
            working = WorkingTopic.of(stored, matcher)
            taken[stored.id] = poll_of(working.topic)
            if stored.state != "settled" and (room := room - len(stored.claims)) >= 0:
                learning.matched[stored.id] = working
    polls = {topic: poll for topic, poll in (track_records.polls(ledger) | taken).items() if poll}
    report = learn(polls.values())
    with ledger.db.transaction(write=True):
        if ledger.bookmark("polls") < reach:  # or else another writer has learned from more meanwhile
            before, records = track_records.in_force(ledger)[1], _decisive(report)
            if records != before:
                learning.reopened = _affected(ledger, polls, before, records, reach)
                ledger.append([TrackRecordsLearned(records=records, reopened=tuple(sorted(learning.reopened)))])
            track_records.keep(ledger, taken, report, reach)
    return learning


def _decisive(report: TrackRecords) -> TrackRecords:
    """The part that weights are made from."""
    known = tuple(source for source in report.sources if source.enough_data)
    return report.model_copy(update={"sources": known}) if report.enough_data else TrackRecords()


def _affected(
    ledger: Ledger, polls: Mapping[str, Poll], before: TrackRecords, now: TrackRecords, reach: int
) -> set[str]:
    """A poll does not tell of a topic where a debate has discounted a source, or which has changed since."""
    overtaken = set(track_records.topics_changed(ledger, reach))
    resolved = {t for t, state, _ in ledger.topic_states(overtaken | polls.keys()) if state in ("settled", "pending")}
    untold = overtaken | {topic for topic, record in topic_records(ledger, resolved).items() if record.discounts}
    told = sorted(resolved - untold)
    was, is_now = (verdicts([polls[topic] for topic in told], records) for records in (before, now))
    return resolved & untold | {topic for topic, old, new in zip(told, was, is_now, strict=True) if old != new}
