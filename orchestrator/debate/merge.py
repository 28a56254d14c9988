"""Ends a debate: resolves its topic with the new scores, and writes the transcript."""

from collections.abc import Mapping
from typing import Any

from orchestrator.debate.concerns import find_concerns
from orchestrator.debate.proceedings import Debate
from orchestrator.debate.synthesis import synthesise
from orchestrator.match.relations import can_relate
from orchestrator.resolve.standing import settle
from orchestrator.schema.track import TrackRecords
from orchestrator.schema.transcript import TRANSCRIPT_VERSION, Scored, Transcript
from orchestrator.score.position import Scores
from orchestrator.text import digest
from orchestrator.trust.support import support_of


def merge(debate: Debate) -> Transcript:
    assert debate.seating
    assert debate.stopped
    case, topic = debate.case, debate.topic
    support, grades = debate.support, debate.rounds[-1].grades
    if isinstance(support, TrackRecords):
        support = support_of(topic, debate.scores, support)
    outcome = settle(topic, debate.scores, debate.rubric.resolve, debated=case.seated, grades=grades, support=support)
    others = [p for p in topic.positions if p.id not in case.by_id] if can_relate(topic.positions) else []
    shown = sorted(position.id for position in (*case.positions, *others))

    def scored(scores: Scores) -> dict[str, Scored]:
        return {key: Scored(score=scores[key].value, breakdown=scores[key].breakdown) for key in shown}

    transcript = Transcript(
        format="debate-transcript",
        version=TRANSCRIPT_VERSION,
        id=debate.id,
        case_file=case,
        other_positions=tuple(others),
        rubric=debate.rubric,
        anchored_rubrics=dict(debate.anchored),
        panel=debate.seating,
        scores_before=scored(debate.opening_scores),
        rounds=debate.rounds,
        stopped=debate.stopped,
        scores_after=scored(debate.scores),
        support=dict(support),
        outcome={key: outcome[key] for key in shown},
        synthesis=synthesise(debate, outcome),
        concerns=find_concerns(topic, outcome, debate),
    )
    return transcript.model_copy(update={"digest": document_digest(transcript.document())})


def document_digest(document: Mapping[str, Any]) -> str:
    """Taken from the JSON as written, so that it holds whichever release reads the file."""
    return digest({key: value for key, value in document.items() if key != "digest"})
