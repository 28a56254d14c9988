"""Track records: which sources are right, learned from their answers alone."""

from orchestrator.resolve.track.learning import learn
from orchestrator.resolve.track.polls import poll_of
from orchestrator.resolve.track.weights import verdict, weigh

__all__ = ["learn", "poll_of", "verdict", "weigh"]
