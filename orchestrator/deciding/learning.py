"""Brings the track records up to date, and finds the topics whose leaders that may change."""

from collections.abc import Mapping
from dataclasses import dataclass

from orchestrator.deciding.working_topic import CLAIMS_KEPT, TOPICS_PER_PAGE, WorkingTopic, load_and_match
from orchestrator.ledger import track_records
from orchestrator.ledger.acts import BLANKET
from orchestrator.ledger.database import chunks
from orchestrator.ledger.events import TrackRecordsLearned
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.queries import topic_records
from orchestrator.match.matcher import Matcher
from orchestrator.resolve.leading import bears_out
from orchestrator.schema.track import SURE_FROM, Poll, TrackRecords, Weights, probability
from orchestrator.trust.agents import trust_in
from orchestrator.trust.learning import for_showing, for_weighing, learn
from orchestrator.trust.support import weigh

_SIZE_OF_A_TOPIC = 4  # claims that take about as much memory as a matched topic does besides its own


@dataclass
class Polling:
    """The topics that have changed since the track records were learned, as their polls are taken."""

    reach: int  # the last event that they take in
    polls: dict[str, Poll | None]
    left: list[str]
    unsettled_size: int = 0  # of the topics so far, in claims

    def take(self, working: WorkingTopic, matched: dict[str, WorkingTopic]) -> None:
        """A topic that has to be resolved goes into `matched`, as long as memory allows, not to be matched twice."""
        self.polls[working.topic.id] = working.poll
        if working.stored.state != "settled":
            self.unsettled_size += len(working.stored.claims) + _SIZE_OF_A_TOPIC
            if self.unsettled_size <= CLAIMS_KEPT:
                matched[working.topic.id] = working


def is_due(ledger: Ledger) -> bool:
    return track_records.last_evidence(ledger) > ledger.bookmark("polls")


def is_urgent(ledger: Ledger) -> bool:
    """Whether a whole agent or source has gone or come back, which is as much of a change as a batch."""
    return track_records.last_act(ledger, BLANKET) > ledger.bookmark("polls")


def start_polling(ledger: Ledger) -> Polling:
    reach = ledger.watermark()
    with ledger.db.transaction():
        changed = list(track_records.topics_changed(ledger, ledger.bookmark("polls")))
    return Polling(reach, dict.fromkeys(changed), changed)


def learn_from(ledger: Ledger, polling: Polling) -> set[str]:
    """Store the track records that these polls and the earlier ones give. Returns the topics to be resolved again."""
    polls = {topic: poll for topic, poll in (track_records.polls(ledger) | polling.polls).items() if poll}
    learned, reopened = learn(polls.values()), set()
    with ledger.db.transaction(write=True):
        if ledger.bookmark("polls") < polling.reach:  # or else another writer has learned from more meanwhile
            before, records = track_records.in_force(ledger)[1], for_weighing(learned)
            if records != before:
                event = _consequences(ledger, polls, before, records, polling.reach)
                ledger.append([event])
                reopened = set(event.reopened)
            track_records.keep(ledger, polling.polls, for_showing(learned), polling.reach)
    return reopened


def learn_again(ledger: Ledger, matcher: Matcher) -> set[str]:
    """All of it in one call, for an export: LangGraph is slow to import, and mostly no leader changes."""
    polling = start_polling(ledger)
    for page in chunks(polling.left, TOPICS_PER_PAGE):
        for working in load_and_match(ledger, matcher, page):
            polling.take(working, {})
    return learn_from(ledger, polling)


def _consequences(
    ledger: Ledger, polls: Mapping[str, Poll], before: TrackRecords, now: TrackRecords, reach: int
) -> TrackRecordsLearned:
    """A poll does not tell of a topic where a debate has discounted a source, or which has changed since."""
    overtaken = set(track_records.topics_changed(ledger, reach))
    resolved = {t for t, state, _ in ledger.topic_states(overtaken | polls.keys()) if state in ("settled", "pending")}
    untold = overtaken | {topic for topic, record in topic_records(ledger, resolved).items() if record.discounts}
    told, reopened = sorted(resolved - untold), resolved & untold
    changed: dict[str, float | None] = {}
    was, is_now = (weigh([polls[topic] for topic in told], records) for records in (before, now))
    for topic, old, new in zip(told, was, is_now, strict=True):
        readers = {(tally.agent, tally.predicate) for tally in polls[topic].readings}
        is_gated_anew = any(
            trust_in(*read, before.agent_records) != trust_in(*read, now.agent_records) for read in readers
        )
        if is_gated_anew or _verdict(polls[topic], old) != _verdict(polls[topic], new):
            reopened.add(topic)
        else:
            chances = ((key, probability(old.get(key)), probability(new.get(key))) for key in old.keys() | new.keys())
            changed |= {key: chance for key, former, chance in chances if chance != former}
    return TrackRecordsLearned(
        records=now, reopened=tuple(sorted(reopened)), probabilities=dict(sorted(changed.items()))
    )


def _verdict(poll: Poll, weights: Weights) -> object:
    """All that resolving takes from the weights: their order, which are sure, and which finer values they bear out."""
    if len(weights) < 2:
        return None
    places = {weight: place for place, weight in enumerate(sorted(set(weights.values())))}
    borne_out = [
        bears_out(weights[answers[finer].positions[0]], weights[answer.positions[0]])
        for answers in poll.questions
        for answer in answers
        for finer in answer.finer
    ]
    return [(places[weight], weight == 0, weight < SURE_FROM) for weight in weights.values()], borne_out
