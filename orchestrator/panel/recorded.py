"""A panel that says again what a transcript recorded."""

from orchestrator.debate.proceedings import Debate, Docket, run_in_turn
from orchestrator.schema.argument import Argument, Verdict
from orchestrator.schema.transcript import Bench, Hearing, Transcript, Turn


class RecordedPanel:
    """Past the end of the record, which another rubric can lead to, it has nothing to add."""

    run_all = staticmethod(run_in_turn)

    def __init__(self) -> None:
        self.name = "recorded"
        self.transcripts: dict[str, Transcript] = {}

    def batch_size(self) -> int:
        return 1

    def convene(self, debate: Debate) -> Bench:
        return self.transcripts[debate.id].panel

    def argue(self, debate: Debate, speaker: int) -> Turn:
        for recorded in self.transcripts[debate.id].rounds[len(debate.rounds) :][:1]:
            for turn in recorded.turns:
                if turn.speaker == speaker:
                    return Turn(speaker=speaker, argument=turn.argument)
        return Turn(speaker=speaker, argument=Argument())

    def judge(self, docket: Docket) -> Hearing:
        rounds = self.transcripts[docket.debate].rounds
        for hearing in rounds[min(docket.round, len(rounds)) - 1].hearings:
            if hearing.order == docket.order:
                return hearing
        return Hearing(order=docket.order, verdict=Verdict())
