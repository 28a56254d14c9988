"""Holds an argument against the case file: demotes the steps that fail, and voids what rests on them."""

import re
from collections.abc import Iterable, Sequence

from orchestrator.debate.grounds import groundless, malformed
from orchestrator.debate.proceedings import Debate, Point
from orchestrator.match.passages.quotations import is_quoted
from orchestrator.schema.argument import Argument, Check, Motion, MotionCheck, Reference, Step, StepCheck
from orchestrator.schema.case import CaseFile
from orchestrator.schema.topic import FIRST_EDITION
from orchestrator.schema.transcript import Seat, Turn
from orchestrator.text import clip, tidy, words

_SHORTEST_QUOTATION = 3  # words; fewer may just be a term in quotation marks


def check_argument(argument: Argument, seat: Seat, debate: Debate) -> Check:
    steps: list[StepCheck] = []
    for number, step in enumerate(argument.steps, 1):
        fault = _invented_words(step, debate.case) if seat.model and '"' in tidy(step.text) else None
        if debate.rounds and debate.case.edition != FIRST_EDITION and step.marker != "~":
            fault = fault or _no_rebuttal(number, argument, seat, debate)
        steps.append(StepCheck(marker="~", reason=fault) if fault else _check_step(step, steps, debate.case))
    faults = [_fault(motion, argument, steps, seat, debate) for motion in argument.motions]
    return Check(steps=tuple(steps), motions=tuple(MotionCheck(void=bool(why), reason=why) for why in faults))


def as_checked(turn: Turn) -> Argument:
    """The argument with the markers that the check left it."""
    if [step.marker for step in turn.argument.steps] == [check.marker for check in turn.check.steps]:
        return turn.argument
    steps = tuple(
        step if step.marker == check.marker else step.model_copy(update={"marker": check.marker})
        for step, check in zip(turn.argument.steps, turn.check.steps, strict=True)
    )
    return turn.argument.model_copy(update={"steps": steps})


def point_of(motion: Motion, argument: Argument) -> Point:
    """The motion with its steps, and those that they in turn rest on."""
    return Point(motion, tuple(argument.steps[number - 1] for number in sorted(_resting_on(motion.steps, argument))))


def _resting_on(numbers: Iterable[int], argument: Argument) -> set[int]:
    needed, waiting = set(), list(numbers)
    while waiting:
        if (number := waiting.pop()) not in needed and 1 <= number <= len(argument.steps):
            needed.add(number)
            waiting += argument.steps[number - 1].premises
    return needed


def _no_rebuttal(number: int, argument: Argument, seat: Seat, debate: Debate) -> str | None:
    """After the openings, a step has to be part of an answer to another speaker's step, or of a new motion."""
    if answered := argument.steps[number - 1].answers:
        assert debate.seating
        if debate.step(answered) is None or debate.seating.speakers[answered.speaker] == seat:
            return "it answers no step that another speaker made"
        return None
    answering = [place for place, step in enumerate(argument.steps, 1) if step.answers]
    wanted = _resting_on([*answering, *(place for motion in argument.motions for place in motion.steps)], argument)
    follows = not _resting_on([number], argument).isdisjoint(answering)
    return None if number in wanted or follows else "a rebuttal has to answer a particular step, and it answers none"


def out_of_order(motion: Motion, debate: Debate) -> str | None:
    """Why a motion cannot be put now, whatever its evidence."""
    if any(ruling.motion.key == motion.key for ruling in debate.rulings_on(motion.position)):
        return "it was ruled on in an earlier round"
    return malformed(motion, debate.scores[motion.position], debate.rubric)


def _check_step(step: Step, earlier: Sequence[StepCheck], case: CaseFile) -> StepCheck:
    if fault := next(filter(None, (_false_citation(cite, case) for cite in step.cites)), None):
        return StepCheck(marker="~", reason=fault)
    if step.marker == "~":
        return StepCheck(marker="~")
    for premise in step.premises:
        if not 1 <= premise <= len(earlier):
            return StepCheck(marker="~", reason=f"its premise {premise} is not an earlier step")
        if earlier[premise - 1].marker == "~":
            return StepCheck(marker="~", reason="it rests on a speculative step")
    confirmed = any(_confirms(cite, case) for cite in step.cites)
    if step.marker == "V" and confirmed:
        return StepCheck(marker="V")
    unconfirmed = "it cites no fact and quotes no passage of the case file"
    if step.premises or confirmed:
        return StepCheck(marker="S", reason=unconfirmed if step.marker == "V" else None)
    return StepCheck(marker="~", reason=unconfirmed if step.marker == "V" else "it names no premise")


def _confirms(cite: Reference, case: CaseFile) -> bool:
    """A position may be referred to, but is no evidence for itself."""
    return cite.ref in case.fact or (cite.ref in case.citations and bool(cite.quote))


def _false_citation(cite: Reference, case: CaseFile) -> str | None:
    if fact := case.fact.get(cite.ref):
        texts, where = [fact.text, fact.quote or ""], f"fact {fact.id}"
    elif cite.ref in case.citations:
        texts = [citation.source.passage or "" for citation in case.citations[cite.ref]]
        where = f"any passage from {case.name(cite.ref)}"
    elif cite.ref in case.by_id:
        texts, where = [case.by_id[cite.ref].text], "the position that it cites"
    else:
        return f'it cites "{clip(cite.ref, 60)}", which is not in the case file'
    if cite.quote and not any(is_quoted(cite.quote, text) for text in texts):
        return f'the words "{clip(cite.quote, 80)}" are not in {where}'
    return None


def _invented_words(step: Step, case: CaseFile) -> str | None:
    """A quotation in the step's own text has to be in the case file, like one in its citations."""
    texts = [case.question, *(fact.text for fact in case.facts), *(position.text for position in case.positions)]
    texts += [f"{c.name} {c.source.passage or ''}" for cited in case.citations.values() for c in cited]
    if any(is_quoted(step.text, text) for text in texts):
        return None
    for quote in re.findall(r'"([^"]*)"', tidy(step.text)):
        if len(words(quote)) >= _SHORTEST_QUOTATION and not any(is_quoted(quote, text) for text in texts):
            return f'the words "{clip(quote, 80)}" are not in the case file'
    return None


def _fault(motion: Motion, argument: Argument, steps: Sequence[StepCheck], seat: Seat, debate: Debate) -> str | None:
    if motion.action == "concede":
        own = (seat.position,) if seat.position else seat.opposes
        return None if motion.position in own else "a speaker can concede only their own case"
    if motion.position not in debate.heard:
        return "its position is not before the panel"
    if not motion.steps or not all(1 <= number <= len(steps) for number in motion.steps):
        return "it rests on no step of the argument"
    if any(steps[number - 1].marker == "~" for number in motion.steps):
        return "it rests on a speculative step"
    cites = point_of(motion, argument).cites
    score = debate.scores[motion.position]
    return out_of_order(motion, debate) or groundless(motion, cites, debate.case, score, debate.rubric)
