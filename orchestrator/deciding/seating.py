"""Decides which panel hears a topic, and whether it has to sit at all."""

from collections.abc import Mapping

from orchestrator.debate.proceedings import Debate, case_id, debate_id, open_case, rules_digest
from orchestrator.deciding.working_topic import WorkingTopic
from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.case import CaseFile
from orchestrator.schema.transcript import BUILT_IN
from orchestrator.score.position import score_topic
from orchestrator.settings.load import Settings


class DebatePlanner:
    def __init__(self, ledger: Ledger, settings: Settings, panel: str, panel_was_chosen: bool) -> None:
        self._ledger, self._settings = ledger, settings
        self._panel, self._was_chosen = panel, panel_was_chosen
        self._rules = rules_digest(settings.rubric, settings.anchored)

    def prepare(
        self,
        working: WorkingTopic,
        seated: tuple[str, ...],
        earlier: Mapping[str, Mapping[str, str]],
        *,
        is_asked: bool,
    ) -> None:
        """Take the rulings of an earlier debate on the same case file, or get a new one ready."""
        rubric, before = self._settings.rubric, working.stored.record
        case = open_case(
            working.admitted,
            seated,
            working.scores,
            rubric,
            checks=self._settings.checks,
            objections=working.examination.objections,
            searches=working.searches,
        )
        working.seated, working.case = seated, case_id(case, self._rules)
        held = earlier.get(working.case, {})
        working.panel = self._choose(working, held, is_asked)
        working.debate = debate_id(working.case, working.panel)
        if working.debate in held:
            working.transcript = self._ledger.transcript(working.debate)
        elif working.panel != BUILT_IN and working.needs_no_debate:  # its panel is kept, in case the act is undone
            working.seated, working.case, working.debate = (), None, None
        elif before and working.panel != self._panel:
            working.pending = before.pending or f"it waits for a run with {working.panel}"
        else:
            working.to_hold = self._debate(working.debate, case, working)

    def _debate(self, key: str, case: CaseFile, working: WorkingTopic) -> Debate:
        rubric, anchored = self._settings.rubric, self._settings.anchored
        topic, scores = (case, score_topic(case, rubric)) if case.is_excerpt else (working.admitted, working.scores)
        support = working.support if working.is_as_debated and not case.is_excerpt else None
        return Debate(key, topic, case, rubric, anchored, scores, scores, support, working.records)

    def _choose(self, working: WorkingTopic, held: Mapping[str, str], is_asked: bool) -> str:
        if self._was_chosen and is_asked:
            return self._panel
        before = working.stored.record
        last = before.panel if before else None
        if before and last and before.debate == debate_id(working.case or "", last):
            return last
        if held:  # the case is as it once was, as after an undo
            return last if last and last in held.values() else [*held.values()][-1]
        is_owed = before and (before.pending or not (before.debate or is_asked))
        return last if last and is_owed else self._panel
