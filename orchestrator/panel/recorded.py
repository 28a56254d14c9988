"""A panel that says again what a transcript recorded."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from orchestrator.debate.proceedings import Adjourned, Debate, Docket
from orchestrator.errors import BadReply
from orchestrator.panel.replies import parse_argument, parse_verdict
from orchestrator.schema.argument import Argument, Verdict
from orchestrator.schema.calls import Reply
from orchestrator.schema.transcript import Contribution, Hearing, Seating, Transcript, Turn

T = TypeVar("T")


class RecordedPanel:
    """Past the end of the record, which another rubric can lead to, it has nothing to add."""

    threads = 0

    def __init__(self) -> None:
        self.name = "recorded"
        self.transcripts: dict[str, Transcript] = {}

    def begin(self) -> None:
        pass

    def interrupt(self) -> None:
        pass

    def batch_size(self) -> int:
        return 1

    def convene(self, debate: Debate) -> Seating:
        return self.transcripts[debate.id].panel

    def argue(self, debate: Debate, speaker: int) -> Turn:
        for recorded in self.transcripts[debate.id].rounds[len(debate.rounds) :][:1]:
            for turn in recorded.turns:
                if turn.speaker == speaker:
                    rubric = self.transcripts[debate.id].rubric
                    parse = partial(parse_argument, case=debate.case, rubric=rubric, last_round=len(debate.rounds))
                    said = _reread(turn, turn.argument, parse)
                    return turn.model_copy(update={"argument": said})
        return Turn(speaker=speaker, argument=Argument())

    def judge(self, docket: Docket) -> Hearing:
        rounds = self.transcripts[docket.debate].rounds
        for hearing in rounds[min(docket.round, len(rounds)) - 1].hearings:
            if hearing.order == docket.order:
                motions = [ruling.motion for ruling in hearing.verdict.rulings]
                parse = partial(
                    parse_verdict, case=docket.case, order=docket.order, motions=motions, anchored=docket.anchored
                )
                verdict = _as_worded(_reread(hearing, hearing.verdict, parse), hearing.verdict)
                return hearing.model_copy(update={"verdict": verdict})
        return Hearing(order=docket.order, verdict=Verdict())


def _as_worded(verdict: Verdict, recorded: Verdict) -> Verdict:
    """The notes on a grade may be worded better in a later release, which is no difference in the grade."""
    grades = {position: dict(given) for position, given in verdict.grades.items()}
    for position, given in grades.items():
        for name in given.keys() & recorded.grades.get(position, {}).keys():
            wording = recorded.grades[position][name].model_dump(include={"rationale", "extraction_notes"})
            given[name] = given[name].model_copy(update=wording)
    return verdict.model_copy(update={"grades": grades})


def _reread(contribution: Contribution, recorded: T, parse: Callable[[Reply], T]) -> T:
    """A model's own words are parsed again, rather than what was once made of them."""
    try:
        return parse(contribution.replies[-1]) if contribution.replies else recorded
    except BadReply as error:
        raise Adjourned(f"a recorded reply cannot be used: {error}") from None
