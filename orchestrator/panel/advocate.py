"""The built-in advocates and challenger: an opening from the case file, then answers to what was said."""

from collections.abc import Iterable

from orchestrator.debate.check import out_of_order
from orchestrator.debate.grounds import groundless
from orchestrator.debate.proceedings import Debate
from orchestrator.panel.calendars import filled_in, reckoning
from orchestrator.panel.leads import LineOfArgument, leads_against, leads_for, verified
from orchestrator.panel.rebuttals import answers_for, step_on
from orchestrator.resolve.standing import beaters
from orchestrator.schema.argument import Argument, Motion, Reference, Step
from orchestrator.schema.transcript import Seat, Seating
from orchestrator.text import figure, listing


class _Draft:
    def __init__(self, debate: Debate, seat: Seat) -> None:
        self._debate, self._seat = debate, seat
        self._steps: dict[Step, int] = {}
        self.motions: dict[tuple[str, ...], Motion] = {}

    def say(self, step: Step) -> int:
        """Add a step unless it has been said, and give its number."""
        return self._steps.setdefault(step, len(self._steps) + 1)

    def infer(self, text: str, *premises: int) -> int:
        return self.say(Step(marker="S", text=text, premises=premises))

    def follow(self, leads: Iterable[LineOfArgument]) -> None:
        """An opening lays out all the evidence. A rebuttal brings up only a new motion that answers a step."""
        for lead in leads:
            evidence = lead.evidence
            if lead.motion and self._can_move(lead.motion, evidence):
                answered = step_on(lead.motion, self._debate, self._seat) if self._debate.rounds else None
                if self._debate.rounds and not answered:
                    continue
                said = self.say(evidence.model_copy(update={"answers": answered}) if answered else evidence)
                step = self.infer(lead.inference or "", said)
                earlier = self.motions.get(lead.motion.key, lead.motion).steps
                self.motions[lead.motion.key] = lead.motion.model_copy(update={"steps": (*earlier, step)})
            elif not self._debate.rounds:
                self.say(evidence)

    def _can_move(self, motion: Motion, evidence: Step) -> bool:
        debate = self._debate
        score = debate.scores[motion.position]
        return not (
            out_of_order(motion, debate) or groundless(motion, evidence.cites, debate.case, score, debate.rubric)
        )

    def finish(self) -> Argument:
        return Argument(steps=tuple(self._steps), motions=tuple(self.motions.values()))


def is_worth_arguing(debate: Debate, seating: Seating) -> bool:
    """Whether anyone would have more to do than to count the sources again."""
    case, draft = debate.case, _Draft(debate, seating.judge)
    if any(seat.position is None for seat in seating.speakers) or any(
        p.bearings or p.reasoning for p in case.positions
    ):
        return True
    for fact in case.facts:
        if fact.kind in ("slip", "objection"):
            return True
        if fact.kind == "difference" and fact.other:
            own, rival = case.by_id[fact.position], case.by_id[fact.other]
            if reckoning(own, rival) or filled_in(rival, own):
                return True
    for position in seating.heard:
        draft.follow(lead for lead in (*leads_for(position, debate), *leads_against(position, debate)) if lead.motion)
        if draft.motions:
            return True
    return False


def make_argument(debate: Debate, seat: Seat) -> Argument:
    draft = _Draft(debate, seat)
    if seat.position:
        draft.follow(leads_for(seat.position, debate))
    for target in seat.opposes:
        draft.follow(leads_against(target, debate))
    if debate.rounds:
        if seat.position:
            for answer in answers_for(seat.position, debate, seat):
                draft.say(answer)
            _concede_if_beaten(draft, debate, seat.position)
    elif seat.position:
        _compare(draft, debate, seat.position)
        for reasoning in debate.case.by_id[seat.position].reasoning[:3]:
            doubt = "it is the claimant's own reasoning, which no source in the case file confirms"
            draft.say(Step(marker="~", text=reasoning, doubt=doubt, to_verify=f"look for {seat.looks_for}"))
    else:
        _challenge(draft, debate, seat)
    return draft.finish()


