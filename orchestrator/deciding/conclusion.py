"""Resolves a topic with its debate's rulings, if any, and makes an event of what differs from the ledger."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from orchestrator.debate.proceedings import upheld
from orchestrator.deciding.concerns import premise_faults, topic_concerns
from orchestrator.deciding.gate import as_held, concerns_of_misreading
from orchestrator.deciding.naming import concerns_of_identity, with_entities
from orchestrator.deciding.working_topic import WAITS_FOR_MODELS, WorkingTopic
from orchestrator.ledger.events import TopicResolved
from orchestrator.match.matcher import Matcher
from orchestrator.match.understood import Understood
from orchestrator.match.warnings import claim_warnings
from orchestrator.match.withdrawals import why_withdrawn
from orchestrator.resolve.decisions import read_decisions
from orchestrator.resolve.marking import Shown, best, claim_marker
from orchestrator.resolve.records import (
    bearings_of,
    correction_notes,
    disputed,
    passage_support,
    passage_warnings,
    position_record,
    relation_records,
    sources_differ,
    tier_warnings,
)
from orchestrator.resolve.standing import settle
from orchestrator.schema.links import Bearing
from orchestrator.schema.marks import standing_overrides
from orchestrator.schema.notation import Translation
from orchestrator.schema.outcome import PUSHED_OUT, STANDING, Concern, Decision, Placement, PositionRecord, TopicRecord
from orchestrator.schema.topic import Position
from orchestrator.schema.track import SURE_FROM, probability
from orchestrator.score.notation import translate
from orchestrator.settings.load import Settings
from orchestrator.trust.support import support_of


class Conclusion:
    def __init__(self, working: WorkingTopic, matcher: Matcher, settings: Settings) -> None:
        self.working, self._matcher, self._rubric = working, matcher, settings.rubric
        topic, transcript, rules = working.admitted, working.transcript, settings.rubric.resolve
        carried = upheld(transcript.rounds) if transcript else []
        self._scores = working.score(settings.rubric, carried) if carried else working.scores
        self._seated = set(working.seated)
        debated, pending = ((), working.seated) if working.pending else (working.seated, ())
        grades = transcript.rounds[-1].grades if transcript else None
        works = (work for score in self._scores.values() for work in score.works.values())
        self._discounts = bool(carried) and any(work.discounted and work.backing for work in works)
        self._support = working.support
        if self._discounts:
            self._support = support_of(working.topic, self._scores, working.records, working.choices.winners)
        self._outcome = settle(
            topic,
            self._scores,
            rules,
            debated=debated,
            pending=pending,
            grades=grades,
            support=self._support,
            choices=working.choices,
        ) | {key: as_held(found) for key, found in working.misread.items()}
        self._claims = {entry.id: entry for entry in working.claims}
        self._decisions, self._superseded = read_decisions(
            working.topic, self._scores, self._outcome, list(self._claims), pending, rules, working.choices
        )
        self._overrides = standing_overrides(working.stored.overrides)
        self._faults = premise_faults(working, self._overrides)
        profile = settings.notation
        self._translations = (
            {p.id: translate(p.text, profile) for p in working.topic.positions} if profile.conventions else {}
        )

    def event(self) -> TopicResolved:
        topic, stored = self.working.topic, self.working.stored
        changed = tuple(record for record in self._records() if record != stored.positions.get(record.id))
        # A decision is history, unless new settings have just rewritten the topic.
        placements = chain(self._placements(decide_again=stored.state == "stale" and bool(changed)), self._withdrawn())
        return TopicResolved(
            topic=self._topic_record(),
            positions=changed,
            dropped=tuple(sorted(stored.positions.keys() - topic.by_id.keys())),
            placements={claim: placed for claim, placed in placements if placed != stored.placements.get(claim)},
        )

    def notation_log(self) -> Iterator[str]:
        for position, translation in self._translations.items():
            best_source = self._scores[position].counted[0]
            yield from translation.log_entries(best_source.name if best_source.named else None)

    def _topic_record(self) -> TopicRecord:
        working, topic = self.working, self.working.topic
        predicate = topic.positions[0].predicate if topic.positions else None
        is_undeclared = bool(working.claims) and not working.claims[0].meaning.is_known
        earlier = working.stored.record.requests if working.stored.record else ()
        requests = earlier or (working.transcript.requests if working.transcript and working.searches else ())
        return TopicRecord(
            id=topic.id,
            question=topic.question,
            debate=working.debate,
            panel=working.panel,
            seated=working.seated,
            pending=working.pending or (WAITS_FOR_MODELS if working.has_unread or working.is_unresearched else None),
            concerns=(*topic_concerns(working, self._outcome, self._faults), *self._further_concerns()),
            undeclared=predicate if is_undeclared and sources_differ(working.admitted) else None,
            discounts=self._discounts,
            interventions=tuple(sorted({*working.stored.seen, *working.withdrawn.numbers})),
            searches=working.searches,
            requests=requests,
            has_new_requests=requests != earlier,
            answers=working.examination.answers,
            consulted=working.examination.consulted,
        )

    def _further_concerns(self) -> Iterator[Concern]:
        """Those that any look by a person answers, until the evidence changes."""
        working = self.working
        if working.pending or (working.last_look and not (working.changes and working.changes.any)):
            return
        yield from concerns_of_misreading(working)
        for fact in working.examination.objections:
            if self._outcome[fact.position].status in STANDING:
                yield Concern(kind="check", text=fact.text, position=fact.position)
        yield from concerns_of_identity(working.topic, self._outcome, working.stored.identities)
        for position in working.topic.positions:
            standing, weight = self._outcome[position.id], self._support.get(position.id)
            if standing.leading and standing.status == "contested" and weight is not None and weight < SURE_FROM:
                yield Concern(kind="unsure", text=f'"{position.label}" leads, but may be wrong.')

    def _records(self) -> Iterator[PositionRecord]:
        topic, transcript = self.working.topic, self.working.transcript
        opposed, relations = disputed(self.working.admitted) | self._seated, relation_records(topic)
        corrections = correction_notes(topic, self.working.acts)
        for position in topic.positions:
            before, standing = self._before(position), self._outcome[position.id]
            if standing.status == "rejected" and before and before.status in PUSHED_OUT:
                standing = standing.model_copy(update={"status": before.status})
            elif position.id in self._superseded:
                standing = standing.model_copy(update={"status": "superseded"})
            debates = before.debates if before else ()
            if transcript and position.id in self._seated and transcript.id not in debates:
                debates += (transcript.id,)
            record = position_record(
                topic.id,
                position,
                self._scores[position.id],
                standing,
                self._rubric,
                marker=self._marker(position),
                translation=self._translations.get(position.id) or Translation(text=position.text),
                relations=relations.get(position.id, ()),
                has_conflicting_views=position.id in opposed,
                debates=debates,
                corrections=corrections.get(position.id, ()),
                ruled_by=self.working.choices.ruled_by(position.id),
            )
            record = with_entities(record, position, self._claims, self.working.stored.identities)
            chance = probability(self._support.get(position.id))
            yield record if chance is None else record.model_copy(update={"probability": chance})

    def _before(self, position: Position) -> PositionRecord | None:
        """Its last record. That has another id if a new wording has come to stand for it."""
        stored = self.working.stored
        former = (stored.placements[claim].position for claim in position.claims if claim in stored.placements)
        return stored.positions.get(position.id) or next(filter(None, map(stored.positions.get, former)), None)

    def _marker(self, position: Position) -> Shown:
        entries = [self._claims[claim] for claim in position.claims]
        if not self._overrides and not any(entry.claim.premises for entry in entries):
            return Shown(position.marker, position.marker_reason)
        marks = self.working.stored.marks
        return best(
            claim_marker(
                e,
                _placement(position.id, "pending", None, bearings_of(e, position)),
                marks.get(e.id),
                self._overrides.get(e.id),
            )
            for e in entries
        )

    def _placements(self, *, decide_again: bool) -> Iterator[tuple[str, Placement]]:
        stored = self.working.stored
        may_all_differ = stored.state == "stale" or stored.acts or (stored.record and stored.record.interventions)
        for position in self.working.topic.positions:
            debate = self.working.debate if position.id in self._seated else None
            has_passages = any(citation.source.passage for citation in position.citations)
            for claim in position.claims:
                entry, before = self._claims[claim], stored.placements.get(claim)
                decided = before if before and before.decision != "pending" and not decide_again else None
                may_differ = may_all_differ or entry.claim.premises or (before and before.passages)
                if decided and decided.position == position.id and not may_differ:
                    continue
                fate = (decided.decision, decided.debate) if decided else (self._decisions[claim], debate)
                found = bearings_of(entry, position) if has_passages else ()
                placed = _placement(position.id, *fate, found, tuple(self._warnings(entry, position, found)))
                how = self.working.misread.get(position.id, {}).get(claim)
                yield claim, placed.model_copy(update={"misread": how.reason}) if how else placed

    def _withdrawn(self) -> Iterator[tuple[str, Placement]]:
        """Each keeps its decision for an undo. One that was withdrawn as it came has yet to get one."""
        for claim, reason in self.working.withdrawn.reasons.items():
            before = self.working.stored.placements.get(claim) or Placement(position="", decision="pending")
            yield claim, before.model_copy(update={"withdrawn": reason})

    def _warnings(self, entry: Understood, position: Position, found: tuple[Bearing, ...]) -> Iterator[str]:
        score = self._scores[position.id]
        yield from claim_warnings(entry, self._matcher, score.breakdown, score.value, self._rubric)
        yield from tier_warnings(entry, score)
        if found:
            yield from passage_warnings(entry, position)
        for signed in self.working.withdrawn.sources.get(entry.id, ()):
            yield f"one of its sources no longer counts. {why_withdrawn(signed).removesuffix('.')}"
        if fault := self._faults.get(entry.id):
            yield f"it is marked [~] because {fault}"
        if translation := self._translations.get(position.id):
            yield from translation.refusals


@lru_cache(maxsize=256)  # the claims of a position mostly share theirs
def _placement(
    position: str, decision: Decision, debate: str | None, found: tuple[Bearing, ...], warnings: tuple[str, ...] = ()
) -> Placement:
    return Placement(
        position=position,
        decision=decision,
        debate=debate,
        passages=passage_support(found),
        silent=tuple(place for place, bearing in enumerate(found) if bearing.extent == "silent"),
        misquoted=tuple(place for place, bearing in enumerate(found) if bearing.is_misquoted),
        warnings=warnings,
    )
