"""The weight of support of a topic's positions."""

from collections import deque
from collections.abc import Iterator, Sequence
from decimal import Decimal

from orchestrator.identify.works import name_key
from orchestrator.resolve.leading import bears_out
from orchestrator.schema.topic import Topic
from orchestrator.schema.track import Poll, Rates, TrackRecords, Weights
from orchestrator.score.position import Scores
from orchestrator.text import digest
from orchestrator.trust.belief import Outlook, Trust, believe
from orchestrator.trust.census import Census
from orchestrator.trust.polls import poll_of


def weigh(topic: Topic, scores: Scores, records: TrackRecords) -> dict[str, Decimal]:
    discounted = {(p, work.id) for p, score in scores.items() for work in score.works.values() if work.discounted}
    poll = poll_of(topic, discounted)
    return next(weights_of([poll], records)) if poll else {}


def weights_of(polls: Sequence[Poll], records: TrackRecords) -> Iterator[dict[str, Decimal]]:
    """For each poll. Empty where nothing has been learned, or there is nothing to choose between."""
    if not (records.enough_data and polls):
        yield from ({} for _ in polls)
        return
    outlook, census = outlook_of(records), Census([answers for poll in polls for answers in poll.questions])
    chances = iter(believe(census, census.votes(outlook.copies), outlook).true.tolist())
    for poll in polls:
        weights: dict[str, Decimal] = {}
        for answer in (answer for answers in poll.questions for answer in answers):
            weights |= dict.fromkeys(answer.positions, Decimal(f"{next(chances):.6g}"))
        yield weights if len(weights) > 1 else {}


def verdicts(polls: Sequence[Poll], records: TrackRecords) -> list[str]:
    """All that the choice of leaders takes from the weights: their order, and which finer values they bear out."""
    return list(map(_verdict, polls, weights_of(polls, records)))


def _verdict(poll: Poll, weights: Weights) -> str:
    if not weights:
        return ""
    places = {weight: place for place, weight in enumerate(sorted(set(weights.values())))}
    borne_out = [
        bears_out(weights[answers[finer].positions[0]], weights[answer.positions[0]])
        for answers in poll.questions
        for answer in answers
        for finer in answer.finer
    ]
    return digest([[places[weight] for weight in weights.values()], 0 in places, borne_out])[:16]


_latest: deque[tuple[TrackRecords, Outlook]] = deque(maxlen=4)


def outlook_of(records: TrackRecords) -> Outlook:
    """Kept for the latest records of a few ledgers, by which one topic after another is weighed."""
    for known, outlook in _latest.copy():
        if known is records:
            return outlook
    typical = _trust(records.typical, Trust(0.5, 0.5, 0.5))
    learned = {name_key(record.name): record for record in records.sources if record.enough_data}
    outlook = Outlook(
        trust={key: _trust(record, typical) for key, record in learned.items()},
        typical=typical,
        copies={key: {name_key(c.source): c.rate for c in r.copies} for key, r in learned.items() if r.copies},
        coincidence=records.coincidence,
        nearness=records.nearness,
    )
    _latest.append((records, outlook))
    return outlook


def _trust(rates: Rates, otherwise: Trust) -> Trust:
    return Trust(rates.accuracy or otherwise.accuracy, rates.omits or otherwise.omits, rates.adds or otherwise.adds)
