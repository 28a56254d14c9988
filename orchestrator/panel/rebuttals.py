"""Finds the steps of earlier rounds that a built-in advocate has an answer to."""

from collections.abc import Iterator

from orchestrator.debate.proceedings import Debate
from orchestrator.schema.argument import Answered, Motion, Reference, Step
from orchestrator.schema.case import Fact, FactKind
from orchestrator.schema.transcript import Seat

_AGAINST_A_SOURCE: tuple[FactKind, ...] = (
    "reports",
    "denies",
    "silent",
    "dependent",
    "both_sides",
    "misquoted",
    "misfiled",
)


def steps_of_others(debate: Debate, seat: Seat) -> Iterator[tuple[Answered, Step]]:
    """Those that passed the check as `[V]`, the latest round first."""
    assert debate.seating
    for number, held in reversed(list(enumerate(debate.rounds, 1))):
        for turn in (turn for turn in held.turns if debate.seating.speakers[turn.speaker] != seat):
            for place, (step, check) in enumerate(zip(turn.argument.steps, turn.check.steps, strict=True), 1):
                if check.marker == "V":
                    yield Answered(round=number, speaker=turn.speaker, step=place), step


def step_on(motion: Motion, debate: Debate, seat: Seat) -> Answered | None:
    """Another speaker's step about the source that a motion concerns, or failing that about its position."""
    on_position = None
    for named, step in steps_of_others(debate, seat):
        facts = [fact for fact in _facts(step, debate) if fact.position == motion.position]
        if motion.source and motion.source in (*(fact.source for fact in facts), *(cite.ref for cite in step.cites)):
            return named
        on_position = on_position or (named if facts else None)
    return on_position


def answers_for(position: str, debate: Debate, seat: Seat) -> Iterator[Step]:
    """To each of the last round's attacks on one of its sources: another source, unchallenged, that states it."""
    case, score = debate.case, debate.scores[position]
    challenged = {fact.source for fact in case.facts_on(position, *_AGAINST_A_SOURCE)}
    sound = {work.id for work in score.counted} - challenged
    if not (stating := next((fact for fact in case.facts_on(position, "states") if fact.source in sound), None)):
        return
    for named, step in steps_of_others(debate, seat):
        attacks = [f for f in _facts(step, debate) if f.position == position and f.kind in _AGAINST_A_SOURCE]
        if attacks and named.round == len(debate.rounds):
            faulted, witness = case.name(attacks[0].source or ""), case.name(stating.source or "")
            text = f'Whatever is made of {faulted}, {witness} states "{case.by_id[position].label}" outright.'
            yield Step(marker="V", text=text, cites=(Reference(ref=stating.id),), answers=named)


def _facts(step: Step, debate: Debate) -> list[Fact]:
    return [debate.case.fact[cite.ref] for cite in step.cites if cite.ref in debate.case.fact]
