"""The weight of support of positions. It loads NumPy only if there is something to weigh."""

from collections.abc import Collection, Sequence

from orchestrator.schema.topic import Topic
from orchestrator.schema.track import Poll, TrackRecords, Weights
from orchestrator.score.position import Scores
from orchestrator.trust.polls import poll_of


def discounted_in(scores: Scores) -> set[tuple[str, str]]:
    """Each position with the works that back it, but which a debate has discounted."""
    return {
        (p, work.id) for p, score in scores.items() for work in score.works.values() if work.discounted and work.backing
    }


def support_of(topic: Topic, scores: Scores, records: TrackRecords, ruled: Collection[str] = ()) -> Weights:
    """Less the sources that a debate has discounted."""
    return weigh([poll_of(topic, ruled, discounted_in(scores))], records)[0] if records.enough_data else {}


def weigh(polls: Sequence[Poll | None], records: TrackRecords) -> list[Weights]:
    """For each poll. Empty where nothing has been learned."""
    questions = [answers for poll in polls if poll for answers in poll.questions]
    if not (records.enough_data and questions):
        return [{} for _ in polls]
    from orchestrator.trust.weights import weights_of

    weights = weights_of(questions, records)
    return [
        {key: weights[key] for answers in (poll.questions if poll else ()) for a in answers for key in a.positions}
        for poll in polls
    ]
