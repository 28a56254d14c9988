"""The steps that take a batch of claims to its results."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, TypedDict

from orchestrator.debate.proceedings import Debate, Panel, case_id, debate_id, open_case, rules_digest
from orchestrator.graph.admission import Admission, Receipts
from orchestrator.graph.matter import Matter, conclude
from orchestrator.match.matcher import Matcher
from orchestrator.record.database import chunks
from orchestrator.record.events import DebateHeld, Event, TopicResolved, TopicsConfirmed
from orchestrator.record.ledger import Ledger, StoredTopic
from orchestrator.record.queries import results
from orchestrator.resolve.standing import seat
from orchestrator.schema.outcome import Result
from orchestrator.score.position import score_topic
from orchestrator.settings.load import Settings

_CLAIMS_PER_WRITE = 2000
_TOPICS_PER_PAGE = 100

# The stage (`read` or `resolve`), how much of it is done, and its total where known.
Progress = Callable[[str, int, int | None], None]


class Input(TypedDict, total=False):
    claims: Iterable[object]
    finish: bool  # also take up whatever earlier runs left unfinished


class Output(TypedDict):
    results: list[Result]


class State(Input, total=False):
    receipts: Receipts
    settings_changed: bool
    queue: list[str]  # topics not yet looked at
    total: int
    page: list[Matter]  # just matched
    waiting: list[Matter]  # for a batch of debates to fill
    ready: list[Matter]  # to be recorded, after `debates` if they are among them
    debates: list[Debate]
    held: int
    results: list[Result]


@dataclass
class Nodes:
    ledger: Ledger
    settings: Settings
    panel: Panel
    panel_was_chosen: bool  # a panel that is only the default takes over no other panel's debates
    progress: Progress

    def __post_init__(self) -> None:
        self._rubric = self.settings.rubric
        self._matcher = Matcher(self.settings.config, self._rubric)
        self._admission = Admission(self.ledger, self.settings, self._matcher)
        self._rules = rules_digest(self._rubric, self.settings.anchored)

    def read(self, state: State) -> State:
        """Store every claim before any is resolved, so that a topic is debated once."""
        self.panel.begin()
        changed = self._admission.adopt_settings()
        receipts = Receipts()
        for chunk in chunks(state.get("claims", ()), _CLAIMS_PER_WRITE):
            self._admission.admit(chunk, receipts)
            self.progress("read", len(receipts.entries), None)
        if changed or state.get("finish"):
            receipts.topics.update(self.ledger.unfinished_topics())
        queue = sorted(
            topic
            for topic, progress, panel in self.ledger.topic_states(receipts.topics)
            if progress != "settled" or (self.panel_was_chosen and panel not in (None, self.panel.name))
        )
        return {
            "claims": (),
            "receipts": receipts,
            "settings_changed": changed,
            "queue": queue,
            "total": len(queue),
            "waiting": [],
            "held": 0,
        }

    def match(self, state: State) -> State:
        page = []
        for stored in self.ledger.load_topics(state["queue"][:_TOPICS_PER_PAGE]):
            claims = [self._matcher.understand(claim) for claim in stored.claims]
            page.append(Matter(stored, claims, self._matcher.build_topic(stored.id, claims)))
        return {"page": page, "queue": state["queue"][_TOPICS_PER_PAGE:]}

    def score(self, state: State) -> State:
        for matter in state["page"]:
            matter.scores = score_topic(matter.topic, self._rubric)
        return {"page": state["page"]}

    def resolve(self, state: State) -> State:
        """Set aside the topics that need a debate, and start a batch of debates once there is one."""
        earlier = self.ledger.debates_by_case(matter.topic.id for matter in state["page"])
        for matter in state["page"]:
            if seated := seat(matter.topic, matter.scores, self._rubric.resolve):
                self._prepare_debate(matter, seated, earlier)
        waiting = state["waiting"] + [matter for matter in state["page"] if matter.to_hold]
        size = self.panel.batch_size() if self._batch_is_due(waiting, state["queue"]) else 0
        return {
            "page": [],
            "waiting": waiting[size:],
            "ready": [matter for matter in state["page"] if not matter.to_hold] + waiting[:size],
            "debates": [matter.to_hold for matter in waiting[:size] if matter.to_hold],
        }

    def record(self, state: State) -> State:
        finished = {debate.id: debate for debate in state["debates"]}
        for matter in state["ready"]:
            if matter.to_hold:
                matter.transcript, matter.pending = (
                    finished[matter.to_hold.id].transcript,
                    finished[matter.to_hold.id].adjourned,
                )
        held, overtaken = self._write(state["ready"])
        queue = state["queue"] + overtaken
        self.progress("resolve", state["total"] - len(queue) - len(state["waiting"]), state["total"])
        return {"ready": [], "debates": [], "queue": queue, "held": state["held"] + held}

    def report(self, state: State) -> State:
        entries = state["receipts"].entries
        found: dict[str, Result] = {}
        for chunk in chunks({entry for entry in entries if isinstance(entry, str)}, 20 * _CLAIMS_PER_WRITE):
            found |= results(self.ledger, chunk)
        return {"results": [found[entry] if isinstance(entry, str) else entry for entry in entries]}

    def after_read(self, state: State) -> Literal["match", "report"]:
        return "match" if state["queue"] else "report"

    def after_resolve(self, state: State) -> Literal["debate", "record"]:
        return "debate" if state["debates"] else "record"

    def after_record(self, state: State) -> Literal["resolve", "match", "report"]:
        return "resolve" if self._batch_is_due(state["waiting"], state["queue"]) else self.after_read(state)

    def _batch_is_due(self, waiting: list[Matter], queue: list[str]) -> bool:
        return len(waiting) >= (self.panel.batch_size() if queue else 1)

    def _prepare_debate(self, matter: Matter, seated: tuple[str, ...], earlier: dict[str, list[str]]) -> None:
        """Take the rulings of an earlier debate on the same case file, or get a new one ready."""
        case = open_case(matter.topic, seated, matter.scores, self._rubric)
        matter.seated, matter.case = seated, case_id(case, self._rules)
        before, held = matter.stored.record, earlier.get(matter.case, [])
        matter.panel = self.panel.name
        if (
            before
            and before.panel
            and not self.panel_was_chosen
            and (before.pending or debate_id(matter.case, before.panel) in held)
        ):
            matter.panel = before.panel
        matter.debate = debate_id(matter.case, matter.panel)
        if matter.debate in held:
            matter.transcript = self.ledger.transcript(matter.debate)
        elif before and matter.panel != self.panel.name:
            matter.pending = before.pending
        else:
            matter.to_hold = Debate(
                matter.debate, matter.topic, case, self._rubric, self.settings.anchored, matter.scores, matter.scores
            )

    def _write(self, matters: list[Matter]) -> tuple[int, list[str]]:
        """Returns how many debates were stored, and the topics that another writer changed meanwhile."""
        if not matters:
            return 0, []
        conclusions = [conclude(matter, self._matcher, self._rubric) for matter in matters]
        topics = [matter.topic.id for matter in matters]
        with self.ledger.db.transaction(write=True):
            self._admission.require_settings()
            revisions, earlier = self.ledger.revisions(topics), self.ledger.debates_by_case(topics)
            events: list[Event] = [
                DebateHeld(case=matter.case, transcript=matter.transcript)
                for matter in matters
                if matter.case and matter.transcript and matter.debate not in earlier.get(matter.case, ())
            ]
            held, confirmed, overtaken = len(events), [], []
            for matter, event in zip(matters, conclusions, strict=True):
                stored = matter.stored
                if revisions.get(stored.id) != stored.revision:
                    overtaken.append(stored.id)
                elif _says_something_new(event, stored):
                    events.append(event)
                elif stored.state == "stale":
                    confirmed.append(stored.id)
            self.ledger.append(events + ([TopicsConfirmed(topics=tuple(confirmed))] if confirmed else []))
        return held, overtaken


def _says_something_new(event: TopicResolved, stored: StoredTopic) -> bool:
    changes = event.positions or event.dropped or event.placements or event.topic != stored.record
    return bool(changes or (event.topic.pending and stored.state != "pending"))
