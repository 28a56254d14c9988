"""The steps that take a batch of claims to its results."""

import time
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Literal

from orchestrator.debate.proceedings import Panel
from orchestrator.deciding.conclusion import Conclusion
from orchestrator.deciding.findings import unread_claims
from orchestrator.deciding.learning import Learning, is_due, is_urgent, learn_again
from orchestrator.deciding.marking import mark_again
from orchestrator.deciding.recording import write_conclusions
from orchestrator.deciding.results import advise, each_result
from orchestrator.deciding.seating import DebatePlanner
from orchestrator.deciding.tally import RunTally
from orchestrator.deciding.working_topic import TOPICS_PER_PAGE, WorkingTopic
from orchestrator.errors import ModelsUnavailable, SettingsError
from orchestrator.graph.controls import Controls, Stage
from orchestrator.graph.nesting import for_this_run
from orchestrator.graph.state import State
from orchestrator.intake.admission import Admission, Receipts
from orchestrator.intake.adoption import Adoption
from orchestrator.intake.verdicts import changed_since
from orchestrator.ledger import track_records
from orchestrator.ledger.index import Index
from orchestrator.ledger.ledger import Ledger
from orchestrator.match.matcher import Matcher
from orchestrator.panel.calls import PanelCalls
from orchestrator.resolve.standing import seat
from orchestrator.review.regrouping import rejoin
from orchestrator.schema.outcome import Result
from orchestrator.schema.transcript import BUILT_IN
from orchestrator.score.position import score_topic
from orchestrator.settings.load import Settings
from orchestrator.settings.notation import log_conflicts
from orchestrator.text import count

_MODELS_RETRY_SECONDS = 30
_RESOLVED_AGAIN = "the settings or the release differ from the last run's, so the whole ledger was resolved again"
_WITHOUT_MODELS = (
    "Claims that need the text models are pending until a run has them. "
    "To match sentences by their words instead, set words_only = true under [sentences]"
)


