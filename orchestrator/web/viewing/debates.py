"""A debate: one that was held, replayed to see if it holds, or one that is pending."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from orchestrator.debate.proceedings import open_case
from orchestrator.deciding.recall import recall_topics
from orchestrator.explain.since import changes_since
from orchestrator.ledger import queries
from orchestrator.ledger.act_history import debates_undone
from orchestrator.ledger.debate_status import Pending, debated, unfinished
from orchestrator.ledger.kept_settings import ledger_settings
from orchestrator.ledger.ledger import Ledger
from orchestrator.read.transcripts import parse_transcript
from orchestrator.schema.live import DebateEvent
from orchestrator.score.position import score_topic
from orchestrator.services.replay import Replayer
from orchestrator.web.html.debates import DebateView, held_debate, running_debate


def view_transcript(document: Any, where: str) -> DebateView:
    transcript = parse_transcript(document, where)
    return replace(held_debate(transcript), difference=Replayer().first_difference(transcript, document))


def view_debate(ledger: Ledger, key: str, so_far: Sequence[DebateEvent] = ()) -> DebateView | None:
    """None if the ledger neither has it nor waits for it."""
    if home := debated(ledger, key):
        topic = ledger.topics_at([home])[home]
        record = queries.topic_records(ledger, [topic]).get(topic)
        view = view_transcript(queries.transcript_document(ledger, key), key)
        positions, has_lapsed = queries.topic_positions(ledger, topic), not record or record.debate != key
        return replace(
            view,
            topic=record.id if record else None,
            has_lapsed=has_lapsed,
            ruled_by=sorted({position.ruled_by for position in positions if position.ruled_by}),
            undone_with=debates_undone(ledger, topic).get(key) if has_lapsed else None,
            since=list(changes_since(ledger.transcript(key), positions, has_lapsed=has_lapsed)),
        )
    if not isinstance(waiting := unfinished(ledger, key), Pending):
        return None
    [(stored, matched)] = recall_topics(ledger, [waiting.topic])
    assert stored.record
    # A claim that has come since may have changed the positions, and then these turns are about to lapse.
    seated = tuple(position for position in stored.record.seated if position in matched.by_id)
    settings = ledger_settings(ledger)
    rubric, searches = settings.rubric, stored.record.searches
    case = open_case(matched, seated, score_topic(matched, rubric), rubric, checks=settings.checks, searches=searches)
    view = running_debate(key, case, rubric, so_far if seated == stored.record.seated else ())
    return replace(view, topic=waiting.topic, pending=waiting.reason)
