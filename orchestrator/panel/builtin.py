"""The default panel. It needs no model, and the same case file always gets the same debate."""

from collections.abc import Mapping
from functools import lru_cache

from orchestrator.debate.proceedings import Debate, Docket
from orchestrator.debate.seating import seat_panel
from orchestrator.panel.advocate import is_worth_arguing, make_argument
from orchestrator.panel.judge import give_verdict
from orchestrator.schema.argument import Argument
from orchestrator.schema.expert import Expert
from orchestrator.schema.transcript import BUILT_IN, Hearing, Seating, Turn


class BuiltInPanel:
    name: str = BUILT_IN
    threads = 0

    def __init__(self, experts: Mapping[str, Expert]) -> None:
        self._experts = experts

    def begin(self) -> None:
        pass

    def interrupt(self) -> None:
        pass

    def batch_size(self) -> int:
        return 100

    def convene(self, debate: Debate) -> Seating:
        seating = seat_panel(self.name, debate, self._experts)
        return seating if is_worth_arguing(debate, seating) else seating.model_copy(update={"closes_at_once": True})

    def argue(self, debate: Debate, speaker: int) -> Turn:
        assert debate.seating
        if debate.seating.closes_at_once:
            return _silence(speaker)
        return Turn(speaker=speaker, argument=make_argument(debate, debate.seating.speakers[speaker]))

    def judge(self, docket: Docket) -> Hearing:
        return Hearing(order=docket.order, verdict=give_verdict(docket))


@lru_cache(maxsize=256)
def _silence(speaker: int) -> Turn:
    return Turn(speaker=speaker, argument=Argument())