@dataclass
class Nodes:
    ledger: Ledger
    settings: Settings
    panel: Panel
    panel_was_chosen: bool  # a panel that is only the default takes over no other panel's debates

    def __post_init__(self) -> None:
        self._rubric = self.settings.rubric
        self._matcher = Matcher(self.settings.config, self._rubric)
        self._adoption = Adoption(self.ledger, self.settings, self._matcher)
        self._admission = Admission(self.ledger, self._matcher, self._adoption.require)
        self._planner = DebatePlanner(self.ledger, self.settings, self.panel.name, self.panel_was_chosen)
        self._try_models_from = 0.0  # after a failure, so that not every submission waits for the network

    def read(self, state: State) -> State:
        """Store every claim before any is resolved, so that a topic is debated once."""
        controls = state.get("controls") or Controls()
        steps = controls.part.steps
        if "read" in steps and not controls.defer:
            self.panel.begin()
        verdicts = self._adoption.adopt() if "read" in steps else None
        changed = verdicts is not None
        receipts = Receipts(topics=set(controls.part.topics))
        self._admission.admit(state.get("claims", ()), receipts, lambda done: controls.progress("read", done, None))
        if changed or (state.get("finish") and ("read" in steps or "compare" in steps)):
            receipts.topics.update(self.ledger.unfinished_topics())
        controls.part.hand_over(receipts)
        return {
            "claims": (),
            "controls": controls,
            "reopened": set(state.get("reopened", ())),
            "receipts": receipts,
            "settings_changed": changed,
            "verdicts_before": verdicts,
            "waiting": [],
            "sitting": {},
            "floor": for_this_run(PanelCalls(self.panel, controls.stop)),
            "held": 0,
        }

    def compare(self, state: State) -> State:
        """Link the new statements to those that they bear on, which may make one topic of several."""
        touched, warnings = {*state["receipts"].topics, *state["reopened"]}, list(state["receipts"].warnings)
        if _does("compare", state):
            index, models = Index(self.ledger), self.settings.text_models
            was_outdated = False
            if models and time.monotonic() >= self._try_models_from and index.is_needed():
                try:
                    was_outdated = index.is_outdated()
                    self._catch_up(models, touched, state["controls"], again=was_outdated)
                except ModelsUnavailable as error:
                    self._try_models_from = time.monotonic() + _MODELS_RETRY_SECONDS
                    warnings.append(f"{error}. {_WITHOUT_MODELS}")
            if was_outdated or state["settings_changed"] or state.get("finish") or state["reopened"]:
                touched |= rejoin(self.ledger, self._matcher)
        return {"touched": set(self.ledger.topics_at(touched).values()), "warnings": warnings}

    def _catch_up(self, models: tuple[str, str], touched: set[str], controls: Controls, *, again: bool) -> None:
        """Findings are made `again` in one transaction, so that the old ones stay if the models fail."""
        from orchestrator.deciding.comparing import Comparer  # NumPy is slow to import

        with self.ledger.db.transaction(write=True) if again else nullcontext():
            if again and Index(self.ledger).is_outdated():
                self._adoption.drop_findings()
                touched.update(self.ledger.unfinished_topics())
            done = 0
            for claims, topics in Comparer(self.ledger, self._matcher, models, self._adoption.require).catch_up():
                touched |= topics
                controls.progress("compare", done := done + claims, None)

    def learn(self, state: State) -> State:
        """A batch brings the track records up to date. A single submission or correction does not wait for that."""
        learning = Learning()
        is_batch = state.get("finish") or len(state["receipts"].entries) > 1 or state["receipts"].replacements
        is_wanted = (is_batch and is_due(self.ledger)) or (state["reopened"] and is_urgent(self.ledger))
        if is_wanted and _does("learn", state):
            progress = partial(state["controls"].progress, "learn")
            learning = learn_again(self.ledger, self._matcher, progress, state["receipts"].claims)
        state["receipts"].claims.clear()
        if not _does("resolve", state):
            return {"queue": []}
        queue = learning.reopened | {
            topic
            for topic, progress, panel in self.ledger.topic_states(state["touched"])
            if progress != "settled" or (self.panel_was_chosen and panel not in (None, self.panel.name))
        }
        return {"matched": learning.matched, "queue": sorted(queue), "total": len(queue)}

    def match(self, state: State) -> State:
        topics, matched = state["queue"][:TOPICS_PER_PAGE], state["matched"]
        page = [matched.pop(topic) for topic in topics if topic in matched]
        rest = set(topics) - {working.topic.id for working in page}
        page += (WorkingTopic.of(stored, self._matcher) for stored in self.ledger.load_topics(sorted(rest)))
        if not self.settings.words_only and (unread := unread_claims(self.ledger, self._matcher, topics)):
            page = [working.less_unread(unread, self._matcher) for working in page]
        return {"page": page, "queue": state["queue"][TOPICS_PER_PAGE:]}

    def score(self, state: State) -> State:
        learned_at, records = track_records.in_force(self.ledger)
        for working in state["page"]:
            working.learned_at, working.records = learned_at, records
            working.scores = score_topic(working.topic, self._rubric)
            working.changes = working.find_changes(self._matcher, self._rubric)
        return {"page": state["page"]}

    def resolve(self, state: State) -> State:
        """Begin as many debates as there is room for. With nothing else to do, wait for those that have begun."""
        earlier = self.ledger.debates_by_case(working.topic.id for working in state["page"])
        for working in state["page"]:
            if seated := seat(working.topic, working.scores, self._rubric.resolve):
                self._planner.prepare(working, seated, earlier, is_asked=_is_asked(working, state))
                if working.to_hold and (reason := state["controls"].defer) and self.panel.name != BUILT_IN:
                    working.defer(reason)
        waiting = state["waiting"] + [
            working for working in state["page"] if working.to_hold and _does("debate", state)
        ]
        room = max(0, self.panel.batch_size() - len(state["sitting"])) if waiting else 0
        starting = [(working, working.to_hold) for working in waiting[:room] if working.to_hold]
        if not (state["page"] or starting):
            state["floor"].wait()
        return {
            "page": [],
            "waiting": waiting[room:],
            "sitting": state["sitting"] | {debate.id: working for working, debate in starting},
            "debates": [debate for _, debate in starting],
            "ready": [working for working in state["page"] if not working.to_hold],
        }

    def record(self, state: State) -> State:
        ready, debating = list(state["ready"]), dict(state["sitting"])
        for debate in state["debates"]:
            ready.append(working := debating.pop(debate.id))
            # The debate refers back to its matter, and such a cycle would keep both in memory.
            working.transcript, working.pending, working.to_hold = debate.transcript, debate.adjourned, None
        conclusions = [Conclusion(working, self._matcher, self.settings) for working in ready]
        if not state["controls"].trial:
            self._log_notation(conclusions, state["warnings"])
        held, overtaken = write_conclusions(self.ledger, conclusions, self._adoption.require)
        queue = state["queue"] + overtaken
        left = len(queue) + len(state["waiting"]) + len(debating)
        state["controls"].progress("resolve", state["total"] - left, state["total"])
        return {"ready": [], "debates": [], "sitting": debating, "queue": queue, "held": state["held"] + held}

    def mark(self, state: State) -> State:
        """Follow premises. A marker moves no status, so the topics that this sends round again do not return."""
        if not _does("mark", state):
            return {"queue": []}
        touched = set(self.ledger.topics_at(state["touched"]).values())
        again = mark_again(self.ledger, self._matcher, None if state.get("finish") else touched)
        again |= self.ledger.open_among(touched)
        return {"touched": touched, "queue": sorted(again), "total": state["total"] + len(again)}

    def report(self, state: State) -> State:
        entries, controls, tally = state["receipts"].entries, state["controls"], RunTally()
        kept: list[Result] = []
        with self.ledger.db.transaction():
            stored = (entry for entry in entries if isinstance(entry, str))
            advice = advise(self.ledger, stored, self._matcher, self._rubric) if controls.advise else {}
            for result in each_result(self.ledger, entries, advice):
                tally.add(result)
                (controls.receive or kept.append)(result)
            before = state["verdicts_before"]
            changed = changed_since(before, self.ledger) if before else []
        warnings = state["warnings"]
        if before:
            warnings = [f"{_RESOLVED_AGAIN}: {count(len(changed), 'verdict')} changed", *warnings]
        return {"results": kept, "tally": tally, "changed_verdicts": changed, "warnings": warnings}

    def after_learn(self, state: State) -> Literal["match", "mark"]:
        return "match" if state["queue"] else "mark"

    def after_mark(self, state: State) -> Literal["match", "report"]:
        return "match" if state["queue"] else "report"

    def after_resolve(self, state: State) -> Literal["debate", "record"]:
        return "debate" if state["sitting"] else "record"

    def after_record(self, state: State) -> Literal["resolve", "match", "mark"]:
        """Topics are matched only as fast as their debates can begin."""
        return "resolve" if state["waiting"] or (state["sitting"] and not state["queue"]) else self.after_learn(state)

    def _log_notation(self, conclusions: list[Conclusion], warnings: list[str]) -> None:
        try:
            if self.settings.notation_file:
                log_conflicts(self.settings.notation_file, (entry for c in conclusions for entry in c.notation_log()))
        except SettingsError as error:  # no reason to leave claims undecided
            warnings += [str(error)] * (str(error) not in warnings)


def _does(step: Stage, state: State) -> bool:
    return step in state["controls"].part.steps


def _is_asked(working: WorkingTopic, state: State) -> bool:
    """Whether this run was given the topic to decide. A person's act on it is no reason to pay for a debate again."""
    topic, before = working.topic.id, working.stored.record
    is_only_reopened = topic in state["reopened"] and topic not in state["receipts"].topics
    return topic in state["touched"] and (not is_only_reopened or bool(before and before.pending))
