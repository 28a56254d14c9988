"""The answers with which a topic opens, on its own page and in the review queue."""

from collections.abc import Sequence

from orchestrator.explain.answers import Answer, Grading, answer_of, leads_on_grades
from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.outcome import PositionRecord, TopicRecord
from orchestrator.schema.rubric import Rubric

_SHOWN = 3  # a predicate with many values has a leader for each


def answers_on(ledger: Ledger, topic: TopicRecord, positions: Sequence[PositionRecord], rubric: Rubric) -> list[Answer]:
    leaders, grading = [position for position in positions if position.leading][:_SHOWN], None
    if topic.debate and not topic.pending and any(map(leads_on_grades, leaders)):
        held = ledger.transcript(topic.debate)
        grading = Grading(held.rounds[-1].grades, held.anchored_rubrics)
    return [answer_of(leader, positions, rubric.resolve, grading) for leader in leaders]
