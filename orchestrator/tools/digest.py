"""A topic in few words, since a model pays for each."""

from typing import Annotated

from pydantic import Field

from orchestrator.explain.positions import label
from orchestrator.explain.topics import ShownTopic, question
from orchestrator.schema.base import SPARSE, Frozen
from orchestrator.schema.outcome import STANDING, PositionRecord, Status
from orchestrator.text import clip

_POSITIONS_LISTED = 5
_SOURCES_NAMED = 3
_LONGEST_STATEMENT = 300
_LONGEST_NAME = 80


class PositionDigest(Frozen):
    position: str
    text: str
    status: Status
    leading: bool
    score: float
    probability: float | None
    marker: str
    sources: list[str]
    more_sources: Annotated[int, SPARSE] = 0


class TopicDigest(Frozen):
    topic: str
    question: str
    subject: Annotated[str | None, SPARSE] = None
    predicate: Annotated[str | None, SPARSE] = None
    positions: list[PositionDigest] = Field(description="Leaders first, and those that are out last.")
    more_positions: Annotated[int, SPARSE] = 0
    debate: Annotated[str | None, SPARSE] = None
    pending: Annotated[str | None, SPARSE] = Field(default=None, description="Why its debate is unfinished.")


def digest(section: ShownTopic) -> TopicDigest:
    topic, positions = section
    ranked = sorted(positions, key=lambda p: (p.status not in STANDING, not p.leading, -p.score, -len(p.sources)))
    subject, predicate = (ranked[0].subject, ranked[0].predicate) if ranked else (None, None)
    return TopicDigest(
        topic=topic.id,
        question=clip(question(topic, ranked).removeprefix("Question: "), _LONGEST_STATEMENT),
        subject=subject and clip(subject, _LONGEST_STATEMENT),
        predicate=predicate and clip(predicate, _LONGEST_NAME),
        positions=[_position(position) for position in ranked[:_POSITIONS_LISTED]],
        more_positions=len(ranked[_POSITIONS_LISTED:]),
        debate=topic.debate,
        pending=topic.pending,
    )


def _position(position: PositionRecord) -> PositionDigest:
    names = [work.name for work in position.sources if not work.discounted]
    return PositionDigest(
        position=position.id,
        text=clip(label(position), _LONGEST_STATEMENT),
        status=position.status,
        leading=position.leading,
        score=position.score,
        probability=position.probability,
        marker=position.marker,
        sources=[clip(name, _LONGEST_NAME) for name in names[:_SOURCES_NAMED]],
        more_sources=len(names[_SOURCES_NAMED:]),
    )
