"""Decides which panel hears a topic, and whether it has to sit at all."""

from collections.abc import Mapping

from orchestrator.debate.proceedings import Debate, case_id, debate_id, open_case, rules_digest
from orchestrator.deciding.working_topic import Matter
from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.transcript import BUILT_IN
from orchestrator.settings.load import Settings


class Clerk:
    def __init__(self, ledger: Ledger, settings: Settings, panel: str, panel_was_chosen: bool) -> None:
        self._ledger, self._settings = ledger, settings
        self._panel, self._was_chosen = panel, panel_was_chosen
        self._rules = rules_digest(settings.rubric, settings.anchored)

    def prepare(
        self, matter: Matter, seated: tuple[str, ...], earlier: Mapping[str, Mapping[str, str]], *, is_asked: bool
    ) -> None:
        """Take the rulings of an earlier debate on the same case file, or get a new one ready."""
        rubric, before = self._settings.rubric, matter.stored.record
        case = open_case(matter.topic, seated, matter.scores, rubric)
        matter.seated, matter.case = seated, case_id(case, self._rules)
        held = earlier.get(matter.case, {})
        matter.panel = self._choose(matter, held, is_asked)
        matter.debate = debate_id(matter.case, matter.panel)
        if matter.debate in held:
            matter.transcript = self._ledger.transcript(matter.debate)
        elif matter.panel != BUILT_IN and matter.needs_no_debate:  # its panel is kept, in case the ruling is undone
            matter.seated, matter.case, matter.debate = (), None, None
        elif before and matter.panel != self._panel:
            matter.pending = before.pending or f"it waits for a run with {matter.panel}"
        else:
            rubrics, scores = (rubric, self._settings.anchored), matter.scores
            matter.to_hold = Debate(matter.debate, matter.topic, case, *rubrics, scores, scores, matter.weigh)

    def _choose(self, matter: Matter, held: Mapping[str, str], is_asked: bool) -> str:
        if self._was_chosen and is_asked:
            return self._panel
        before = matter.stored.record
        last = before.panel if before else None
        if before and last and before.debate == debate_id(matter.case or "", last):
            return last
        if held:  # the case is as it once was, as after an undo
            return last if last and last in held.values() else [*held.values()][-1]
        is_owed = before and (before.pending or not (before.debate or is_asked))
        return last if last and is_owed else self._panel
