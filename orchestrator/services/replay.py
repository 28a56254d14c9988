"""Drives the turns of a transcript through the debate graph again."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from threading import Event
from typing import Any

from orchestrator.debate.merge import document_digest
from orchestrator.debate.proceedings import Debate
from orchestrator.debate.seating import to_be_seated
from orchestrator.graph.context import DebateContext
from orchestrator.graph.debate.wiring import debate_graph
from orchestrator.models.chat.tracing import unseen
from orchestrator.panel.calls import PanelCalls
from orchestrator.panel.recorded import RecordedPanel
from orchestrator.resolve.standing import settle
from orchestrator.schema.outcome import Standing
from orchestrator.schema.rubric import Rubric
from orchestrator.schema.transcript import Transcript
from orchestrator.score.position import Scores, score_topic
from orchestrator.text import clip, figure

# Wording may improve between releases, so the digest guards these and the comparison does not.
_PROSE = frozenset({"reason", "lead_reason", "doubt", "why", "rationale", "synthesis", "concerns", "digest"})
_INCONSISTENT = (KeyError, IndexError, ValueError, AssertionError)


@dataclass(frozen=True)
class RubricChange:
    position: str
    label: str
    before: str
    after: str


class Replayer:
    def __init__(self) -> None:
        self._panel = RecordedPanel()

    def first_difference(self, recorded: Transcript, document: Mapping[str, Any]) -> str | None:
        """None if the debate comes out as recorded. `document` is the JSON that the transcript was read from."""
        try:
            scores = score_topic(recorded.topic, recorded.rubric)
            debate = self._drive(recorded, recorded.rubric, scores)
        except _INCONSISTENT as error:
            return f"the transcript does not hold together: {type(error).__name__}: {error}"
        if debate.transcript is None:
            return f"the debate cannot be finished: {debate.adjourned}"
        was, now = (t.model_dump(mode="json", exclude={"version"}) for t in (recorded, debate.transcript))
        if found := next(_differences(was, now), None):
            return found
        if document_digest(document) != recorded.digest:
            return "digest: the result is the same, but the document was edited after it was written"
        return None

    def under_rubric(self, recorded: Transcript, rubric: Rubric) -> tuple[list[RubricChange], str | None]:
        """What the same turns would have led to under another rubric, and any change to the debate itself."""
        topic = recorded.topic
        scores = score_topic(topic, rubric)
        needed = to_be_seated(topic, scores, rubric)
        note = None
        if not needed:
            outcome, note = settle(topic, scores, rubric.resolve, support=recorded.support), "no debate would be needed"
        else:
            debate = self._drive(recorded, rubric, scores)
            assert debate.transcript
            scores, outcome = debate.scores, debate.transcript.outcome
            if needed != recorded.case_file.seated and not recorded.case_file.is_excerpt:
                note = "a debate would seat other positions; these figures keep the recorded one"
        changes = [
            RubricChange(
                position.id,
                position.label,
                _state(figure(recorded.scores_after[position.id].score), recorded.outcome[position.id]),
                _state(figure(scores[position.id].value), outcome[position.id]),
            )
            for position in topic.positions
        ]
        return [change for change in changes if change.before != change.after], note

    def _drive(self, recorded: Transcript, rubric: Rubric, scores: Scores) -> Debate:
        self._panel.transcripts = {recorded.id: recorded}
        debate = Debate(
            recorded.id,
            recorded.topic,
            recorded.case_file,
            rubric,
            recorded.anchored_rubrics,
            scores,
            scores,
            recorded.support,
        )
        context = DebateContext(panel=self._panel, calls=PanelCalls(self._panel, Event()))
        graph = debate_graph(tuple(sorted({seat.expert for seat in recorded.panel.speakers})))
        with unseen():
            replayed: Debate = graph.invoke({"debates": [debate]}, context=context)["debates"][0]
        return replayed


def _state(score: str, standing: Standing) -> str:
    return f"{score} {standing.status}{', leading' if standing.leading else ''}"


def _differences(recorded: Any, replayed: Any, path: str = "") -> Iterator[str]:
    if recorded == replayed:
        return
    if isinstance(recorded, dict) and isinstance(replayed, dict):
        for key in recorded | replayed:
            if key not in _PROSE:
                yield from _differences(recorded.get(key), replayed.get(key), f"{path}.{key}".lstrip("."))
    elif isinstance(recorded, list) and isinstance(replayed, list):
        for index, pair in enumerate(zip(recorded, replayed, strict=False)):
            yield from _differences(pair[0], pair[1], f"{path}[{index}]")
        if len(recorded) != len(replayed):
            yield f"{path}: {len(recorded)} recorded, {len(replayed)} replayed"
    else:
        was, now = (clip(json.dumps(value, ensure_ascii=False), 80) for value in (recorded, replayed))
        yield f"{path}: recorded {was}, replayed {now}"


def beyond_replay(recorded: Rubric, other: Rubric) -> set[str]:
    """The changed keys that act before a debate's first turn, and so could lead to other turns than those recorded."""
    keys = {
        f"{table}.{name}"
        for table in ("match", "debate")
        for name, value in getattr(other, table)
        if value != getattr(getattr(recorded, table), name)
    }
    for table, wordlist in (("tiers", "known_works"), ("modifiers", "cues")):
        before = getattr(recorded, table)
        for name, entry in getattr(other, table).items():
            if name not in before or getattr(entry, wordlist) != getattr(before[name], wordlist):
                keys.add(f"{table}.{name}")
    return keys
