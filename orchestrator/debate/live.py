"""A debate as a sequence of events: the same ones while it runs as from its transcript."""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from orchestrator.debate.proceedings import Debate
from orchestrator.schema.case import CaseFile
from orchestrator.schema.live import Argued, Closed, Convened, DebateEvent, Interrupted, Ruled
from orchestrator.schema.transcript import Round, Seating, Transcript


def events_of(transcript: Transcript) -> Iterator[DebateEvent]:
    scores = {position: scored.score for position, scored in transcript.scores_before.items()}
    yield _convened(transcript.id, transcript.case_file, scores, transcript.panel)
    for number, held in enumerate(transcript.rounds, 1):
        yield from _argued(transcript.id, number, held, transcript.panel)
        yield _ruled(transcript.id, number, held)
    yield _closed(transcript)


def latest_events(debate: Debate) -> Iterator[DebateEvent]:
    """Those of the step that it has just taken."""
    assert debate.seating
    if debate.adjourned:
        yield Interrupted(debate=debate.id, reason=debate.adjourned)
    elif debate.transcript:
        yield _closed(debate.transcript)
    elif debate.current:
        yield from _argued(debate.id, len(debate.rounds) + 1, debate.current, debate.seating)
    elif debate.rounds:
        yield _ruled(debate.id, len(debate.rounds), debate.rounds[-1])
    else:
        scores = {position: debate.scores[position].value for position in debate.case.seated}
        yield _convened(debate.id, debate.case, scores, debate.seating)


def _convened(debate: str, case: CaseFile, scores: Mapping[str, Decimal], seating: Seating) -> Convened:
    return Convened(
        debate=debate,
        question=case.question,
        positions={position: case.by_id[position].label for position in case.seated},
        scores={position: scores[position] for position in case.seated},
        panel=seating,
    )


def _argued(debate: str, number: int, held: Round, seating: Seating) -> Iterator[Argued]:
    for turn in held.turns:
        speaker = seating.speakers[turn.speaker]
        yield Argued(debate=debate, round=number, speaker=speaker, argument=turn.argument, check=turn.check)


def _ruled(debate: str, number: int, held: Round) -> Ruled:
    return Ruled(debate=debate, round=number, rulings=held.rulings, scores=held.scores)


def _closed(transcript: Transcript) -> Closed:
    outcome = {position: transcript.outcome[position] for position in transcript.case_file.seated}
    return Closed(debate=transcript.id, stopped=transcript.stopped, outcome=outcome, synthesis=transcript.synthesis)
