"""Ends a debate: resolves its topic with the new scores, and writes the transcript."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from orchestrator.debate.concerns import find_concerns
from orchestrator.debate.proceedings import Debate
from orchestrator.debate.sealing import sealed
from orchestrator.debate.synthesis import synthesise
from orchestrator.match.relations import can_relate
from orchestrator.resolve.standing import settle
from orchestrator.schema.track import Poll, Weights
from orchestrator.schema.transcript import TRANSCRIPT_VERSION, Scored, Transcript
from orchestrator.score.position import Score
from orchestrator.text import digest
from orchestrator.trust.polls import poll_of
from orchestrator.trust.support import discounted_in, weigh


def merge(debates: Sequence[Debate]) -> list[Debate]:
    """Those that have stopped get their transcripts."""
    support = _weighed_again([debate for debate in debates if debate.stopped])
    return [_ended(d, support.get(d.id) or d.support or {}) if d.stopped else d for d in debates]


def _weighed_again(debates: Sequence[Debate]) -> dict[str, Weights]:
    """By debate, where the weights that it came with will not do. Many are weighed about as fast as one."""
    polls: dict[int, dict[str, Poll | None]] = defaultdict(dict)
    records = {
        id(debate.records): debate.records for debate in debates if debate.records and debate.records.enough_data
    }
    for debate in (debate for debate in debates if id(debate.records) in records):
        discounted = discounted_in(debate.scores) if debate.scores is not debate.opening_scores else ()
        if discounted or debate.support is None:
            polls[id(debate.records)][debate.id] = poll_of(debate.topic, (), discounted)
    return {
        debate: weights
        for key, taken in polls.items()
        for debate, weights in zip(taken, weigh(list(taken.values()), records[key]), strict=True)
    }


def _ended(debate: Debate, support: Weights) -> Debate:
    assert debate.seating
    assert debate.stopped
    case, topic, grades = debate.case, debate.topic, debate.rounds[-1].grades
    outcome = settle(topic, debate.scores, debate.rubric.resolve, debated=case.seated, grades=grades, support=support)
    others = [p for p in topic.positions if p.id not in case.by_id] if can_relate(topic.positions) else []
    shown = sorted(position.id for position in (*case.positions, *others))

    before = {key: _scored(debate.opening_scores[key]) for key in shown}
    moved = {key: _scored(debate.scores[key]) for key in shown if debate.scores[key] is not debate.opening_scores[key]}
    transcript = Transcript(
        format="debate-transcript",
        version=TRANSCRIPT_VERSION,
        id=debate.id,
        case_file=case,
        other_positions=tuple(others),
        rubric=debate.rubric,
        anchored_rubrics=dict(debate.anchored),
        panel=debate.seating,
        scores_before=before,
        rounds=debate.rounds,
        stopped=debate.stopped,
        scores_after=before | moved,
        support=dict(support),
        outcome={key: outcome[key] for key in shown},
        synthesis=synthesise(debate, outcome),
        concerns=find_concerns(topic, outcome, debate),
    )
    return replace(debate, transcript=sealed(transcript), outcome=outcome)


def _scored(score: Score) -> Scored:
    return Scored(score=score.value, breakdown=score.breakdown)


def document_digest(document: Mapping[str, Any]) -> str:
    """Taken from the JSON as written, so that it holds whichever release reads the file."""
    return digest({key: value for key, value in document.items() if key != "digest"})