def _support(draft: _Draft, debate: Debate, position: str) -> int:
    return draft.say(verified(debate.case.facts_on(position, "support")[0]))


def _compare(draft: _Draft, debate: Debate, position: str) -> None:
    """Set the position beside its strongest rival, and say honestly how it compares."""
    for fact in debate.case.facts_on(position, "difference"):
        assert fact.other
        rival = debate.case.by_id[fact.other]
        mine, theirs = debate.scores[position], debate.scores[rival.id]
        is_mutual = any(other.other == position for other in debate.case.facts_on(rival.id, "difference"))
        if not (is_mutual and rival.id in debate.heard and rival.id < position):  # or else the rival has said it
            stated = draft.say(verified(fact))
            if guess := reckoning(debate.case.by_id[position], rival):
                draft.say(guess.model_copy(update={"premises": (stated,)}))
        if guess := filled_in(rival, debate.case.by_id[position]):
            draft.say(guess)
        tiers = f"{mine.breakdown.tier} against {theirs.breakdown.tier or 'no tier'}"
        edges = [
            edge
            for edge, holds in (
                (
                    f"a better class of source ({tiers})",
                    mine.breakdown.tier and mine.breakdown.base > theirs.breakdown.base,
                ),
                (
                    f"more independent sources ({len(mine.named)} against {len(theirs.named)})",
                    len(mine.named) > len(theirs.named),
                ),
                (
                    "a passage that states it",
                    debate.case.facts_on(position, "states") and not debate.case.facts_on(rival.id, "states"),
                ),
            )
            if holds
        ]
        if edges:
            text = f'Set against "{rival.label}", it has {listing(edges)}.'
            cites = verified(debate.case.facts_on(rival.id, "support")[0]).cites
            draft.say(Step(marker="S", text=text, premises=(_support(draft, debate, position),), cites=cites))
    for fact in debate.case.facts_on(position, "slip"):
        assert fact.other
        suspect = debate.case.by_id[fact.other].label
        finer = debate.heard.intersection(debate.case.by_id[position].finer)
        if any(said.other == fact.other for key in finer for said in debate.case.facts_on(key, "slip")):
            continue  # it is for the more exact value to say
        if debate.scores[fact.other].value > debate.scores[position].value or debate.case.facts_on(
            position, "objection"
        ):
            continue  # the better-sourced side, or the only possible one, is not the likelier to have slipped
        draft.say(
            Step(
                marker="~",
                text=f'"{suspect}" may be a slip of the pen rather than a rival tradition.',
                premises=(draft.say(verified(fact)),),
                doubt=f'"{suspect}" looks like a slip, but its source has not been checked',
                to_verify=f"look up the entry in {debate.scores[fact.other].counted[0].name}, and what it cites",
            )
        )


def _challenge(draft: _Draft, debate: Debate, seat: Seat) -> None:
    for target in seat.opposes:
        score, position = debate.scores[target], debate.case.by_id[target]
        admitted = (
            "It is offered as a guess"
            if score.is_speculation
            else f"At {figure(score.value)} it is more doubted than not"
        )
        lack = "" if debate.case.facts_on(target, "states") else f', and no passage states "{position.label}"'
        draft.infer(f"{admitted}{lack}. It needs {seat.looks_for}.", _support(draft, debate, target))


def _concede_if_beaten(draft: _Draft, debate: Debate, position: str) -> None:
    case = debate.case
    if draft.motions or len(case.seated) != 2:  # a concession would end the debate for any third position too
        return
    if winner := next(beaters(case.by_id[position], debate.ranked(), debate.scores, debate.rubric.resolve), None):
        text = f"The case file holds nothing more for it, and it stands at {figure(debate.scores[position].value)}"
        text += f' against {figure(debate.scores[winner.id].value)} for "{winner.label}".'
        cites = tuple(Reference(ref=case.facts_on(key, "support")[0].id) for key in (position, winner.id))
        concession = Motion(
            action="concede", position=position, steps=(draft.say(Step(marker="S", text=text, cites=cites)),)
        )
        draft.motions[concession.key] = concession
