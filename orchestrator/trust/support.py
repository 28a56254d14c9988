"""The weight of support of one topic's positions. It loads NumPy only if there is something to weigh."""

from orchestrator.schema.topic import Topic
from orchestrator.schema.track import TrackRecords, Weights
from orchestrator.score.position import Scores


def support_of(topic: Topic, scores: Scores, records: TrackRecords) -> Weights:
    """Empty where nothing has been learned, or there is nothing to choose between."""
    if not records.enough_data or len(topic.positions) == 1:
        return {}
    from orchestrator.trust.weights import weigh

    return weigh(topic, scores, records)
